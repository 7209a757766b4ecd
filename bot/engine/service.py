"""The engine as the bot uses it: the same use cases, each run off the event loop."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Concatenate, ParamSpec, TypeVar

from bot.engine import chores
from bot.engine.backlog import Backlog
from bot.errors import StoreError, UnknownWord
from bot.store import channels, servers, upkeep
from bot.store.channels import Channel
from bot.store.connection import Db, Location, reading
from bot.store.ledger import Ledger
from bot.store.worker import Worker

P = ParamSpec("P")
T = TypeVar("T")

_PATIENCE = 30.0  # seconds that a write waits for another program, or for the backlog


class Service:
    def __init__(self, location: Location) -> None:
        self._writer, self._reader, self._long_reader = (
            Worker(location, _PATIENCE) for _ in range(3)
        )
        self._exits = AsyncExitStack()
        self.backlog = Backlog(self._writer)
        # Copies of the settings that are needed for every message.
        self.active: dict[int, Channel] = {}
        self.muted_until: dict[int, int] = {}

    async def open(self) -> None:
        for worker in (self._writer, self._reader, self._long_reader):
            await self._exits.enter_async_context(worker)
        self._exits.push_async_callback(self._writer.run, upkeep.scrub_if_free)
        self._exits.push_async_callback(self.backlog.close)
        await self._writer.run(self._copy_settings)
        self.backlog.wake()

    async def close(self) -> None:
        await self._exits.aclose()

    async def ask(
        self,
        server: int,
        use_case: Callable[Concatenate[Db, P], T],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """A quick read. It sees the server's latest messages, unless the writer is far behind."""
        work = _in_snapshot(lambda db: use_case(db, *args, **kwargs))
        current = await self.backlog.written(server, 0.1)
        try:
            return await self._reader.run(work)
        except UnknownWord:
            if current or not await self.backlog.written(server, 1.5):
                raise
        return await self._reader.run(work)

    async def read(
        self, use_case: Callable[Concatenate[Db, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """A read that may be long, and so must not stand in the way of the quick ones."""
        return await self._long_reader.run(_in_snapshot(lambda db: use_case(db, *args, **kwargs)))

    async def write(
        self,
        use_case: Callable[Concatenate[Ledger, int, P], T],
        server: int,
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """A transaction that comes after everything the server has queued."""

        def work(db: Db) -> T:
            result = chores.transact(db, use_case, server, *args, **kwargs)
            self._copy_settings(db)
            return result

        if not await self.backlog.written(server, _PATIENCE):
            raise StoreError("I cannot write to my database just now. Try again soon.")
        result = await self._writer.run(work)
        self.backlog.wake()
        return result

    async def rehearse(
        self,
        use_case: Callable[Concatenate[Ledger, int, P], T],
        server: int,
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """The result of a write, without the write."""
        return await self._writer.run(
            lambda db: chores.rehearse(db, use_case, server, *args, **kwargs)
        )

    def post(
        self,
        use_case: Callable[Concatenate[Ledger, int, P], object],
        server: int,
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """A write that nobody waits for. It is tried until it succeeds."""
        self.backlog.add(server, lambda ledger: use_case(ledger, server, *args, **kwargs))

    async def erase(
        self,
        use_case: Callable[Concatenate[Ledger, int, P], T],
        server: int,
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """A write that unlearns. When it returns, no trace is left in the file."""
        result = await self.write(use_case, server, *args, **kwargs)
        while await self._writer.run(chores.step_if_pending):
            pass
        await self.scrub()
        return result

    async def scrub(self) -> None:
        await self._writer.run(upkeep.scrub)

    def _copy_settings(self, db: Db) -> None:
        with reading(db):
            self.active = {channel.id: channel for channel in channels.active(db)}
            self.muted_until = servers.muted_until(db)


def _in_snapshot(work: Callable[[Db], T]) -> Callable[[Db], T]:
    def run(db: Db) -> T:
        with reading(db):
            return work(db)

    return run
