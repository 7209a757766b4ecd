"""Counting a large file's volumes on other cores, while this process reads and stores."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from itertools import chain, islice

from bot.engine.learning import importing
from bot.engine.learning.importing import Counted
from bot.model import Message, Style
from bot.text.numbering import Numbering

_WORKERS = 2  # more would only wait for this process, and each takes some 80 MB
_WORTH_STARTING = 3  # volumes; fewer are counted before a worker has started
_CHUNKS_KEPT = 150_000  # bounds a worker's memory


class Workers(ExitStack):
    """Processes that are started for the first large file, and ended on leaving."""

    _pool: ProcessPoolExecutor | None = None

    def count(self, batches: Iterable[list[Message]], style: Style, /) -> Iterator[Counted]:
        remaining = iter(batches)
        first = deque(islice(remaining, _WORTH_STARTING))
        in_order = chain((first.popleft() for _ in range(len(first))), remaining)
        if len(first) < _WORTH_STARTING or (os.cpu_count() or 1) < 2:
            yield from (_count(batch, style) for batch in in_order)
            return
        if not self._pool:
            # Not forked, since a copy of an open SQLite connection can break its locks.
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(_WORKERS, context, _end_with_parent)
            self.callback(self._pool.shutdown, cancel_futures=True)
        coming: deque[Future[Counted]] = deque()
        for batch in in_order:
            coming.append(self._pool.submit(_count, batch, style))
            if len(coming) > _WORKERS:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()


@cache
def _numbering() -> Numbering:
    return Numbering()


def _count(batch: list[Message], style: Style) -> Counted:
    if len(_numbering()) > _CHUNKS_KEPT:
        _numbering.cache_clear()
    return importing.count(batch, style, _numbering())


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too
    threading.Thread(target=wait, daemon=True).start()
