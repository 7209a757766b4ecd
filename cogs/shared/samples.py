"""Showing learned messages to a moderator."""

import discord

from bot.engine.finding.sight import Sample, Viewer
from cogs.shared import places
from cogs.shared.replies import Interaction, plain, with_living_emoji

_FIRST_DISCORD_ID = 1 << 40  # a file may number its authors, or give names that are kept as hashes


def viewer(interaction: Interaction) -> Viewer:
    member, place = interaction.user, places.here(interaction)
    assert isinstance(member, discord.Member)
    readable = [
        each
        for each in member.guild.channels
        if isinstance(each, places.Channel)
        and not places.lacking(each, history=True, member=member)
    ]
    return Viewer(
        place,
        frozenset(each.id for each in readable),
        frozenset(each.id for each in readable if places.can_enter_any(member, each)),
        interaction.permissions.administrator,
    )


def worded(interaction: Interaction, sample: Sample, around: str = "") -> str:
    """Who said it where, and then its words."""
    message, about = sample.message, []
    if message.author >= _FIRST_DISCORD_ID:
        about.append(f"<@{message.author}>")
    if sample.has_link:
        place = message.thread or message.channel
        about.append(f"<https://discord.com/channels/{interaction.guild_id}/{place}/{message.id}>")
    if sample.is_from_file:
        about.append(f"from a file in `{sample.source}`")
    text = with_living_emoji(plain(sample.excerpt(around)), interaction.guild)
    return f"> {' '.join(about)}: “{text}”" if about else f"> “{text}”"
