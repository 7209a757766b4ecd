"""/learning: where the bot learns, learning history, and unlearning."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import Babble
from bot.engine import audiences, forget, history
from bot.errors import BabbleError
from bot.model import Audience
from bot.store.channels import Channel
from cogs import places, progress
from cogs.guards import ManagerCog, confirm
from cogs.replies import Interaction, counted, listing, think, whisper

_NO_INTENT = "the Message Content intent is off (the bot's owner set BABBLE_READ_MESSAGES=false)"
_WHY_PRIVATE = {
    Audience.HIDDEN: "@everyone cannot view it",
    Audience.PRIVATE_THREAD: "it is a private thread",
    Audience.AGE_RESTRICTED: "it is age-restricted",
    Audience.UNKNOWN: "I cannot tell who can view it",
}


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
        before = self.service.active.get(home.id)
        settings = await self.service.write(
            audiences.turn_on, home.guild.id, places.sighting(home), share, interaction.id
        )
        lines = [f"Learning is on in {home.mention}. {_audience(settings, share)}"]
        if problem := self._problem(settings):
            lines.append(f"⚠️ Nothing can be learned yet: {problem}.")
        is_news = not (before and before.learning_since and before.room == settings.room)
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
        if await self.service.write(audiences.turn_off, named.guild.id, home):
            text = f"Learning is off in <#{home}>. What I learned stays until `/learning forget`."
        else:
            text = f"I was not learning in <#{home}>."
        await whisper(interaction, text)

    @app_commands.command(description="Show where the bot is learning")
    async def status(self, interaction: Interaction) -> None:
        server = places.server_of(interaction)
        await think(interaction)
        channels = await self.service.read(audiences.learning, server)
        text = listing(map(self._status, channels)) or "Learning is off everywhere: `/learning on`."
        if backfill := await self.service.read(history.progress, server):
            text += "\n" + progress.worded(backfill)
        await whisper(interaction, text)

    def _status(self, settings: Channel) -> str:
        if problem := self._problem(settings):
            return f"<#{settings.id}>: not learning: {problem}"
        reach = "spoken only there" if settings.room else "shared with the server"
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
                if settings.parent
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
            ran = await self.service.write(history.cancel_backfill, server)
            text = (
                "Backfill cancelled. What it learned stays." if ran else "No backfill is running."
            )
            await whisper(interaction, text)
            return
        only = channel and places.chosen(interaction, channel).id
        learning = await self.service.read(audiences.learning, server)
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
        begun = await self.service.write(history.begin_backfill, server, wanted, interaction.id)
        await whisper(interaction, f"{progress.worded(begun)}\n{skipped}")
        self._watchers[server] = progress.Watcher(interaction, skipped, begun.share)
        self.bot.dispatch("history_planned", interaction.guild)

    @commands.Cog.listener()
    async def on_history_read(self, server: int) -> None:
        watcher = self._watchers.get(server)
        if watcher is None:
            return
        reached = await self.service.read(history.progress, server)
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
        await think(interaction)
        found = counted(await self.service.read(forget.count, server, rule), "message")
        extent = (
            "That is everything, corpora too." if everything else "No backfill brings them back."
        )
        if not (answer := await confirm(interaction, f"Forget {found}? {extent}")):
            return
        if everything:
            gone = await self.service.erase(forget.forget_everything, server, answer.id)
        else:
            if not (since or until):  # with what was said while the question was open
                rule = forget.rule_for(who, where, since, until, answer.id)
            gone = await self.service.erase(forget.forget, server, rule)
        await answer.edit_original_response(content=f"Forgot {counted(gone, 'message')}.")


def _audience(settings: Channel, asked_to_share: bool | None) -> str:
    if settings.audience is Audience.EVERYONE:
        hint = " (share:False only applies to hidden channels)" if asked_to_share is False else ""
        return f"Everyone can view it, so what it teaches is shared with the whole server{hint}."
    why = _WHY_PRIVATE[settings.audience]
    if not settings.room:
        return f"Although {why}, what it teaches is shared with the whole server, as you chose."
    if settings.audience is Audience.AGE_RESTRICTED:
        return f"What it teaches is spoken only there, because {why}; such text is never shared."
    return (
        f"What it teaches is spoken only there, because {why}. To share it with the whole server, "
        "use `/learning on share:True`."
    )


async def _post_notice(channel: places.Channel, settings: Channel) -> bool:
    if isinstance(channel, discord.ForumChannel):
        return False
    where = "only here" if settings.room else "anywhere in this server"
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
