"""Reads history from Discord for the scans that the engine has planned."""

import asyncio
import logging
from collections.abc import AsyncIterator
from dataclasses import replace

import aiohttp
import discord
from discord.ext import commands, tasks

from bot.client import Babble
from bot.engine.learning import forget, history
from bot.errors import StoreError
from bot.model import LATEST, LOCAL_SERVER
from bot.store.scans import Scan
from cogs import messages, places

log = logging.getLogger(__name__)

_STRETCH = 1_000  # messages in one transaction


class History(commands.Cog):
    """Tells of its progress by the event `history_read`, and is started by `history_planned`."""

    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service
        self._readers: dict[int, asyncio.Task[None]] = {}
        self._turns = asyncio.Semaphore(4)

    async def cog_load(self) -> None:
        self.try_again.start()

    async def cog_unload(self) -> None:
        self.try_again.cancel()
        for reader in self._readers.values():
            reader.cancel()

    @commands.Cog.listener()
    async def on_shard_connect(self, shard: int) -> None:
        """A new session, unlike a resumed one, does not replay what was missed."""
        for guild in self.bot.guilds:
            if guild.shard_id == shard:
                await self.on_guild_unavailable(guild)

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self.service.post(history.note_gap, guild.id)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener()
    async def on_history_planned(self, guild: discord.Guild) -> None:
        if self.bot.settings.read_messages and guild.id not in self._readers:
            self._readers[guild.id] = asyncio.create_task(self._read_all(guild.id))

    @tasks.loop(minutes=1)
    async def try_again(self) -> None:
        """Takes up scans that an error or a missing permission held up, or a full backlog made."""
        try:
            for server in await self.service.call(history.servers_waiting, LOCAL_SERVER):
                if guild := self.bot.get_guild(server):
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
        guild = self.bot.get_guild(server)
        if (
            not guild
            or guild.unavailable
            or not await self.service.call(history.is_wanted, server, scan)
        ):
            return
        try:
            await self._read(guild, scan, listed)
        except StoreError:
            raise
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.warning("Reading channel %d paused: %s", scan.place, type(error).__name__)
        except Exception:
            log.exception("Reading channel %d failed", scan.place)
        if scan.backfill:
            self.bot.dispatch("history_read", server)

    async def _read(
        self, guild: discord.Guild, scan: Scan, listed: dict[int, discord.Thread]
    ) -> None:
        """Reads one stretch of a scan."""
        try:
            place = listed.get(scan.place) or guild.get_channel_or_thread(scan.place)
            place = place or await guild.fetch_channel(scan.place)
            if isinstance(place, places.Channel) and not places.lacking(place, history=True):
                await self._read_stretch(scan, place, listed)
                return
        except discord.NotFound as error:
            if not places.is_gone(error):
                raise
            await self.service.call(forget.place_deleted, guild.id, scan.place, scan.channel)
            return
        except discord.Forbidden:
            pass
        if not scan.backfill:  # a backfill waits for the permission
            await self.service.call(history.give_up, guild.id, scan)

    async def _read_stretch(
        self, scan: Scan, place: places.Channel, listed: dict[int, discord.Thread]
    ) -> None:
        threads = set()
        if not scan.thread and scan.cursor == scan.newest:
            found = {thread.id: thread async for thread in _public_threads(place, scan.oldest)}
            listed |= found
            threads = set(found)
            if scan.backfill:  # some may have been deleted while the bot was away
                threads |= await self.service.call(history.known_threads, place.guild.id, scan)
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
        stretch = history.Findings(scan, reached, speech, present, threads)
        # The news of a lost permission can come after that page, so ask before unlearning.
        if scan.backfill and reached.done:
            vanished = await self.service.call(history.vanished, place.guild.id, stretch)
            if vanished and await _exists(place, min(vanished)):
                return
        await self.service.call(history.record, place.guild.id, stretch)


async def _exists(place: places.Channel, message: int) -> bool:
    """Unlike a request for history, this is refused if a permission is missing."""
    if isinstance(place, discord.ForumChannel):
        return False
    try:
        await place.fetch_message(message)
    except discord.NotFound:
        return False
    return True


async def _older(place: places.Channel, scan: Scan) -> AsyncIterator[discord.Message]:
    if isinstance(place, discord.ForumChannel) or (place.last_message_id or LATEST) <= scan.oldest:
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
