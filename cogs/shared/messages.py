"""Discord's messages in the engine's terms."""

import re
from functools import lru_cache

import discord

from bot.model import Message

_SPEECH = (discord.MessageType.default, discord.MessageType.reply)
_NAME = "babble"


def is_speech(message: discord.Message) -> bool:
    """Whether these are a person's own words."""
    return (
        message.type in _SPEECH
        and not (message.author.bot or message.author.system or message.webhook_id)
        and not message.message_snapshots
    )


def is_pinging(message: discord.Message) -> bool:
    """Whether it mentions the bot or replies to it."""
    if not (message.guild and (message.mentions or message.role_mentions or message.reference)):
        return False
    me = message.guild.me
    # Not mentioned_in, which is true for @everyone. A reply with its ping off has no mention.
    replied_to = message.reference and message.reference.resolved
    return (
        me in message.mentions
        or (isinstance(replied_to, discord.Message) and replied_to.author == me)
        # Discord's picker offers the bot's own role under the same name.
        or (bool(message.role_mentions) and message.guild.self_role in message.role_mentions)
    )


def naming(message: discord.Message) -> re.Match[str] | None:
    """The bot's name at the start of a message."""
    me = message.guild and message.guild.me
    return _names(me.name, me.nick).match(message.content) if me else None


@lru_cache(maxsize=256)
def _names(*names: str | None) -> re.Pattern[str]:
    known = sorted({_NAME, *filter(None, names)}, key=len, reverse=True)
    return re.compile(rf"@?(?:{'|'.join(map(re.escape, known))})(?![\w'’-])[\s,:!]*", re.IGNORECASE)


def prompt(message: discord.Message) -> str:
    """What a message says, without how it calls the bot."""
    assert message.guild
    called = naming(message)
    role = message.guild.self_role
    mention = rf"<@!?{message.guild.me.id}>" + (f"|{role.mention}" if role else "")
    return re.sub(rf"(?:{mention})[,:]?", " ", message.content[called.end() if called else 0 :])


def learnable(message: discord.Message) -> Message:
    """What is said to the bot is not the server's talk, so it has no text to learn."""
    channel = message.channel
    text = "" if is_pinging(message) or naming(message) else message.content
    if isinstance(channel, discord.Thread):
        where = channel.parent_id, channel.id, channel.is_private()
    else:
        where = channel.id, 0, False
    edited = int(message.edited_at.timestamp() * 1000) if message.edited_at else 0
    reply_to = message.reference and message.reference.message_id
    return Message(
        message.id, text, message.author.id, *where, edited=edited, reply_to=reply_to or 0
    )
