"""Discord's channels in the engine's terms."""

import discord

from bot.client import Babble
from bot.errors import BabbleError
from bot.gateway import ChannelFlag, flags_of
from bot.model import Place

Channel = (
    discord.TextChannel
    | discord.VoiceChannel
    | discord.StageChannel
    | discord.ForumChannel
    | discord.Thread
)
Anywhere = discord.abc.GuildChannel | discord.Thread
CANNOT_SEE = "I cannot see that channel. Give me View Channel there."


class NeedsInvite(BabbleError):
    def __init__(self) -> None:
        super().__init__(
            "My commands are in this server, but I am not, so I cannot read its channels. "
            "An admin can invite me:"
        )


def server_of(interaction: discord.Interaction) -> int:
    if interaction.guild_id is None:
        raise BabbleError("I only work in servers.")
    return interaction.guild_id


def place_of(channel: discord.abc.Snowflake | None) -> Place:
    if isinstance(channel, discord.Thread):
        return Place(channel.parent_id, channel.id)
    return Place(channel.id if channel else 0)


def lacks_bot(interaction: discord.Interaction[Babble]) -> bool:
    """Whether the server has the app's commands without its bot user."""
    server = interaction.guild_id
    return bool(server) and server not in interaction.client.arrived and not _awaited(interaction)


def refuse_until_arrived(interaction: discord.Interaction[Babble]) -> None:
    """Until Discord has described a server, what is stored of its permissions may be stale."""
    if _awaited(interaction):
        raise BabbleError("I am still connecting to this server. Try again in a moment.")


def _awaited(interaction: discord.Interaction[Babble]) -> bool:
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    return bool(guild and guild.unavailable)


def here(interaction: discord.Interaction[Babble]) -> Place:
    """Where to speak."""
    refuse_until_arrived(interaction)
    return place_of(interaction.channel)


def home_id(channel: discord.abc.Snowflake) -> int:
    """The channel whose settings apply: a public thread follows its parent."""
    if isinstance(channel, discord.Thread) and not channel.is_private():
        return channel.parent_id
    return channel.id


def chosen(interaction: discord.Interaction[Babble], channel: Channel | None) -> Channel:
    """The home of the channel that a command names, or of the one it was typed in."""
    if lacks_bot(interaction):
        raise NeedsInvite
    named = channel or interaction.channel
    home = named and interaction.guild and interaction.guild.get_channel_or_thread(home_id(named))
    if home is None and isinstance(named, discord.Thread) and named.is_private():
        raise BabbleError("I am not in that private thread. Mention me there to add me.")
    if not isinstance(home, Channel) or (channel and is_unknown(home)):
        raise BabbleError(CANNOT_SEE)
    if channel:
        refuse_if_hidden(interaction, home)
    return home


def refuse_if_hidden(interaction: discord.Interaction[Babble], named: Anywhere) -> None:
    """Else a manager could have the bot share a channel that is hidden from them.

    One whose permissions the bot is not told passes, so that it can still be turned off.
    """
    if is_unknown(named) or is_in_sight(interaction, named):
        return
    if can_view(interaction.user, named):
        raise BabbleError("I cannot tell who is in that private thread. Use the command there.")
    raise BabbleError("You cannot view that channel, so you cannot choose it.")


def is_in_sight(interaction: discord.Interaction[Babble], channel: Anywhere) -> bool:
    """As `can_view`, but Discord does not say who is in a private thread."""
    if not can_view(interaction.user, channel):
        return False
    is_private = isinstance(channel, discord.Thread) and channel.is_private()
    return (
        not is_private or channel == interaction.channel or can_enter_any(interaction.user, channel)
    )


def can_enter_any(member: discord.abc.User, channel: Anywhere) -> bool:
    """Of a channel's private threads."""
    return isinstance(member, discord.Member) and channel.permissions_for(member).manage_threads


def can_view(member: discord.abc.User, channel: Anywhere) -> bool:
    if is_unknown(channel):
        return False
    return isinstance(member, discord.Member) and channel.permissions_for(member).view_channel


def is_unknown(channel: Anywhere) -> bool:
    """Whether Discord keeps its permissions from the bot."""
    ruling = channel.parent if isinstance(channel, discord.Thread) else channel
    return ruling is None or ChannelFlag.OBFUSCATED in flags_of(ruling)


def lacking(
    channel: Channel, *, history: bool = False, member: discord.Member | None = None
) -> str:
    """The name of a permission that the bot, or a member, needs to read the channel and lacks."""
    member = member or channel.guild.me
    if not can_view(member, channel):
        return "View Channel"
    allowed = channel.permissions_for(member)
    if history and not allowed.read_message_history:
        return "Read Message History"
    return "Connect" if history and _locked_out(channel, allowed) else ""


def lacking_to_post(channel: Channel) -> str:
    if missing := lacking(channel):
        return missing
    allowed = channel.permissions_for(channel.guild.me)
    if isinstance(channel, discord.Thread | discord.ForumChannel):
        return "" if allowed.send_messages_in_threads else "Send Messages in Threads"
    return "" if allowed.send_messages else "Send Messages"


def _locked_out(channel: Channel, allowed: discord.Permissions) -> bool:
    """A voice channel's text can be read only by those who may join it."""
    return isinstance(channel, discord.channel.VocalGuildChannel) and not allowed.connect
