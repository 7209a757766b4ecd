"""The running bot's side of `babble status`."""

import asyncio
import json
import logging
import os
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path

from bot.cli.owner import pulse
from bot.client import Babble

log = logging.getLogger(__name__)


class Watch:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._secret = secrets.token_hex().encode()
        self._started = self._since = time.time()
        self._state = pulse.STARTING
        self._connected: set[int] = set()  # shards
        self._bot: Babble | None = None

    def follow(self, bot: Babble) -> None:
        self._bot = bot
        for event in ("on_shard_ready", "on_shard_resumed"):
            bot.add_listener(partial(self._note_shard, bot, True), event)
        bot.add_listener(partial(self._note_shard, bot, False), "on_shard_disconnect")

    async def _note_shard(self, bot: Babble, is_up: bool, shard: int) -> None:
        self._connected = self._connected | {shard} if is_up else self._connected - {shard}
        if self._connected.issuperset(bot.shard_ids or [shard]):
            if self._state != pulse.CONNECTED:
                self._state, self._since = pulse.CONNECTED, time.time()
        elif self._state == pulse.CONNECTED:
            self._state, self._since = pulse.RECONNECTING, time.time()

    @asynccontextmanager
    async def answering(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as exits:
            try:
                server = await asyncio.start_server(self._answer, pulse.HOST, 0)
                exits.callback(server.close)
                exits.callback(pulse.withdraw, self._database)
                pulse.announce(self._database, server.sockets[0].getsockname()[1], self._secret)
            except OSError as error:
                log.warning("`babble status` will get no answer: %s", error.strerror)
            yield

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError):
            given = await asyncio.wait_for(reader.readexactly(len(self._secret)), pulse.PATIENCE)
            if secrets.compare_digest(given, self._secret):
                writer.write(json.dumps(self._pulse()).encode())

    def _pulse(self) -> pulse.Pulse:
        bot = self._bot
        return pulse.Pulse(
            os.getpid(),
            self._started,
            pulse.STOPPING if bot and bot.is_closed() else self._state,
            self._since,
            len(bot.service.backlog) if bot else 0,
            [(guild.id, guild.name or "") for guild in bot.guilds] if bot else [],
        )
