"""The format of the counts: arrays of 20-byte rows whose byte order is their sort order.

A transition row counts how often the tokens `a b c d` were followed by `e`:

    d (3 bytes)  c (3)  b (3)  a (3)  e (4)  count (4)

`a` to `d` are key numbers, so they ignore case; `e` is a token id, so it keeps its spelling.
Zero stands for the edge of the line. The nearest token comes first, so the rows for a context
of any length from one to four are neighbours.

A fingerprint row counts the learned lines that have the same words:

    FF FF FF  hash of the first six words (5 bytes)  hash of all the words (8)  count (4)
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import zstandard
from numpy.typing import NDArray

from bot.store.connection import damaged

Rows = NDArray[np.uint32]  # five big-endian columns
Stream = NDArray[np.uint32]  # token ids, with a zero after each line

ROW = np.dtype(">u4")
TOKEN = np.dtype("<u4")
NEXT, COUNT = 3, 4
KEY_BYTES, ROW_BYTES = 16, 20
CONTEXT = 4  # tokens
SPELLING_BITS = 8
FINGERPRINT = 0xFFFFFF
COPY_WORDS = 6  # a line of this many words or more is never repeated

NO_ROWS: Rows = np.empty((0, 5), ROW)
_ROWS_AT_ONCE = 200_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def transitions(stream: Stream) -> Iterator[Rows]:
    """Count a stream's transitions, in sorted parts small enough to bound the memory."""
    if len(stream) <= _ROWS_AT_ONCE:
        yield _transitions_after(stream, np.arange(len(stream)))
        return
    sample = np.sort(stream[::97] >> SPELLING_BITS)
    edges = sorted({0, *sample[:: _ROWS_AT_ONCE // 97].tolist(), FINGERPRINT})
    for low, high in pairwise(edges):
        first, width = np.uint32(low << SPELLING_BITS), (high - low) << SPELLING_BITS
        places = [
            np.flatnonzero(stream[start : start + _ROWS_AT_ONCE] - first < width) + start
            for start in range(0, len(stream), _ROWS_AT_ONCE)
        ]
        found = np.concatenate(places)
        del places
        # One very common word can fill several parts.
        for part in np.array_split(found, 1 + 2 * len(found) // (3 * _ROWS_AT_ONCE)):
            yield _transitions_after(stream, part)


def _transitions_after(stream: Stream, places: NDArray[np.intp]) -> Rows:
    # The stream is read as a ring: its last zero is also the edge before its first line.
    def key_at(offset: int) -> NDArray[np.uint64]:
        return (stream.take(places + offset, mode="wrap") >> SPELLING_BITS).astype(np.uint64)

    d = key_at(0)
    c = key_at(-1) * (d != 0)
    b = key_at(-2) * (c != 0)
    a = key_at(-3) * (b != 0)
    e = stream.take(places + 1, mode="wrap")
    return _counted(d << 40 | c << 16 | b >> 8, b << 56 | a << 32 | e)


def fingerprints(parts: Iterable[tuple[NDArray[np.uint32], NDArray[np.bool_]]]) -> Iterator[Rows]:
    """Count long lines, given each token's hash (zero for all but words) and where lines end."""
    keys = np.concatenate([_fingerprint_keys(*part) for part in parts], axis=1)
    shares = 1 + keys.shape[1] // _ROWS_AT_ONCE
    share_of = (keys[0] >> 32 & 0xFF) * shares >> 8
    for share in range(shares):
        yield _counted(*keys[:, share_of == share])


def _fingerprint_keys(
    hashes: NDArray[np.uint32], line_ends: NDArray[np.bool_]
) -> NDArray[np.uint64]:
    is_word = hashes != 0
    ends = np.cumsum(is_word)[line_ends]
    lengths = np.diff(ends, prepend=0)
    starts = ends - lengths
    words = hashes[is_word].astype(np.uint64)
    places = np.arange(len(words)) - np.repeat(starts, lengths)
    mixed = (words << 32 | places.astype(np.uint64)) * _MIXER
    mixed = (mixed ^ mixed >> 29) * _MIXER
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(mixed ^ mixed >> 32)])
    starts, ends = starts[lengths >= COPY_WORDS], ends[lengths >= COPY_WORDS]
    opening = sums[starts + COPY_WORDS] - sums[starts]
    return np.stack(
        [opening >> 24 | np.uint64(FINGERPRINT << 40), (sums[ends] - sums[starts]) >> 32]
    )


def _counted(high: NDArray[np.uint64], low: NDArray[np.uint64]) -> Rows:
    """One row for each distinct 128-bit key, in order."""
    if not len(high):
        return NO_ROWS
    # Three quicksorts of plain numbers take half the time of one lexsort.
    by_low = np.argsort(low)
    high = high[by_low]
    by_high = np.argsort(high)
    high = high[by_high]
    group = np.cumsum(np.diff(high, prepend=high[:1]) != 0)
    low = low[by_low[np.sort(group << 32 | by_high) & 0xFFFFFFFF]]
    firsts = np.flatnonzero(
        np.concatenate([[True], (high[1:] != high[:-1]) | (low[1:] != low[:-1])])
    )
    rows = np.empty((len(firsts), 5), ROW)
    keys = rows[:, :COUNT].view(">u8")
    keys[:, 0], keys[:, 1] = high[firsts], low[firsts]
    rows[:, COUNT] = np.diff(firsts, append=len(high))
    return rows


def joined(parts: Iterable[Rows]) -> Rows:
    return np.concatenate([NO_ROWS, *parts], dtype=ROW)


def searchable(rows: Rows) -> NDArray[np.bytes_]:
    return rows.view(f"S{ROW_BYTES}")[:, 0]


def key_of(rows: Rows, index: int) -> bytes:
    return bytes(rows[index, :COUNT])


def ceiling(prefix: bytes) -> bytes:
    """Sorts after every row that starts with `prefix`, and before all later ones."""
    return prefix.ljust(ROW_BYTES, b"\xff")


class Packer:
    """Compresses pages, column by column since a column's bytes are alike. One per thread."""

    def __init__(self) -> None:
        self._compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress
        self._decompress = zstandard.ZstdDecompressor().decompress

    def pack(self, rows: Rows) -> bytes:
        return self._compress(rows.view(np.uint8).T.tobytes())

    def unpack(self, data: bytes) -> Rows:
        try:
            columns = np.frombuffer(self._decompress(data), np.uint8)
        except zstandard.ZstdError as error:
            raise damaged() from error
        return columns.reshape(ROW_BYTES, -1).T.copy().view(ROW)
