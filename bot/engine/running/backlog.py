"""All the bot's writes: a queue for each server, and one writer that takes them in turn."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from bot.engine.learning import history
from bot.engine.running import batch
from bot.engine.running.batch import Entry, Job, Turn
from bot.errors import StoreError, Unavailable
from bot.model import Message
from bot.store.database.connection import Db, set_patience
from bot.store.database.worker import Worker
from bot.store.learned import ledger
from bot.store.scope import Store

log = logging.getLogger(__name__)

# A batch is kept to a fraction of a second, so that no server waits longer for its turn.
# Its cost is counted in messages.
_BATCH_COST = 20_000
_TURN_COST = 100  # of coming to a server at all
_JOB_COST = 100
_MOST_IN_A_TURN = 2_000

_QUICK_RETRIES = 40  # about two seconds, longer than the terminal ever holds the lock
_RETRY_SECONDS = 1.0
_RETRIES_PER_REPORT = 300
_LAST_PATIENCE = 30.0  # seconds that the last write waits for another program


@dataclass
class _Queue:
    """Entries are numbered from one, for as long as the queue has any."""

    entries: list[Entry] = field(default_factory=list)
    written: int = 0
    last_urgent: int = 0
    missed: set[int] = field(default_factory=set)  # channels with messages that found no room
    progress: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def last(self) -> int:
        return self.written + len(self.entries)

    async def reached(self, number: int, patience: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                while self.written < number:
                    await self.progress.wait()
        return self.written >= number


class Backlog:
    # Messages beyond these are fetched from Discord later. Nothing else is ever turned away.
    MOST_MESSAGES = 100_000
    MOST_OF_A_SERVER = 50_000

    def __init__(
        self,
        writer: Worker,
        store_of: Callable[[Db, int], Store],
        on_written: Callable[[Turn], None],
    ) -> None:
        self._writer, self._store_of, self._on_written = writer, store_of, on_written
        self._queues: OrderedDict[int, _Queue] = OrderedDict()  # the next in turn is first
        self._size = 0
        self._writing: set[Job] = set()
        self._untidy: dict[int, None] = {}  # servers, in order
        self._task: asyncio.Task[None] | None = None
        self._closing = asyncio.Event()

    def __len__(self) -> int:
        return self._size

    def add_message(self, server: int, message: Message) -> None:
        queue = self._queue(server)
        has_room = self._size < self.MOST_MESSAGES and len(queue.entries) < self.MOST_OF_A_SERVER
        if has_room or message.edited:
            self._add(server, message, urgent=bool(message.edited))
        elif message.home not in queue.missed:
            queue.missed.add(message.home)
            self.add_job(server, Job(partial(history.note_missed, message=message)))

    def add_job(self, server: int, job: Job) -> None:
        self._add(server, job, job.urgent)
        if job.done:
            self._queues.move_to_end(server, last=False)

    def withdraw(self, job: Job) -> bool:
        """Make a waiting job do nothing. False if it is being written just now."""
        if job not in self._writing:
            job.work = lambda store: None
        return job not in self._writing

    async def caught_up(self, server: int, patience: float, urgent_patience: float) -> bool:
        """Wait for what the server has queued so far. False if something urgent is left of it."""
        if not (queue := self._queues.get(server)):
            return True
        self._queues.move_to_end(server, last=False)
        last_urgent = queue.last_urgent
        await queue.reached(queue.last, patience)
        return await queue.reached(last_urgent, urgent_patience)

    async def drained(self, patience: float) -> None:
        """Wait for what all servers have queued so far."""
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                for queue, last in [(queue, queue.last) for queue in self._queues.values()]:
                    await queue.reached(last, patience)

    async def close(self) -> None:
        """Write what is queued. Tidying waits for the server's next message."""
        self._closing.set()
        await self._writer.run(partial(set_patience, seconds=_LAST_PATIENCE))
        self._wake()
        assert self._task
        await self._task

    def _queue(self, server: int) -> _Queue:
        if server not in self._queues:
            self._queues[server] = _Queue()
        return self._queues[server]

    def _add(self, server: int, entry: Entry, urgent: bool) -> None:
        queue = self._queue(server)
        queue.entries.append(entry)
        self._size += 1
        if urgent:
            queue.last_urgent = queue.last
            self._queues.move_to_end(server, last=False)
        self._wake()

    def _wake(self) -> None:
        """The task ends when nothing is left."""
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        failures = 0
        while turns := self._next_turns():
            try:
                await self._write(turns)
            except StoreError as error:
                failures += 1
                await self._outlast(error, failures)
                continue
            if failures > _QUICK_RETRIES:
                log.info("The database can be written again.")
            failures = 0

    def _next_turns(self) -> list[Turn]:
        if self._untidy and not self._closing.is_set():  # one step of tidying goes with a batch
            server = next(iter(self._untidy))
            del self._untidy[server]
            self._add(server, Job(ledger.tidy), urgent=False)
        turns, room = [], _BATCH_COST
        for server, queue in self._queues.items():
            entries, cost = [], _TURN_COST
            for entry in queue.entries[:_MOST_IN_A_TURN]:
                entries.append(entry)
                if (cost := cost + (_JOB_COST if isinstance(entry, Job) else 1)) >= _MOST_IN_A_TURN:
                    break
            turns.append(Turn(server, entries))
            if (room := room - cost) <= 0:
                break
        return turns

    async def _write(self, turns: list[Turn]) -> None:
        jobs = {entry for turn in turns for entry in turn.entries if isinstance(entry, Job)}
        self._writing = jobs
        try:
            await self._writer.run(partial(batch.write, turns=turns, store_of=self._store_of))
        finally:
            self._writing = set()
        for turn in turns:
            self._on_written(turn)
            self._take_off(turn)
        for job in jobs:
            if job.done:
                job.done.set()

    def _take_off(self, turn: Turn) -> None:
        queue = self._queues[turn.server]
        del queue.entries[: len(turn.entries)]
        queue.written += len(turn.entries)
        self._size -= len(turn.entries)
        queue.progress.set()
        queue.progress = asyncio.Event()
        queue.missed.clear()
        if not queue.entries:
            del self._queues[turn.server]
        elif queue.written >= queue.last_urgent:
            self._queues.move_to_end(turn.server)
        if turn.untidy:
            self._untidy[turn.server] = None

    async def _outlast(self, error: StoreError, failures: int) -> None:
        if self._closing.is_set() and failures > 1:
            raise StoreError(
                f"{len(self)} events were not stored; the next start finds them again. {error}"
            ) from error
        if failures <= _QUICK_RETRIES and isinstance(error, Unavailable):
            return
        if (failures - _QUICK_RETRIES) % _RETRIES_PER_REPORT == 1:
            log.error("%s Trying again; %d events are waiting.", error, len(self))
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closing.wait(), _RETRY_SECONDS)
