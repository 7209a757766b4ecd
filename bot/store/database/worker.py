"""A connection on a thread of its own, so that the bot's event loop never waits for SQLite."""

import asyncio
from collections.abc import Callable
from typing import Self, TypeVar, cast

import aiosqlite

from bot.store.database.connection import Db, Location
from bot.store.opening import connect

T = TypeVar("T")


class Worker(aiosqlite.Connection):
    """Runs whole transactions, not single statements: cancelling an await leaves none half done."""

    def __init__(self, location: Location, on_upgrade: Callable[[int], None]) -> None:
        super().__init__(lambda: connect(location, on_upgrade), iter_chunk_size=64)

    async def __aenter__(self) -> Self:
        try:
            await self
        except BaseException:
            # aiosqlite does not wait for its thread, which fails loudly if the loop closes first.
            await asyncio.to_thread(self._thread.join)
            raise
        return self

    async def run(self, work: Callable[[Db], T]) -> T:
        return cast(T, await self._execute(work, self._conn))  # type: ignore[no-untyped-call]
