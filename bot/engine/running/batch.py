"""One transaction of the bot's writer, in which no failure reaches beyond its own entry."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

from bot.engine.learning.learn import hear
from bot.engine.running import steps
from bot.engine.running.glance import Glance, glance
from bot.errors import StoreError, Unavailable
from bot.model import Message
from bot.store.database import files
from bot.store.database.connection import Db, writing
from bot.store.scope import Store

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    """A write. The writer fills in the outcome, which holds once the batch is committed."""

    work: Callable[[Store], Any]
    urgent: bool = False  # it may take text out of use, so nothing is spoken before it is written
    done: asyncio.Event | None = None  # if anybody waits for it
    result: Any = None
    error: Exception | None = None
    unlearned: bool = False


Entry = Message | Job


@dataclass
class Turn:
    """One server's entries in a batch, and what they have left to be done."""

    server: int
    entries: Sequence[Entry]
    unlearned: bool = False
    untidy: bool = False
    glance: Glance | None = field(default=None, repr=False)  # if a job may have changed it
    damaged: set[int] = field(default_factory=set)  # the numbers of steps that met damage


class _StartOver(Exception):
    """Once a transaction has met a damaged page, SQLite commits none of it."""


def write(db: Db, turns: Sequence[Turn], store_of: Callable[[Db, int], Store]) -> None:
    """Raises Unavailable if nothing was written, and all of it should be tried again."""
    while True:
        with suppress(_StartOver), writing(db):
            for turn in turns:
                _take_turn(turn, store_of(db, turn.server))
            break
    if any(turn.unlearned for turn in turns):
        try:
            files.empty_log(db)
        except Unavailable:  # the batch is safe, and the next wipe tries again
            return


def _take_turn(turn: Turn, store: Store) -> None:
    looking = Job(glance)
    for number, step in enumerate(_steps(turn, looking)):
        if number in turn.damaged:
            continue
        store.unlearned = False
        try:
            step(store)
        except Unavailable:
            raise
        except StoreError as error:
            log.error("Dropped an event of server %d. %s", turn.server, error)
            turn.damaged.add(number)
            raise _StartOver from error
        turn.unlearned |= store.unlearned
    turn.untidy, turn.glance = store.untidy, looking.result


def _steps(turn: Turn, looking: Job) -> Iterator[Callable[[Store], None]]:
    for is_job, entries in groupby(turn.entries, lambda entry: isinstance(entry, Job)):
        run: list[Any] = list(entries)
        if is_job:
            yield from (partial(_do, job=job) for job in run)
        else:
            yield partial(_hear, messages=run)
    if any(isinstance(entry, Job) for entry in turn.entries):
        yield partial(_do, job=looking)


def _do(store: Store, job: Job) -> None:
    job.result, job.error = None, None
    try:
        job.result = steps.write(store, job.work)
        job.unlearned = store.unlearned
    except Exception as error:
        job.error = error
        if isinstance(error, StoreError):
            raise
        if not job.done:
            log.exception("Dropped an event of server %d", store.server)


def _hear(store: Store, messages: Sequence[Message]) -> None:
    try:
        steps.write(store, lambda store: hear(store, messages))
    except StoreError:
        raise
    except Exception:
        if len(messages) == 1:
            log.exception("Dropped a message of server %d", store.server)
        else:
            _hear(store, messages[: len(messages) // 2])
            _hear(store, messages[len(messages) // 2 :])
