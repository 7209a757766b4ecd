"""The channel or thread that a setting is for, and whether the member who asks can view it."""

import discord

from bot.model import Place
from bot.store.chosen.channels import Channel, Kind
from cogs.shared import places
from cogs.shared.replies import Interaction


def named(interaction: Interaction, channel: places.Channel | None) -> places.Channel:
    """As `places.chosen`, but a public thread stands for itself."""
    home = places.chosen(interaction, channel)
    itself = channel or interaction.channel
    return itself if isinstance(itself, discord.Thread) else home


def channel_at(guild: discord.Guild | None, place: Place) -> places.Channel | None:
    """Nothing for an archived thread, which Discord does not list."""
    found = guild and guild.get_channel_or_thread(place.thread or place.channel)
    return found if isinstance(found, places.Channel) else None


def mention(place: Place) -> str:
    return f"<#{place.thread or place.channel}>"


def is_visible(interaction: Interaction, place: Place, *, is_private: bool = False) -> bool:
    """Whether the member who asks can view it, as far as the bot can tell."""
    if found := channel_at(interaction.guild, place):
        return places.is_in_sight(interaction, found)
    channel = interaction.guild and interaction.guild.get_channel(place.channel)
    if not (channel and places.can_view(interaction.user, channel)):
        return False
    # It is an archived thread, and has settings of its own only if it is private.
    settings = interaction.client.service.settings(channel.guild.id)
    is_private = is_private or place.thread in settings.active
    return not is_private or places.can_enter_any(interaction.user, channel)


def may_name(interaction: Interaction, channel: Channel) -> bool:
    """Also one that the bot cannot view, or nobody would know where it lacks the permission.

    Discord shows the name in a mention only to those who can view the channel.
    """
    if channel.kind is Kind.PRIVATE_THREAD:
        return is_visible(interaction, channel.place, is_private=True)
    found = interaction.guild and interaction.guild.get_channel(channel.id)
    return not found or places.is_unknown(found) or places.can_view(interaction.user, found)


def visible_channels(interaction: Interaction) -> frozenset[int]:
    """With the categories, and without threads."""
    channels = interaction.guild.channels if interaction.guild else ()
    return frozenset(each.id for each in channels if places.can_view(interaction.user, each))
