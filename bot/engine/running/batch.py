"""One transaction of the bot's writer, in which no failure reaches beyond its own entry."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from bot.engine.learning.learn import hear
from bot.engine.running import steps
from bot.engine.running.glance import Glance, glance
from bot.errors import Unavailable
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


def write(db: Db, turns: Sequence[Turn], store_of: Callable[[Db, int], Store]) -> None:
    """Raises Unavailable if nothing was written, and all of it should be tried again."""
    with writing(db):
        for turn in turns:
            _take_turn(turn, store_of(db, turn.server))
    if any(turn.unlearned for turn in turns):
        try:
            files.empty_log(db)
        except Unavailable:  # the batch is safe, and the next wipe tries again
            return


def _take_turn(turn: Turn, store: Store) -> None:
    has_jobs = False
    for is_job, entries in groupby(turn.entries, lambda entry: isinstance(entry, Job)):
        run: list[Any] = list(entries)
        if not is_job:
            _hear(store, run)
            turn.unlearned |= store.unlearned
            continue
        has_jobs = True
        for job in run:
            store.unlearned = False
            _do(store, job)
            turn.unlearned |= store.unlearned
    turn.untidy = store.untidy
    if has_jobs:
        _do(store, looking := Job(glance))
        turn.glance = looking.result


def _do(store: Store, job: Job) -> None:
    job.result, job.error = None, None
    try:
        job.result = steps.write(store, job.work)
        job.unlearned = store.unlearned
    except Unavailable:
        raise
    except Exception as error:
        job.error = error
        if not job.done:
            log.exception("Dropped an event of server %d", store.server)


def _hear(store: Store, messages: Sequence[Message]) -> None:
    try:
        steps.write(store, lambda store: hear(store, messages))
    except Unavailable:
        raise
    except Exception:
        if len(messages) == 1:
            log.exception("Dropped a message of server %d", store.server)
        else:
            _hear(store, messages[: len(messages) // 2])
            _hear(store, messages[len(messages) // 2 :])
