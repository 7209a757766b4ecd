"""/learning: where the bot learns, learning history, and unlearning."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import Babble
from bot.engine import audiences
from bot.engine.learning import forget, history
from bot.errors import Advice
from bot.store.chosen.channels import Channel, Kind, Seal
from cogs.commands import categories, forgetting, status
from cogs.shared import notices, pacing, places, progress, sightings
from cogs.shared.guards import FOR_ROLES_TOO, ManagerCog, change
from cogs.shared.replies import Interaction, think, whisper

_WHERE = "A channel or a whole category. By default, this channel"


class Learning(ManagerCog, name="learning", description="Choose what the bot learns and forgets"):
    def __init__(self, bot: Babble) -> None:
        super().__init__(bot)
        self._watchers: dict[int, progress.Watcher] = {}

    @app_commands.command(description="Start learning from a channel or a category")
    @app_commands.describe(
        channel=_WHERE,
        share="Let the whole server hear what a hidden channel or private thread teaches",
    )
    async def on(
        self,
        interaction: Interaction,
        channel: places.Channel | discord.CategoryChannel | None = None,
        share: bool | None = None,
    ) -> None:
        pacing.MODERATING.keep(interaction)
        if isinstance(channel, discord.CategoryChannel):
            if share is not None:
                raise Advice("Sharing is chosen for one channel at a time, and not for a category.")
            await categories.turn_on(interaction, channel)
            return
        home = places.chosen(interaction, channel)
        await think(interaction)
        settings, is_news = await change(
            interaction, audiences.turn_on, sightings.sighting(home), share, interaction.id
        )
        lines = [
            f"Learning is on in {home.mention}. {_audience(settings, share)}",
            *notices.warnings(self.bot, [settings]),
            *await notices.announce(self.bot, [settings] if is_news else []),
            progress.HINT,
        ]
        await whisper(interaction, "\n".join(lines))

    @app_commands.command(
        description="Stop learning from a channel or a category", extras=FOR_ROLES_TOO
    )
    @app_commands.describe(channel=_WHERE)
    async def off(
        self,
        interaction: Interaction,
        channel: places.Channel | discord.CategoryChannel | None = None,
    ) -> None:
        named = channel or places.chosen(interaction, None)
        places.refuse_if_hidden(interaction, named)
        await think(interaction)
        if isinstance(named, discord.CategoryChannel):
            await categories.turn_off(interaction, named)
            return
        home = places.home_id(named)
        if await change(interaction, audiences.turn_off, home, interaction.id):
            text = f"Learning is off in <#{home}>. What I learned stays until `/learning forget`."
        else:
            text = f"I was not learning in <#{home}>, and will not start by myself."
        await whisper(interaction, text)

    @app_commands.command(
        name="status",
        description="Show all the settings, and who changed them",
        extras=FOR_ROLES_TOO,
    )
    async def show(self, interaction: Interaction) -> None:
        await status.show(interaction)

    @app_commands.command(description="Learn the history of the channels where learning is on")
    @app_commands.describe(
        channel="By default, all of them", cancel="Stop reading history, and keep what was learned"
    )
    async def backfill(
        self, interaction: Interaction, channel: places.Channel | None = None, cancel: bool = False
    ) -> None:
        server = places.server_of(interaction)
        await think(interaction)
        if cancel:
            self._watchers.pop(server, None)
            ran = await self.service.call(history.cancel_backfill, server)
            text = (
                "Backfill cancelled. What it learned stays." if ran else "No backfill is running."
            )
            await whisper(interaction, text)
            return
        pacing.MODERATING.keep(interaction)
        only = channel and places.chosen(interaction, channel).id
        learning = await self.service.call(audiences.learning, server)
        chosen = [each for each in learning if only in (None, each.id)]
        if not chosen:
            raise Advice("Turn learning on there first, with `/learning on` or `/setup`.")
        begun, skipped = await progress.begin(interaction, chosen)
        footer = "\n".join(skipped)
        await whisper(interaction, f"{progress.worded(begun)}\n{footer}" if begun else footer)
        if begun:
            self._watchers[server] = progress.Watcher(interaction, footer, begun.share)
            self.bot.dispatch("history_planned", interaction.guild)

    @commands.Cog.listener()
    async def on_history_read(self, server: int) -> None:
        watcher = self._watchers.get(server)
        if watcher is None:
            return
        reached = await self.service.call(history.progress, server)
        if not (reached and await watcher.show(reached)):
            self._watchers.pop(server, None)

    @app_commands.command(
        description="Unlearn messages by their words, author, channel or time", extras=FOR_ROLES_TOO
    )
    @app_commands.describe(
        containing="Only messages that hold this word, phrase or number",
        member="Only this member's messages",
        channel="Only messages in this channel or thread",
        since="Start of the period: 30m, 2h or 3d ago, or a time in UTC like 2027-01-31 18:00",
        until="End of the period, in the same way; by default, now",
        everything="All messages and corpora, to start afresh",
    )
    async def forget(
        self,
        interaction: Interaction,
        containing: str | None = None,
        member: discord.User | None = None,
        channel: places.Channel | None = None,
        since: str | None = None,
        until: str | None = None,
        everything: bool = False,
    ) -> None:
        if everything == bool(containing is not None or member or channel or since or until):
            raise Advice(
                "Say which messages to forget, with any of `containing:`, `member:`, `channel:`, "
                "`since:` and `until:`. To start afresh, give `everything:True` alone."
            )
        if channel:
            places.refuse_if_hidden(interaction, channel)
        pacing.MODERATING.keep(interaction)
        who, where = member.id if member else 0, channel.id if channel else 0
        rule = forget.rule_for(who, where, since, until, interaction.id)
        if everything:
            await forgetting.everything(interaction)
        elif containing is not None:
            await forgetting.by_words(interaction, rule, containing)
        else:
            await forgetting.by_rule(interaction, rule)


def _audience(settings: Channel, asked_to_share: bool | None) -> str:
    if settings.is_open:
        hint = " (share:False only applies to hidden channels)" if asked_to_share is False else ""
        return f"Everyone can read it, so what it teaches is shared with the whole server{hint}."
    if settings.seal:
        why = (
            "it is age-restricted" if settings.seal is Seal.AGE_RESTRICTED else "it hides spoilers"
        )
        return f"What it teaches is spoken only there, because {why}; such text is never shared."
    if settings.share:
        return "Not everyone can read it, but what it teaches is shared with all, as you chose."
    why = (
        "It is a private thread"
        if settings.kind is Kind.PRIVATE_THREAD
        else "Not everyone can read it"
    )
    return (
        f"{why}, so what it teaches is spoken {notices.reach(settings)}. To share it with the "
        "whole server, use `/learning on share:True`."
    )


async def setup(bot: Babble) -> None:
    await bot.add_cog(Learning(bot))
