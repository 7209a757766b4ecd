"""Use cases as the bot runs them: off the event loop, and in turn by server."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from bot.engine.running import steps
from bot.engine.running.backlog import Backlog
from bot.engine.running.batch import Job, Turn
from bot.engine.running.glance import Glance, glance, servers_to_glance_at
from bot.engine.usecase import Caller, Mode, P, T, UseCase
from bot.errors import BabbleError, StoreError, Unavailable
from bot.store.database import files
from bot.store.database.connection import DAMAGED, Db, Location, reading, set_patience
from bot.store.database.worker import Worker
from bot.store.learned import ledger
from bot.store.learned.memory import Memory
from bot.store.learned.stored import Damaged
from bot.store.scope import Store

log = logging.getLogger(__name__)

# In seconds
_LOCK_PATIENCE = 0.05  # the writer asks again and again, since SQLite's own pauses grow long
_MESSAGES_PATIENCE = 1.0  # that a read waits to see the server's latest messages
_URGENT_PATIENCE = 10.0  # and for a delete or a change of permissions, before it is refused
_WRITE_PATIENCE = 30.0
_LOG_TRIES, _LOG_PAUSE = 100, 0.1  # to outlast another server's export

_NO_SETTINGS = Glance()
_BUSY = "I cannot write to my database just now."


class Service:
    def __init__(self, location: Location, quota: float) -> None:
        self._writer, self._reader, self._long_reader = (
            Worker(location, _log_upgrade) for _ in range(3)
        )
        self._quota = quota
        self._memory = Memory()
        self._glances: dict[int, Glance] = {}
        self._damaged: set[int] = set()  # servers that have lost a write, which may be a delete
        self._turns: WeakValueDictionary[tuple[object, int], asyncio.Lock] = WeakValueDictionary()
        self._one_long_job = asyncio.Lock()
        self._exits = AsyncExitStack()
        self._is_open = False
        self.backlog = Backlog(self._writer, self._store, self._note_written)

    async def open(self) -> None:
        for worker in (self._writer, self._reader, self._long_reader):
            await self._exits.enter_async_context(worker)
        await self._writer.run(partial(set_patience, seconds=_LOCK_PATIENCE))
        self._glances = await self._reader.run(self._glance_at_all)
        self._is_open = True

    async def aclose(self) -> None:
        try:
            if self._is_open:
                await self._finish_writing()
        finally:
            await self._exits.aclose()

    async def _finish_writing(self) -> None:
        try:
            with suppress(StoreError, TimeoutError):  # the next start wipes what is left
                async with asyncio.timeout(_URGENT_PATIENCE):
                    await self.wipe_all(log_tries=1)
        finally:
            self._is_open = False
            await self.backlog.close()

    def settings(self, server: int) -> Glance:
        """As of the server's last write."""
        return self._glances.get(server, _NO_SETTINGS)

    async def call(
        self, use_case: UseCase[P, T], server: int, /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a use case after all that the server has queued."""

        def work(store: Store) -> T:
            return use_case(store, *args, **kwargs)

        if use_case.only_reads:
            is_long = use_case.mode is Mode.LONG_READ
            return await self._read(self._long_reader if is_long else self._reader, server, work)
        job = await self._write(server, Job(work, urgent=use_case.mode is Mode.ERASE))
        if job.unlearned or job.urgent:
            await self._wipe(server)
            await self._empty_log(_LOG_TRIES)
        result: T = job.result
        return result

    def post(
        self, use_case: UseCase[P, Any], server: int, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Queue an event from Discord. It is never turned away, and nothing is said ahead of it."""
        self.backlog.add_job(server, Job(lambda store: use_case(store, *args, **kwargs), True))

    @asynccontextmanager
    async def long_job(
        self, server: int
    ) -> AsyncIterator[Callable[[Callable[[Caller], Any]], Awaitable[Any]]]:
        """Gives a way to run a job of many calls on a thread. They take turns, to bound memory."""
        caller = _FromThread(self, asyncio.get_running_loop())
        async with self._turn(self._one_long_job, server), self._one_long_job:
            yield lambda job: asyncio.to_thread(job, caller)

    async def wipe_all(self, log_tries: int = _LOG_TRIES) -> None:
        """Remove what deletes and edits have taken out of use."""
        await self.backlog.drained(_URGENT_PATIENCE)
        for server in await self._reader.run(ledger.unwiped_servers):
            try:
                await self._wipe(server)
            except Unavailable:
                raise
            except StoreError as error:  # damage in one server must not keep the others' text
                log.error("Server %d could not be wiped. %s", server, error)
        self._memory.forget()  # the terminal may have forgotten something too
        await self._empty_log(log_tries)

    async def _read(self, reader: Worker, server: int, work: Callable[[Store], T]) -> T:
        # With one request of each server at the reader, they are served in turn.
        async with self._turn(reader, server):
            while await self.backlog.caught_up(server, _MESSAGES_PATIENCE, _URGENT_PATIENCE):
                if server in self._damaged:
                    raise StoreError(DAMAGED)
                try:
                    return await reader.run(lambda db: steps.read(self._store(db, server), work))
                except Damaged as damage:
                    await self._write(server, Job(partial(ledger.mend, damage=damage)))
        raise Unavailable(f"{_BUSY} Try again soon.")

    def _turn(self, resource: object, server: int) -> asyncio.Lock:
        return self._turns.setdefault((resource, server), asyncio.Lock())

    async def _write(self, server: int, job: Job) -> Job:
        if not self._is_open:
            raise BabbleError("I am shutting down. Try again when I am back.")
        job.done = asyncio.Event()
        self.backlog.add_job(server, job)
        try:
            await asyncio.wait_for(job.done.wait(), _WRITE_PATIENCE)
        except TimeoutError:
            if job.urgent:
                raise Unavailable(f"{_BUSY} I will do that as soon as I can.") from None
            while not (job.done.is_set() or self.backlog.withdraw(job)):
                await asyncio.sleep(_LOCK_PATIENCE / 5)
            if not job.done.is_set():
                raise Unavailable(f"{_BUSY} Nothing has changed; try again soon.") from None
        if job.error:
            raise job.error
        return job

    async def _wipe(self, server: int) -> None:
        while (await self._write(server, Job(ledger.wipe))).result:
            pass
        self._memory.forget(server)

    async def _empty_log(self, tries: int) -> None:
        for _ in range(tries):
            if await self._writer.run(files.empty_log):
                return
            await asyncio.sleep(_LOG_PAUSE)
        raise steps.log_is_held()

    def _store(self, db: Db, server: int) -> Store:
        return Store(db, server, self._memory, self._quota)

    def _note_written(self, turn: Turn) -> None:
        if turn.glance:
            self._glances[turn.server] = turn.glance
        if turn.damaged:
            self._damaged.add(turn.server)
        if turn.unlearned:
            self._memory.forget(turn.server)

    def _glance_at_all(self, db: Db) -> dict[int, Glance]:
        with reading(db):
            return {each: glance(self._store(db, each)) for each in servers_to_glance_at(db)}


class _FromThread:
    def __init__(self, service: Service, loop: asyncio.AbstractEventLoop) -> None:
        self._service, self._loop = service, loop

    def call(self, use_case: UseCase[P, T], server: int, /, *args: P.args, **kwargs: P.kwargs) -> T:
        calling = self._service.call(use_case, server, *args, **kwargs)
        return asyncio.run_coroutine_threadsafe(calling, self._loop).result()


def _log_upgrade(percent: int) -> None:
    log.info("Upgrading the database: %d%%", percent)
