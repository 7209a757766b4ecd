"""Posts what is scheduled. A server has one timer, and only while it has a schedule."""

import asyncio
import logging
from random import Random

import discord
from discord.ext import commands

from bot.client import Babble
from bot.engine.learning import forget
from bot.engine.scheduling import schedules
from bot.engine.scheduling.schedules import Failure
from bot.engine.speaking import writing
from bot.errors import BabbleError, StoreError
from bot.gateway import PASSING_FAULTS
from bot.store.chosen.schedules import Schedule
from cogs.events import access
from cogs.shared import again, places, silence, targets
from cogs.shared.pieces import typeset

log = logging.getLogger(__name__)

# In seconds
_LONGEST_SLEEP = 1800  # a timer stands still while a laptop sleeps, and misses a corrected clock
_RETRY = 60


def _now() -> float:
    return discord.utils.utcnow().timestamp()


class Timetable(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service
        self._timers: dict[int, asyncio.TimerHandle] = {}

    async def cog_unload(self) -> None:
        for timer in self._timers.values():
            timer.cancel()

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener("on_schedule_added")
    @commands.Cog.listener()
    async def on_schedule_due(self, guild: discord.Guild) -> None:
        try:
            while 0 < (due := await self.service.call(schedules.first_due, guild.id)) <= _now():
                for schedule in await self.service.call(schedules.claim, guild.id, int(_now())):
                    await self._post(guild, schedule)
        except BabbleError as error:  # the database is busy, or the bot is stopping
            log.warning("The schedules of server %d have to wait: %s", guild.id, error)
            due = int(_now()) + _RETRY
        if due:
            self._wake_at(guild.id, due)

    def _wake_at(self, server: int, due: int) -> None:
        if earlier := self._timers.get(server):
            earlier.cancel()
        delay = min(due - _now(), _LONGEST_SLEEP)
        self._timers[server] = asyncio.get_running_loop().call_later(delay, self._wake, server, due)

    def _wake(self, server: int, due: int) -> None:
        del self._timers[server]
        if _now() < due:
            self._wake_at(server, due)
        elif guild := self.bot.get_arrived(server):
            self.bot.dispatch("schedule_due", guild)

    async def _post(self, guild: discord.Guild, schedule: Schedule) -> None:
        is_welcome = silence.is_welcome(self.bot, guild.id, schedule.place.channel)
        if silence.muted_until(self.bot, guild.id) or not is_welcome:
            return
        try:
            failure = await self._send(guild, schedule)
        except StoreError:
            raise
        except BabbleError:
            failure = Failure.UNWRITTEN
        except PASSING_FAULTS as error:
            is_refused = isinstance(error, discord.Forbidden)
            failure = Failure.PERMISSION if is_refused else Failure.DISCORD
            if isinstance(error, discord.NotFound) and error.code == access.UNKNOWN_CHANNEL:
                place = schedule.place
                gone = place.thread or place.channel
                self.service.post(forget.place_deleted, guild.id, gone, place.channel)
        except Exception:  # it would end the server's other schedules too
            log.exception("Could not write a scheduled piece")
            failure = Failure.UNWRITTEN
        if failure:
            log.warning("Schedule %d of server %d failed: %s", schedule.number, guild.id, failure)
        if failure != schedule.failure:
            await self.service.call(schedules.note_outcome, guild.id, schedule.number, failure)

    async def _send(self, guild: discord.Guild, schedule: Schedule) -> Failure:
        place = schedule.place
        channel = targets.channel_at(guild, place) or await guild.fetch_channel(
            place.thread or place.channel
        )
        if not isinstance(channel, places.Channel) or silence.hindrance(self.bot, channel):
            return Failure.PERMISSION
        assert isinstance(channel, discord.abc.Messageable)
        order = schedules.order_of(schedule)
        written = await self.service.call(writing.write, guild.id, place, order, Random())
        text, view = typeset(written.piece, guild), again.button(written.next)
        await channel.send(text, view=view, suppress_embeds=True)
        return Failure.NONE


async def setup(bot: Babble) -> None:
    await bot.add_cog(Timetable(bot))
