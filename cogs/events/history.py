"""Reads history from Discord for the scans that the engine has planned."""

import asyncio
import logging
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial

import discord
from discord.ext import commands, tasks

from bot.client import Babble
from bot.engine.learning import history
from bot.engine.running.glance import Glance
from bot.errors import StoreError
from bot.gateway import PASSING_FAULTS
from bot.model import LATEST, LOCAL_SERVER, Place
from bot.store.scans import Scan
from cogs.events import access
from cogs.shared import messages, places

log = logging.getLogger(__name__)

_STRETCH = 1_000  # messages in one transaction


class History(commands.Cog):
    """Tells of its progress by the event `history_read`, and is started by `history_planned`."""

    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service
        self._access = access.of(bot)
        self._readers: dict[int, asyncio.Task[None]] = {}
        self._waiting: set[int] = set()  # servers to read as soon as they are available
        self._turns = asyncio.Semaphore(4)

    async def cog_load(self) -> None:
        self._waiting.update(await self.service.call(history.servers_waiting, LOCAL_SERVER))
        self.bot.arrival_hooks.append(self.on_arrival)
        self.try_again.start()

    async def cog_unload(self) -> None:
        self.try_again.cancel()
        for reader in self._readers.values():
            reader.cancel()

    def on_arrival(self, guild: discord.Guild) -> None:
        """Notes the gap before the server's next message can move its start."""
        latest = _ahead(guild, self.service.settings(guild.id))
        self.service.post(history.note_gap, guild.id, latest)
        if latest:
            self._waiting.add(guild.id)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        if guild.id in self._waiting:
            self._waiting.remove(guild.id)
            await self.on_history_planned(guild)

    @commands.Cog.listener()
    async def on_history_planned(self, guild: discord.Guild) -> None:
        if self.bot.settings.read_messages and guild.id not in self._readers:
            self._readers[guild.id] = asyncio.create_task(self._read_all(guild.id))

    @commands.Cog.listener()
    async def on_places_reopened(self, guild: discord.Guild, _: object) -> None:
        await self.on_history_planned(guild)

    @tasks.loop(minutes=1)
    async def try_again(self) -> None:
        """Takes up scans that an error or the quota held up, or a full backlog made."""
        try:
            for server in await self.service.call(history.servers_waiting, LOCAL_SERVER):
                if guild := self.bot.get_arrived(server):
                    await self.on_history_planned(guild)
        except StoreError as error:
            log.error("%s", error)

    async def _read_all(self, server: int) -> None:
        try:
            tried: set[Scan] = set()
            listed: dict[int, discord.Thread] = {}
            while waiting := [
                scan
                for scan in await self.service.call(history.waiting, server)
                if scan not in tried
            ]:
                for scan in waiting:
                    tried.add(scan)
                    async with self._turns:
                        await self._take_turn(server, scan, listed)
        except StoreError as error:
            log.error("Reading history in server %d paused: %s", server, error)
        finally:
            del self._readers[server]

    async def _take_turn(self, server: int, scan: Scan, listed: dict[int, discord.Thread]) -> None:
        """A failure leaves this scan for later, and holds up no other."""
        guild, place = self.bot.get_arrived(server), Place(scan.channel, scan.thread)
        if not guild or (scan.backfill and self._access.holds_up(server, place)):
            return
        if not await self.service.call(history.is_wanted, server, scan):
            return
        read = partial(self._read_stretch, scan, listed)
        try:
            await self._access.visit(guild, place, read, listed.get(scan.place))
        except PASSING_FAULTS as error:
            log.warning("Reading channel %d paused: %s", scan.place, type(error).__name__)
        except StoreError:
            raise
        except Exception:
            log.exception("Reading channel %d failed", scan.place)
        if scan.backfill:  # it waits for a missing permission, while catching up does not
            self.bot.dispatch("history_read", server)
        elif self._access.holds_up(server, place):
            await self.service.call(history.give_up, server, scan)

    async def _read_stretch(
        self, scan: Scan, listed: dict[int, discord.Thread], place: places.Channel
    ) -> None:
        threads = set()
        if not scan.thread and scan.cursor == scan.newest:
            found = {thread.id: thread async for thread in _public_threads(place, scan.oldest)}
            listed |= found
            threads = {each.id for each in found.values() if _may_go_beyond(each, scan.oldest)}
            if scan.backfill:  # Discord no longer lists those that were deleted
                threads |= await self.service.call(history.known_threads, place.guild.id, scan)
        last = place.last_message_id or 0
        speech = []
        present = set()
        async for message in _older(place, scan):
            present.add(message.id)
            if messages.is_speech(message):
                speech.append(messages.learnable(message))
        # Without the permission, Discord sends an empty page, which would read as "all deleted".
        if places.lacking(place, history=True):
            return
        cursor = min(present) if len(present) == _STRETCH else scan.oldest
        reached = replace(scan, cursor=cursor, seen=scan.seen + len(present))
        stretch = history.Findings(scan, reached, speech, present, threads, last)
        # The news of a lost permission can come after that page, so ask before unlearning.
        if scan.backfill and reached.done and not isinstance(place, discord.ForumChannel):
            vanished = await self.service.call(history.vanished, place.guild.id, stretch)
            if vanished and await access.exists(place, min(vanished)):
                return
        await self.service.call(history.record, place.guild.id, stretch)


def _ahead(guild: discord.Guild, settings: Glance) -> dict[int, int]:
    """The last message of each learning channel that may have some that were not heard.

    Zero for one that Discord does not list: it may be deleted, or an archived private thread.
    """
    learning = [home for home in settings.active if settings.is_learning(home)]
    latest = {home: 0 for home in learning if not guild.get_channel_or_thread(home)}
    for place in (*guild.channels, *guild.threads):
        home = places.home_id(place)
        if isinstance(place, places.Channel) and settings.is_learning(home):
            last = place.last_message_id or 0
            is_ahead = last > max(settings.active[home].heard_until, latest.get(home, 0))
            if is_ahead and not places.lacking(place, history=True):
                latest[home] = last
    return latest


def _may_go_beyond(place: places.Channel, message: int) -> bool:
    return (place.last_message_id or LATEST) > message


async def _older(place: places.Channel, scan: Scan) -> AsyncIterator[discord.Message]:
    if isinstance(place, discord.ForumChannel) or not _may_go_beyond(place, scan.oldest):
        return
    before = None if scan.cursor == LATEST else discord.Object(scan.cursor)
    async for message in place.history(limit=_STRETCH, before=before):
        if message.id <= scan.oldest:
            return
        yield message


async def _public_threads(place: places.Channel, since: int) -> AsyncIterator[discord.Thread]:
    if isinstance(place, discord.TextChannel | discord.ForumChannel):
        for thread in place.threads:
            if not thread.is_private():
                yield thread
        async for thread in place.archived_threads(limit=None):  # most recently archived first
            if thread.archive_timestamp < discord.utils.snowflake_time(since):
                return
            yield thread


async def setup(bot: Babble) -> None:
    await bot.add_cog(History(bot))
