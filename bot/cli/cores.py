"""Counting a large file's volumes on other cores, while this process reads and stores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import msgspec

from bot.engine.learning import importing
from bot.engine.learning.importing import Counted, Counting
from bot.model import Message, Style
from bot.text.numbering import Numbering

_WORKERS = 2  # more would only wait for this process, and each takes some 80 MB
_WORTH_STARTING = 3_000_000  # bytes in a file, which make more than one volume
_EVERY_PATTERN = "[a](https://b) ```c``` d/e@f.g ||h|| :) é! 🙂 +1 (234) 567-8901"
_CHUNKS_KEPT = 150_000  # bounds a worker's memory


@contextmanager
def counting_for(files: Sequence[Path]) -> Iterator[Counting]:
    """Enter this before the database is opened: a fork would copy the connection."""
    is_large = any(path.is_file() and path.stat().st_size > _WORTH_STARTING for path in files)
    if not is_large or (os.cpu_count() or 1) < 2:
        yield lambda batches, style: (_count(batch, style) for batch in batches)
        return
    # Forking saves a third of a second, but is safe only on Linux.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(_WORKERS, context, _prepare_worker)
    try:
        pool.submit(int)  # they start with their first task
        yield partial(_count_in, pool)
    finally:
        pool.shutdown(cancel_futures=True)


def _count_in(
    pool: ProcessPoolExecutor, batches: Iterable[list[Message]], style: Style, /
) -> Iterator[Counted]:
    coming: deque[Callable[[], Counted]] = deque()
    for batch in batches:
        try:
            packed = msgspec.msgpack.encode(batch)  # seven times as fast as pickle
            coming.append(pool.submit(_count_packed, packed, style).result)
        except UnicodeEncodeError:  # half a character, which cleaning removes
            coming.append(partial(_count, batch, style))
        if len(coming) > 2 * _WORKERS - 1:
            yield coming.popleft()()
    while coming:
        yield coming.popleft()()


@cache
def _numbering() -> Numbering:
    return Numbering()


def _count(batch: list[Message], style: Style) -> Counted:
    if len(_numbering()) > _CHUNKS_KEPT:
        _numbering.cache_clear()
    return importing.count(batch, style, _numbering())


def _count_packed(packed: bytes, style: Style) -> Counted:
    return _count(msgspec.msgpack.decode(packed, type=list[Message]), style)


def _prepare_worker() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.disable()  # counting makes no cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too
    threading.Thread(target=end_with_parent, daemon=True).start()
    _count([Message(0, _EVERY_PATTERN)], Style.CHAT)  # compiles them while the parent reads
