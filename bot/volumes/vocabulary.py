"""The tokens of one volume. A key's number is its place in alphabetical order; zero is the edge."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.model import Token

Numbers = NDArray[Any]  # integers, as narrow as their values allow
Mask = NDArray[np.bool_]

UNKNOWN = -1  # in the place of a key's number
_LAST_CHARACTER = "\U0010ffff"
_FACTORS = np.frombuffer(Random(0).randbytes(8 * 512), np.uint64)  # no key has more bytes
_LETTERS_OFF = 2  # by which a mistyped word may be longer or shorter


def narrowed(numbers: Numbers) -> Numbers:
    """Never as unsigned 64-bit numbers, which numpy would mix with signed ones as floats."""
    if len(numbers) and numbers.min() >= 0 and (largest := numbers.max()) < 1 << 32:
        return numbers.astype(np.min_scalar_type(largest), copy=False)
    return numbers


def packed(strings: Iterable[str]) -> Numbers:
    """UTF-8, with a line feed after each string."""
    return np.frombuffer("\n".join([*strings, ""]).encode(), np.uint8)


class Strings:
    """Packed strings as a list. It is ready at once, and a fifth of the size of a real one."""

    def __init__(self, data: Numbers) -> None:
        self._data = data.data
        self.starts = np.append(0, np.flatnonzero(data == ord("\n")) + 1).astype(np.int32)
        self._starts = self.starts.data  # which gives single numbers faster

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._data[self._starts[index] : self._starts[index + 1] - 1], "utf-8")

    def all(self) -> list[str]:
        return str(self._data, "utf-8").split("\n")[:-1]

    def hashes(self) -> Numbers:
        """Of each string: the sum of its bytes, each times a factor for its place."""
        starts = self.starts[:-1]
        places = np.arange(len(self._data)) - np.repeat(starts, np.diff(self.starts))
        terms = _FACTORS.take(places, mode="wrap") * np.frombuffer(self._data, np.uint8)
        hashes: Numbers = np.add.reduceat(terms, starts)
        return hashes


@dataclass(frozen=True)
class Vocabulary:
    key_bytes: Numbers
    spelling_bytes: Numbers  # key by key; a spelling that equals its key is left empty
    first_spellings: Numbers  # where each key's spellings start, and where the last ones end
    word_hashes: Numbers  # of each key; zero if it is no word

    @cached_property
    def keys(self) -> Strings:
        return Strings(self.key_bytes)

    @cached_property
    def spellings(self) -> Strings:
        return Strings(self.spelling_bytes)

    def number(self, key: str) -> int:
        keys = self.keys
        at = bisect_left(keys, key)
        return at if at < len(keys) and keys[at] == key else UNKNOWN

    def starting_with(self, start: str) -> range:
        return range(bisect_left(self.keys, start), bisect_left(self.keys, start + _LAST_CHARACTER))

    def holding(self, part: str) -> Numbers:
        found = re.finditer(re.escape(part.encode(errors="replace")), self.key_bytes.data)
        return np.unique(
            self.keys.starts.searchsorted([each.start() for each in found], "right") - 1
        )

    def resembling(self, key: str) -> Numbers:
        """The keys of nearly its length in bytes that have its first byte, or its last two."""
        wanted, starts, data = (
            b"\n" + key.encode(errors="replace"),
            self.keys.starts,
            self.key_bytes,
        )
        first, ends = starts[1:-1], starts[2:] - 1
        ends_alike = (data[ends - 2] == wanted[-2]) & (data[ends - 1] == wanted[-1])
        slack = _LETTERS_OFF * len(wanted) // len(key)
        is_near = abs(ends - first - len(wanted) + 1) <= slack
        return np.flatnonzero(is_near & ((data[first] == wanted[1]) | ends_alike)) + 1

    def token(self, number: int, spelling: int) -> Token:
        key = self.keys[number]
        text = self.spellings[self.first_spellings.item(number) + spelling]
        return Token(text or key, key, self.word_hashes.item(number) != 0)
