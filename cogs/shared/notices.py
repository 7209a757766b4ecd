"""Telling a channel's members that it is learning, and an admin who hears it and what hinders."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import discord

from bot.client import Babble
from bot.gateway import PASSING_FAULTS
from bot.store.chosen.channels import Channel, Kind
from cogs.shared import places
from cogs.shared.replies import clickable, mentions

OPENING = "I am now learning from messages here"
NO_INTENT = "the Message Content intent is off (my owner set `BABBLE_READ_MESSAGES=false`)"


def reach(settings: Channel, there: str = "there") -> str:
    if settings.is_open or settings.share:
        return "anywhere in this server"
    if settings.seal or not settings.readers:
        return f"only {there}"
    return f"{there}, and in channels that only the same people can view"


def problem(bot: Babble, settings: Channel, *, history: bool = False) -> str:
    """What keeps the bot from reading a channel, if anything does."""
    if not bot.settings.read_messages:
        return NO_INTENT
    channel = bot.get_channel(settings.id)
    if not isinstance(channel, places.Channel):
        is_thread = settings.kind is Kind.PRIVATE_THREAD
        return "it is archived, or I am not in it" if is_thread else "I lack View Channel there"
    lacking = places.lacking(channel, history=history)
    return lacking and f"I lack {lacking} there"


def obstacle(bot: Babble, settings: Channel) -> str:
    """What keeps the bot from posting its notice, if anything does."""
    channel = bot.get_channel(settings.id)
    if isinstance(channel, discord.ForumChannel):
        return "a forum has no place for one"
    lacking = (
        places.lacking_to_post(channel) if isinstance(channel, places.Channel) else "View Channel"
    )
    return lacking and f"I lack {lacking} there"


async def post(bot: Babble, settings: Channel) -> int:
    """Returns the notice's id, or zero. It is posted also where the bot may not speak."""
    channel = bot.get_channel(settings.id)
    if obstacle(bot, settings) or not isinstance(channel, discord.abc.Messageable):
        return 0
    text = (
        f"{OPENING}, and may mix their words into lines {reach(settings, 'here')}. "
        "`/privacy optout` keeps yours out."
    )
    try:
        return (await channel.send(clickable(bot, text))).id
    except PASSING_FAULTS:
        return 0


async def announce(bot: Babble, started: Iterable[Channel]) -> list[str]:
    """Post a notice in each. Returns warnings about those that got none."""
    failed = [each for each in started if not await post(bot, each)]
    return [
        f"⚠️ I could not post a notice in {mentions(ids)}: {why}. Please tell the members yourself."
        for why, ids in grouped(
            failed, lambda each: obstacle(bot, each) or "Discord failed"
        ).items()
    ]


def warnings(bot: Babble, learning: Iterable[Channel]) -> list[str]:
    return [
        f"⚠️ Nothing can be learned in {mentions(ids)} yet: {why}."
        for why, ids in grouped(learning, lambda each: problem(bot, each)).items()
    ]


def grouped(channels: Iterable[Channel], about: Callable[[Channel], str]) -> dict[str, list[int]]:
    """The channels by what there is to say about them, if there is anything."""
    groups = defaultdict(list)
    for channel in channels:
        if said := about(channel):
            groups[said].append(channel.id)
    return groups
