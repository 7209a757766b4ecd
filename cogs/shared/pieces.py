"""How a song or a story is set in a message."""

import re

import discord

from bot.generate.pieces import Piece
from cogs.shared.replies import with_living_emoji

_OWN_WORDS = re.compile(r"^(?:-# .*|## Part \d+)$", re.MULTILINE)


def typeset(piece: Piece, guild: discord.Guild | None) -> str:
    heading = f"## {piece.title}\n" if piece.title else ""
    parts = [f"-# {part.label}\n{part.text}" if part.label else part.text for part in piece.parts]
    return with_living_emoji(heading + "\n\n".join(parts), guild)


def made_up_part(content: str) -> str:
    """A message without what the bot says in its own words: labels, notes and a part's number."""
    return _OWN_WORDS.sub("", content)
