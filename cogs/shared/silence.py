"""What keeps the bot from speaking: a mute, an admin's choice of channels, or a permission."""

import discord

from bot.client import Babble
from bot.errors import Advice, BabbleError
from bot.store.chosen import speaking_places
from cogs.shared import places
from cogs.shared.replies import Interaction, counted, mentions

KEPT_OUT = "An admin has kept me from speaking there; `/setup` changes that."


def muted_until(bot: Babble, server: int) -> int:
    """When the server's silence ends; zero if there is none."""
    until = bot.service.settings(server).muted_until
    return until if until and until > discord.utils.utcnow().timestamp() else 0


def is_welcome(bot: Babble, server: int, channel_id: int) -> bool:
    """Whether it may speak in a channel, and so in its threads."""
    guild = bot.get_guild(server)
    channel = guild and guild.get_channel(channel_id)
    allowed = bot.service.settings(server).speaking_places
    return speaking_places.allow(allowed, channel_id, (channel and channel.category_id) or 0)


def refuse_if_silenced(interaction: Interaction) -> None:
    bot, server = interaction.client, places.server_of(interaction)
    if until := muted_until(bot, server):
        minutes = -int((discord.utils.utcnow().timestamp() - until) // 60)
        raise BabbleError(f"A moderator has muted me for another {counted(minutes, 'minute')}.")
    if is_welcome(bot, server, places.here(interaction).channel):
        return
    others = [
        each.id
        for each in (interaction.guild.channels if interaction.guild else ())
        if isinstance(each, places.Channel)
        and is_welcome(bot, server, each.id)
        and places.can_view(interaction.user, each)
    ]
    raise Advice(
        f"I do not speak in this channel. Try me in {mentions(others)}."
        if others
        else "I do not speak in any channel that you can view. An admin can choose one in `/setup`."
    )


def hindrance(bot: Babble, channel: places.Channel) -> str:
    """Why the bot does not say a line there unasked, if it does not. A mute is not counted."""
    if not is_welcome(bot, channel.guild.id, places.place_of(channel).channel):
        return KEPT_OUT
    if isinstance(channel, discord.ForumChannel):
        return "I cannot post in a forum itself. Choose one of its posts."
    lacking = places.lacking_to_post(channel)
    return lacking and f"I need {lacking} there."
