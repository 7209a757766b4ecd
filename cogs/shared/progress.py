"""Starting a backfill, wording its progress, and keeping an admin's reply up to date with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.engine.learning import history
from bot.engine.learning.history import Progress
from bot.store.chosen.channels import Channel
from cogs.shared import notices, places, targets
from cogs.shared.replies import Interaction, counted, mentions, rewrite

HINT = "-# `/learning backfill` also learns what was said before now."
_SECONDS_BETWEEN_EDITS = 5
_FULL = (
    "It is paused, because this server's storage is full. It goes on once you remove a corpus or "
    "forget some messages, or my owner raises `BABBLE_QUOTA_MB`."
)


async def begin(
    interaction: Interaction, learning: Sequence[Channel]
) -> tuple[Progress | None, list[str]]:
    """Plan to read the channels that can be read. Also returns warnings about the others."""
    bot = interaction.client
    problem = partial(notices.problem, bot, history=True)
    hindered = [each for each in learning if problem(each)]
    visible = [each for each in hindered if targets.may_name(interaction, each)]
    skipped = [
        f"⚠️ Skipped {mentions(ids)}: {why}."
        for why, ids in notices.grouped(visible, problem).items()
    ]
    if hidden := len(hindered) - len(visible):
        skipped.append(f"⚠️ Skipped {counted(hidden, 'channel')} that you cannot view.")
    if not (wanted := {each.id for each in learning if not problem(each)}):
        return None, skipped
    server = places.server_of(interaction)
    return await bot.service.call(history.begin_backfill, server, wanted, interaction.id), skipped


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
            await rewrite(self.interaction, f"{text}\n{self.footer}")
        except discord.HTTPException:
            return False
        return bool(progress.channels)
