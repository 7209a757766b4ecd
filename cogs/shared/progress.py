"""Wording a backfill's progress, and keeping an admin's reply up to date with it."""

from dataclasses import dataclass, field

import discord

from bot.engine.learning.history import Progress
from cogs.shared.replies import Interaction, counted

_SECONDS_BETWEEN_EDITS = 5
_FULL = (
    "It is paused, because this server's storage is full. It goes on once you remove a corpus or "
    "forget some messages, or my owner raises `BABBLE_QUOTA_MB`."
)


def worded(progress: Progress) -> str:
    seen = counted(progress.seen, "message")
    if not progress.channels:
        return f"Backfill finished: {seen} read."
    left = counted(progress.channels, "channel")
    text = f"Backfill: {min(progress.share, 0.99):.0%}, {seen} read, {left} to go."
    return f"{text} {_FULL}" if progress.is_full else text


@dataclass
class Watcher:
    interaction: Interaction
    footer: str
    share_at_start: float
    shown_at: float = field(default=0.0, init=False)

    async def show(self, progress: Progress) -> bool:
        """Edit the reply now and then. False once there is no more to show, or no way to."""
        now = discord.utils.utcnow().timestamp()
        is_running = progress.channels and not progress.is_full
        if is_running and now - self.shown_at < _SECONDS_BETWEEN_EDITS:
            return True
        self.shown_at = now
        text = worded(progress)
        if is_running:
            if (gained := progress.share - self.share_at_start) > 0:
                spent = now - self.interaction.created_at.timestamp()
                text += f" Estimated end: <t:{int(now + spent * (1 - progress.share) / gained)}:R>."
            text += "\n-# This stops updating after 15 minutes; `/learning status` always shows it."
            text += " `/learning backfill cancel:True` stops it."
        try:
            await self.interaction.edit_original_response(content=f"{text}\n{self.footer}")
        except discord.HTTPException:
            return False
        return bool(progress.channels)
