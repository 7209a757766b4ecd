"""Discord's channels and messages in the engine's terms."""

import discord

from bot.engine.audiences import Sighting
from bot.errors import BabbleError
from bot.model import Audience, Message, Place

Channel = (
    discord.TextChannel
    | discord.VoiceChannel
    | discord.StageChannel
    | discord.ForumChannel
    | discord.Thread
)
_SPEECH = (discord.MessageType.default, discord.MessageType.reply)
_UNKNOWN_CHANNEL = 10003


def server_of(interaction: discord.Interaction) -> int:
    if interaction.guild_id is None:
        raise BabbleError("I only work in servers.")
    return interaction.guild_id


def place_of(server: int, channel: discord.abc.Snowflake | None) -> Place:
    if isinstance(channel, discord.Thread):
        return Place(server, channel.parent_id, channel.id)
    return Place(server, channel.id if channel else 0)


def here(interaction: discord.Interaction) -> Place:
    return place_of(server_of(interaction), interaction.channel)


def home_id(channel: discord.abc.Snowflake) -> int:
    """The channel whose settings apply: a public thread follows its parent."""
    if isinstance(channel, discord.Thread) and not channel.is_private():
        return channel.parent_id
    return channel.id


def chosen(interaction: discord.Interaction, channel: Channel | None) -> Channel:
    """The home of the channel that a command names, or of the one it was typed in."""
    named = channel or interaction.channel
    home = named and interaction.guild and interaction.guild.get_channel_or_thread(home_id(named))
    if home is None and isinstance(named, discord.Thread) and named.is_private():
        raise BabbleError("I am not in that private thread. Mention me there to add me.")
    if not isinstance(home, Channel):
        raise BabbleError("I cannot see that channel. Give me View Channel there.")
    # Else a manager could have the bot share a channel that is hidden from them.
    if channel and not can_view(interaction.user, home):
        raise BabbleError("You cannot view that channel, so you cannot choose it.")
    return home


def can_view(member: discord.abc.User, channel: discord.abc.GuildChannel | discord.Thread) -> bool:
    if isinstance(channel, discord.Thread) and channel.parent is None:
        return False
    return isinstance(member, discord.Member) and channel.permissions_for(member).view_channel


def sighting(channel: Channel) -> Sighting:
    if isinstance(channel, discord.Thread):
        restricted = channel.parent is None or channel.is_nsfw()
        audience = Audience.AGE_RESTRICTED if restricted else Audience.PRIVATE_THREAD
        return Sighting(channel.id, channel.parent_id, audience)
    if channel.is_nsfw():
        return Sighting(channel.id, 0, Audience.AGE_RESTRICTED)
    allowed = channel.permissions_for(channel.guild.default_role)
    everyone = allowed.view_channel and not _locked_out(channel, allowed)
    return Sighting(channel.id, 0, Audience.EVERYONE if everyone else Audience.HIDDEN)


def lacking(channel: Channel, *, history: bool = False) -> str:
    """The name of a permission that the bot needs to read the channel, and does not have."""
    if not can_view(channel.guild.me, channel):
        return "View Channel"
    allowed = channel.permissions_for(channel.guild.me)
    if history and not allowed.read_message_history:
        return "Read Message History"
    return "Connect" if history and _locked_out(channel, allowed) else ""


def _locked_out(channel: Channel, allowed: discord.Permissions) -> bool:
    """A voice channel's text can be read only by those who may join it."""
    return isinstance(channel, discord.channel.VocalGuildChannel) and not allowed.connect


def is_gone(error: discord.HTTPException) -> bool:
    """Whether Discord says that a channel does not exist, and not just that it is closed."""
    return error.code == _UNKNOWN_CHANNEL


def is_speech(message: discord.Message) -> bool:
    """Whether these are a person's own words."""
    return (
        message.type in _SPEECH
        and not (message.author.bot or message.author.system or message.webhook_id)
        and not message.message_snapshots
    )


def learnable(message: discord.Message, bot_id: int) -> Message:
    channel, text = message.channel, message.content
    if "<@" in text:  # calling the bot is not part of what was said
        text = text.replace(f"<@{bot_id}>", " ").replace(f"<@!{bot_id}>", " ")
    edited = int(message.edited_at.timestamp() * 1000) if message.edited_at else 0
    if isinstance(channel, discord.Thread):
        where = channel.parent_id, channel.id, channel.is_private()
    else:
        where = channel.id, 0, False
    return Message(message.id, text, message.author.id, *where, edited=edited)
