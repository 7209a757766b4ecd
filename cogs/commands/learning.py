"""/learning: where the bot learns, learning history, and unlearning."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import Babble
from bot.engine import audiences
from bot.engine.learning import forget, history
from bot.errors import BabbleError
from bot.store.channels import Channel, Kind, Seal
from cogs.shared import pacing, places, progress, sightings
from cogs.shared.guards import ManagerCog, confirm
from cogs.shared.replies import Interaction, counted, listing, think, whisper

_NO_INTENT = "the Message Content intent is off (the bot's owner set BABBLE_READ_MESSAGES=false)"


class Learning(ManagerCog, name="learning", description="Choose what the bot learns and forgets"):
    def __init__(self, bot: Babble) -> None:
        super().__init__(bot)
        self._watchers: dict[int, progress.Watcher] = {}

    @app_commands.command(description="Start learning from a channel")
    @app_commands.describe(
        channel="By default, this one",
        share="Let the whole server hear what a hidden channel or private thread teaches",
    )
    async def on(
        self,
        interaction: Interaction,
        channel: places.Channel | None = None,
        share: bool | None = None,
    ) -> None:
        home = places.chosen(interaction, channel)
        await think(interaction)
        settings, is_news = await self.service.call(
            audiences.turn_on, home.guild.id, sightings.sighting(home), share, interaction.id
        )
        lines = [f"Learning is on in {home.mention}. {_audience(settings, share)}"]
        if problem := self._problem(settings):
            lines.append(f"⚠️ Nothing can be learned yet: {problem}.")
        if is_news and not await _post_notice(home, settings):
            lines.append("⚠️ I could not post a notice there, so please tell its members yourself.")
        lines.append("-# `/learning backfill` also learns what was said before now.")
        await whisper(interaction, "\n".join(lines))

    @app_commands.command(description="Stop learning from a channel")
    @app_commands.describe(channel="By default, this one")
    async def off(self, interaction: Interaction, channel: places.Channel | None = None) -> None:
        named = channel or places.chosen(interaction, None)
        await think(interaction)
        home = places.home_id(named)
        if await self.service.call(audiences.turn_off, named.guild.id, home, interaction.id):
            text = f"Learning is off in <#{home}>. What I learned stays until `/learning forget`."
        else:
            text = f"I was not learning in <#{home}>."
        await whisper(interaction, text)

    @app_commands.command(description="Show where the bot is learning")
    async def status(self, interaction: Interaction) -> None:
        server = places.server_of(interaction)
        await think(interaction)
        channels = await self.service.call(audiences.in_force, server)
        text = listing(map(self._status, channels)) or "Learning is off everywhere: `/learning on`."
        if backfill := await self.service.call(history.progress, server):
            text += "\n" + progress.worded(backfill)
        await whisper(interaction, text)

    def _status(self, settings: Channel) -> str:
        if not settings.learning_since:
            return (
                f"<#{settings.id}>: learning is off, and what it taught is shared with the server"
            )
        if problem := self._problem(settings):
            return f"<#{settings.id}>: not learning: {problem}"
        reach = f"spoken {_reach(settings)}"
        problem = self._problem(settings, history=True)
        note = problem and f"; no backfill or catching up: {problem}"
        return f"<#{settings.id}>: learning, {reach}{note}"

    def _problem(self, settings: Channel, *, history: bool = False) -> str:
        if not self.bot.settings.read_messages:
            return _NO_INTENT
        channel = self.bot.get_channel(settings.id)
        if not isinstance(channel, places.Channel):
            return (
                "it is archived, or I am not in it"
                if settings.kind is Kind.PRIVATE_THREAD
                else "I lack View Channel there"
            )
        lacking = places.lacking(channel, history=history)
        return lacking and f"I lack {lacking} there"

    @app_commands.command(description="Learn the history of the channels where learning is on")
    @app_commands.describe(channel="By default, all of them", cancel="Stop the running backfill")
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
            raise BabbleError("Turn learning on there first, with /learning on.")
        problems = {
            each.id: f"⚠️ Skipped <#{each.id}>: {problem}."
            for each in chosen
            if (problem := self._problem(each, history=True))
        }
        skipped = listing(problems.values())
        if not (wanted := {each.id for each in chosen} - problems.keys()):
            await whisper(interaction, skipped)
            return
        begun = await self.service.call(history.begin_backfill, server, wanted, interaction.id)
        await whisper(interaction, f"{progress.worded(begun)}\n{skipped}")
        self._watchers[server] = progress.Watcher(interaction, skipped, begun.share)
        self.bot.dispatch("history_planned", interaction.guild)

    @commands.Cog.listener()
    async def on_history_read(self, server: int) -> None:
        watcher = self._watchers.get(server)
        if watcher is None:
            return
        reached = await self.service.call(history.progress, server)
        if not (reached and await watcher.show(reached)):
            self._watchers.pop(server, None)

    @app_commands.command(description="Unlearn a member, a channel, a period or everything")
    @app_commands.describe(
        member="Only this member's messages",
        channel="Only messages in this channel or thread",
        since="Start of the period: 30m, 2h or 3d ago, or a time in UTC like 2027-01-31 18:00",
        until="End of the period, in the same way; by default, now",
        everything="All messages and corpora, to start afresh",
    )
    async def forget(
        self,
        interaction: Interaction,
        member: discord.User | None = None,
        channel: places.Channel | None = None,
        since: str | None = None,
        until: str | None = None,
        everything: bool = False,
    ) -> None:
        server = places.server_of(interaction)
        if everything == bool(member or channel or since or until):
            raise BabbleError("Choose a member, a channel or a period; or else everything:True.")
        who, where = member.id if member else 0, channel.id if channel else 0
        rule = forget.rule_for(who, where, since, until, interaction.id)
        pacing.MODERATING.keep(interaction)
        await think(interaction)
        found = counted(await self.service.call(forget.count, server, rule), "message")
        extent = (
            "That is everything, corpora too." if everything else "No backfill brings them back."
        )
        if not (answer := await confirm(interaction, f"Forget {found}? {extent}")):
            return
        if everything:
            gone = await self.service.call(forget.forget_everything, server, answer.id)
        else:
            if not (since or until):  # with what was said while the question was open
                rule = forget.rule_for(who, where, since, until, answer.id)
            gone = await self.service.call(forget.forget, server, rule)
        await answer.edit_original_response(content=f"Forgot {counted(gone, 'message')}.")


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
        f"{why}, so what it teaches is spoken {_reach(settings)}. To share it with the whole "
        "server, use `/learning on share:True`."
    )


def _reach(settings: Channel, there: str = "there") -> str:
    if settings.is_open or settings.share:
        return "anywhere in this server"
    if settings.seal or not settings.readers:
        return f"only {there}"
    return f"{there}, and in channels whose readers can all read it too"


async def _post_notice(channel: places.Channel, settings: Channel) -> bool:
    if isinstance(channel, discord.ForumChannel):
        return False
    where = _reach(settings, "here")
    try:
        await channel.send(
            f"I am now learning from messages here, and may mix their words into lines {where}. "
            "`/privacy optout` keeps yours out."
        )
    except discord.HTTPException:
        return False
    return True


async def setup(bot: Babble) -> None:
    await bot.add_cog(Learning(bot))
