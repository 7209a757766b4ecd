"""What one transaction adds to a chain and takes from it, and how that reaches the counts."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from bot.store import pages
from bot.store.connection import Db
from bot.store.rows import (
    SPELLING_BITS,
    TOKEN,
    Packer,
    Rows,
    Stream,
    fingerprints,
    joined,
    transitions,
)
from bot.store.vocabulary import Vocabulary
from bot.text.numbering import Numbering

# Counting is much cheaper in bulk. These bound the memory that waiting for it takes.
_MOST_BYTES = 56_000_000
_MOST_TOKENS = 400_000
_SLICE = 500_000


class Tally:
    def __init__(self, db: Db, chain_id: int, numbering: Numbering) -> None:
        self._db = db
        self._chain = chain_id
        self._streams = {1: bytearray(), -1: bytearray()}
        self._messages = 0
        self.vocabulary = Vocabulary(db, chain_id, numbering)

    def note(self, records: Sequence[bytes | bytearray], sign: int) -> None:
        """Count the packed tokens of some messages in (sign 1) or out (sign -1)."""
        self._streams[sign] += b"".join(records)
        self._messages += sign * (len(records) - records.count(b""))

    def fullness(self) -> float:
        waiting = sum(map(len, self._streams.values()))
        return max(waiting / _MOST_BYTES, len(self.vocabulary) / _MOST_TOKENS)

    def save(self, packer: Packer) -> None:
        streams = {sign: np.frombuffer(data, TOKEN) for sign, data in self._streams.items() if data}
        if not streams:
            return
        used, changes = _uses(streams)
        hashes, words = self.vocabulary.save(used[1:], changes[1:])
        for sign, stream in streams.items():
            for rows in _rows(stream, hashes):
                pages.change(self._db, self._chain, rows, sign, packer)
        self._db.execute(
            """UPDATE chains SET messages = messages + ?, words = words + ?, lines = lines + ?,
               transitions = transitions + ? WHERE id = ?""",
            (self._messages, words, int(changes[0]), int(changes.sum()), self._chain),
        )


def _slices(stream: Stream) -> Iterator[Stream]:
    """The stream in parts that end at the end of a line."""
    while len(stream) > _SLICE:
        stop = _SLICE + int(stream[_SLICE - 1 :][:_SLICE].argmin())
        yield stream[:stop]
        stream = stream[stop:]
    if len(stream):
        yield stream


def _uses(streams: dict[int, Stream]) -> tuple[Stream, NDArray[np.int64]]:
    """The token ids in the streams, zero first, and the net change in the use of each."""
    parts = [
        (sign, ids, counts.astype(np.int32))
        for sign, stream in streams.items()
        for ids, counts in (np.unique(part, return_counts=True) for part in _slices(stream))
    ]
    used = np.unique(np.concatenate([ids for _, ids, _ in parts]))
    changes = np.zeros(len(used), np.int64)
    for sign, ids, counts in parts:
        changes[used.searchsorted(ids)] += sign * counts
    return used, changes


def _counted(stream: Stream, hashes: NDArray[np.uint32]) -> Iterator[Rows]:
    yield from transitions(stream)
    yield from fingerprints((hashes[part >> SPELLING_BITS], part == 0) for part in _slices(stream))


def _rows(stream: Stream, hashes: NDArray[np.uint32]) -> Iterator[Rows]:
    parts = _counted(stream, hashes)
    if len(stream) < _SLICE // 2:
        yield joined(parts)
        return
    # Sorting needs no GIL, so a second core can count the next part while this one is written.
    with ThreadPoolExecutor(1) as counter:
        coming = counter.submit(next, parts, None)
        while (rows := coming.result()) is not None:
            coming = counter.submit(next, parts, None)
            yield rows
