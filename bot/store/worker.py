"""A connection on a thread of its own, so that the bot's event loop never waits for SQLite."""

from collections.abc import Callable
from typing import TypeVar, cast

import aiosqlite

from bot.store.connection import Db, Location, connect

T = TypeVar("T")


class Worker(aiosqlite.Connection):
    """Runs whole transactions, not single statements: cancelling an await leaves none half done."""

    def __init__(self, location: Location, patience: float) -> None:
        super().__init__(lambda: connect(location, patience=patience), iter_chunk_size=64)

    async def run(self, work: Callable[[Db], T]) -> T:
        return cast(T, await self._execute(work, self._conn))  # type: ignore[no-untyped-call]
