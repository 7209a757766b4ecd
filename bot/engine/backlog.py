"""The queue of what Discord has told the bot, written in batches that grow with the load."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import groupby

from bot.engine import chores, history
from bot.engine.learn import hear
from bot.errors import StoreError
from bot.model import Message
from bot.store import upkeep
from bot.store.connection import Db
from bot.store.ledger import Ledger, changing
from bot.store.worker import Worker

Change = Callable[[Ledger], object]
Entry = tuple[int, Message | Change]  # with its server

log = logging.getLogger(__name__)


class Backlog:
    MOST_MESSAGES = 100_000
    RETRY_SECONDS = 5.0
    _RETRIES_PER_REPORT = 60
    _BATCH = 50_000
    _FLOOD = 200  # entries that came during one write

    def __init__(self, writer: Worker) -> None:
        self._writer = writer
        self._entries: list[Entry] = []
        self._missed: dict[tuple[int, int], int] = {}
        self._written = 0
        self._last_of: dict[int, int] = {}  # each server's newest entry, counted from the start
        self._progress = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._waiters = 0
        self._closing = asyncio.Event()

    def __len__(self) -> int:
        return len(self._entries)

    def add_message(self, server: int, message: Message) -> None:
        if len(self._entries) < self.MOST_MESSAGES or message.edited:
            self.add(server, message)
        else:  # Discord still has it, so it is fetched later
            self._missed.setdefault((server, message.home), message.id)

    def add(self, server: int, entry: Message | Change) -> None:
        self._entries.append((server, entry))
        self._last_of[server] = self._written + len(self._entries)
        self.wake()

    def wake(self) -> None:
        """Write what is queued and do the chores. The task ends when nothing is left."""
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())

    async def written(self, server: int, patience: float) -> bool:
        """Wait until what the server has queued so far is stored; False if that takes too long."""
        mark = self._last_of.get(server, 0)
        if self._written < mark:
            self._waiters += 1
            try:
                async with asyncio.timeout(patience):
                    while self._written < mark:
                        await self._progress.wait()
            except TimeoutError:
                pass
            finally:
                self._waiters -= 1
        return self._written >= mark

    async def close(self) -> None:
        """Write what is queued. Chores wait for the next start."""
        self._closing.set()
        self.wake()
        assert self._task
        await self._task

    async def _drain(self) -> None:
        failures = 0
        while True:
            try:
                if self._entries:
                    await self._gather()
                    await self._write_batch()
                more_chores = not self._closing.is_set() and await self._writer.run(_do_chores)
            except StoreError as error:
                if self._closing.is_set():
                    raise StoreError(
                        f"{len(self)} events were not stored; new messages among them are fetched "
                        f"at the next start. {error}"
                    ) from error
                if not failures % self._RETRIES_PER_REPORT:
                    log.error("%s Trying again; %d events are waiting.", error, len(self))
                failures += 1
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._closing.wait(), self.RETRY_SECONDS)
                continue
            if failures:
                log.info("The database can be written again.")
                failures = 0
            if not (self._entries or more_chores):
                return

    async def _gather(self) -> None:
        """Let a batch grow while a flood lasts and nobody waits: each server has a fixed cost."""
        size = self._FLOOD
        while size < len(self) < self._BATCH and not self._waiters:
            size = len(self)
            for _ in range(8):  # turns of the event loop, enough for a frame to become an entry
                await asyncio.sleep(0)

    async def _write_batch(self) -> None:
        missed = dict(self._missed)
        notes: list[Entry] = [
            (server, partial(history.note_missed, server=server, channel_id=home, message_id=first))
            for (server, home), first in missed.items()
        ]
        batch = self._entries[: self._BATCH]
        self._missed.clear()
        try:
            await self._writer.run(partial(_write, notes + batch))
        except StoreError:
            self._missed.update(missed)
            raise
        del self._entries[: len(batch)]
        self._written += len(batch)
        self._progress.set()
        self._progress = asyncio.Event()


def _do_chores(db: Db) -> bool:
    try:
        return chores.step_if_pending(db)
    except StoreError:
        raise
    except Exception:
        log.exception("Could not finish forgetting or moving messages")
        return False


def _write(batch: list[Entry], db: Db) -> None:
    try:
        chores.transact(db, partial(_apply, batch))
    except StoreError:
        raise
    except Exception:
        _write_what_works(batch, db)
    if not all(isinstance(entry, Message) and not entry.edited for _, entry in batch):
        upkeep.empty_log_if_free(db)


def _write_what_works(batch: list[Entry], db: Db) -> None:
    """An event or a chore that trips a bug must not hold up, or take along, the other events."""
    try:
        with changing(db) as ledger:
            _apply(batch, ledger)
    except StoreError:
        raise
    except Exception:
        if len(batch) == 1:
            log.exception("Dropped an event of server %d", batch[0][0])
        else:
            _write_what_works(batch[: len(batch) // 2], db)
            _write_what_works(batch[len(batch) // 2 :], db)


def _apply(batch: list[Entry], ledger: Ledger) -> None:
    by_server = defaultdict(list)
    for server, entry in batch:
        by_server[server].append(entry)
    for server, entries in by_server.items():
        for _, alike in groupby(entries, type):
            messages = []
            for entry in alike:
                if isinstance(entry, Message):
                    messages.append(entry)
                else:
                    entry(ledger)
            if messages:
                hear(ledger, server, messages)
