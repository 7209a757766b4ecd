"""The channel or thread that a default source or a schedule is for."""

import discord

from bot.model import Place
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


def is_visible(interaction: Interaction, place: Place) -> bool:
    thread = channel_at(interaction.guild, place)
    is_elsewhere = thread != interaction.channel and not interaction.permissions.manage_threads
    if isinstance(thread, discord.Thread) and thread.is_private() and is_elsewhere:
        return False  # Discord does not say who is in it
    channel = channel_at(interaction.guild, Place(place.channel))
    return channel is not None and places.can_view(interaction.user, channel)


def hindrance(channel: places.Channel) -> str:
    """Why the bot cannot post there, if it cannot."""
    if isinstance(channel, discord.ForumChannel):
        return "I cannot post in a forum itself. Choose one of its posts."
    if places.lacking(channel):
        return "I need View Channel there."
    allowed = channel.permissions_for(channel.guild.me)
    if isinstance(channel, discord.Thread):
        return "" if allowed.send_messages_in_threads else "I need Send Messages in Threads there."
    return "" if allowed.send_messages else "I need Send Messages there."
