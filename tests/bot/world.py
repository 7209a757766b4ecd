"""The real bot in a simulated Discord. Only this and grounds.py reach into simcord's backend."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from dataclasses import replace
from itertools import count
from random import Random
from unittest.mock import patch

import simcord
from simcord.backend import serializers
from simcord.gateway import FakeGateway

from bot.client import Babble
from bot.engine.running.session import Session
from bot.store.opening import connect
from tests.bot.server import Server

DAY = 86_400


class World:
    """Discord, its clock, and the bot's process."""

    def __init__(self, settings):
        self.settings = settings
        self.channel_fields = defaultdict(dict)  # that simcord has none of, by channel
        self.unheard = set()  # servers of which Discord passes on nothing but commands
        self._exits = AsyncExitStack()

    async def start(self):
        plain_payload, plain_feed = serializers.channel_payload, FakeGateway.feed

        def payload(backend, channel):
            return {**plain_payload(backend, channel), **self.channel_fields[channel.id]}

        def feed(gateway, event, data):
            server = int(data.get("guild_id") or data.get("id") or 0)
            if event == "INTERACTION_CREATE" or server not in self.unheard:
                plain_feed(gateway, event, data)

        self._exits.enter_context(patch.object(serializers, "channel_payload", payload))
        self._exits.enter_context(patch.object(FakeGateway, "feed", feed))
        # Not simcord.run, which must end in the context that it began in, as no fixture does.
        self.env = simcord.Env(Babble(self.settings), settle_timeout=50)
        self._exits.push_async_callback(self.env.shutdown)
        self._exits.push_async_callback(lambda: self.bot.close())
        await self.env.start()
        self._backend = self.env.backend
        self._seed_the_cogs()

    def _seed_the_cogs(self):
        """Each bot loads its own copy of these modules."""
        rng = Random(1)
        for name in ("cogs.commands.babble", "cogs.events.conversation", "cogs.events.timetable"):
            self.bot.extensions[name].Random = lambda: rng

    async def aclose(self):
        await self._exits.aclose()

    @property
    def bot(self):
        return self.env.bot

    async def server(self, **options):
        server = Server(self, self.env.create_guild(**options))
        await self.env.settle()
        return server

    async def server_without_bot(self):
        """One that has only the app's commands."""
        async with self.offline():
            server = Server(self, self.env.create_guild())
            self.unheard.add(server.id)
        return server

    @asynccontextmanager
    async def between_sessions(self):
        await self.bot.get_shard(0).disconnect()
        self._backend.advance_clock(1)
        yield
        await self.reconnect()

    @asynccontextmanager
    async def offline(self, seconds=1, **settings):
        """Stop the bot, and start a new one on the same database afterwards."""
        await self.bot.close()
        await self.env.settle()
        self._backend.advance_clock(1)
        yield
        self._backend.advance_clock(seconds)
        self.settings = replace(self.settings, **settings)
        await self.env.restart_bot(Babble(self.settings))
        self._seed_the_cogs()
        await self.announce_servers()

    async def announce_servers(self):
        """In simcord the bot is ready too soon to be told of the servers that come with a login."""
        for guild in self._backend.guilds.values():
            self._backend.emit(
                "GUILD_CREATE", serializers.guild_create_payload(self._backend, guild)
            )
        await self.env.settle()

    async def restart(self, seconds=1, **settings):
        async with self.offline(seconds, **settings):
            pass

    async def reconnect(self):
        """Open a new session on the shard, which replays no missed events."""
        with self.env._bot_scope():  # so that simcord waits for the work that this starts
            await self.bot.get_shard(0).reconnect()
        await self.env.settle()
        await self.announce_servers()

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def wait_hours(self, hours):
        for cog in (
            "History",
            "Checking",
        ):  # each of their turns, one a minute, costs simcord 50 ms
            await self.bot.remove_cog(cog)
        await self.wait(hours * 3600 + 1)

    def stall_history(self, after_pages):
        """Let Discord answer so many requests for history, then none until the event is set."""
        fetch, pages, resumed = self.bot.http.logs_from, count(), asyncio.Event()

        async def stalling(*args, **kwargs):
            if next(pages) >= after_pages:
                await self.env.external_wait(resumed.wait(), reason="Discord is slow")
            return await fetch(*args, **kwargs)

        self.bot.http.logs_from = stalling
        return resumed

    def delay_history(self):
        """Hold back the pages that Discord has already answered with, until the event is set."""
        fetch, delivered = self.bot.http.logs_from, asyncio.Event()

        async def delayed(*args, **kwargs):
            page = await fetch(*args, **kwargs)
            await self.env.external_wait(delivered.wait(), reason="the network is slow")
            return page

        self.bot.http.logs_from = delayed
        return delivered

    def delay_posts(self):
        """Hold back what the bot says in channels, until the event is set."""
        send, delivered = self.bot.http.send_message, asyncio.Event()

        async def delayed(*args, **kwargs):
            await self.env.external_wait(delivered.wait(), reason="the network is slow")
            return await send(*args, **kwargs)

        self.bot.http.send_message = delayed
        return delivered

    def history_requests(self):
        return [
            request
            for request in self.env.http_requests
            if request.method == "GET" and request.path.endswith("/messages")
        ]

    def sent(self):
        """The body of every request in which the bot showed some text."""
        bodies = [each.json for each in self.env.http_requests if isinstance(each.json, dict)]
        return [data for body in bodies if "content" in (data := body.get("data", body))]

    @contextmanager
    def session(self):
        """A connection like the command line's."""
        with closing(connect(self.settings.database)) as db:
            yield Session(db)

    def stored_bytes(self):
        path = self.settings.database.path
        return b"".join(file.read_bytes() for file in path.parent.glob(path.name + "*"))
