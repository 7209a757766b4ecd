"""Finding the messages that hold some words, and the lines that share a run with a given one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from bot.text.patterns import SPACELESS, compiled
from bot.text.scripts import normalize
from bot.volumes import search
from bot.volumes.vocabulary import Mask, Numbers
from bot.volumes.volume import Volume

_LONG_NUMBER = 5  # digits. So many are found inside a longer number, however either is grouped
_OTHER = -1  # in the place of a term's number


@dataclass(frozen=True)
class Phrase:
    """Words to look for, in any case and whatever marks stand between or around them.

    It is a row of terms, of which a token may hold several: words, numbers, mentions and emoji.
    So "smith" is found in "j.smith's", and "ass" is not found in "class".
    """

    terms: Sequence[str]
    by_digit: bool

    @staticmethod
    def of(text: str) -> "Phrase":
        text = normalize("NFC", text).casefold()
        terms = _terms(text, by_digit=True)
        if sum(map(str.isdecimal, terms)) >= _LONG_NUMBER:
            return Phrase(terms, True)
        return Phrase(_terms(text, by_digit=False), False)


def _terms(text: str, by_digit: bool) -> list[str]:
    """The id in a mention is one term, and that of a custom emoji is none."""
    number = r"\d" if by_digit else r"\d+"
    term = compiled(
        rf"""(?x) <a?(?=:\w+:\d+>) | :\d+> | <(?:@[!&]?|\#)(\d+>)
        | ( {number} | {SPACELESS} | \p{{So}} | (?:(?!{SPACELESS})\p{{L}}\p{{M}}*)+ )"""
    )
    return [mention or other for mention, other in term.findall(text) if mention or other]


def holding(volume: Volume, phrase: Phrase) -> Mask:
    """The messages that hold a phrase."""
    found = np.zeros(len(volume.headers), np.bool_)
    keys = []
    for term in set(phrase.terms):
        keys.append(_keys_with(volume, term))
        if not len(keys[-1]):
            return found
    numbers = {term: number for number, term in enumerate(phrase.terms)}
    marks = np.flatnonzero(volume.vocabulary.word_hashes == 0)
    spelled = {
        key: [
            numbers.get(term, _OTHER)
            for term in _terms(volume.vocabulary.keys[key], phrase.by_digit)
        ]
        for key in np.unique(np.concatenate([marks, *keys])).tolist()
    }
    terms, positions = _as_terms(volume, spelled)
    size = len(phrase.terms)
    starts = np.arange(len(terms) - size + 1)
    for offset, term in enumerate(phrase.terms):
        starts = starts[terms[starts + offset] == numbers[term]]
    first, last = (messages_at(volume, positions[starts + offset]) for offset in (0, size - 1))
    found[first[first == last]] = True
    return found


def _keys_with(volume: Volume, term: str) -> Numbers:
    """Those that have a term, and some more."""
    wanted = re.escape(term.encode(errors="replace"))
    if term.isascii() and term.isalpha():  # else "a" would bring most of the vocabulary
        wanted += rb"(?![a-z])(?<![a-z]%b)" % wanted
    offsets = [each.start() for each in re.finditer(wanted, volume.vocabulary.key_bytes.data)]
    return volume.vocabulary.keys.starts.searchsorted(offsets, "right") - 1


def _as_terms(volume: Volume, spelled: dict[int, list[int]]) -> tuple[Numbers, Numbers]:
    """The text with each key spelled out as terms, and each term's position in the text."""
    keys, text = list(spelled), volume.text.keys
    table = np.array([_OTHER, *chain.from_iterable(spelled.values())], np.int16)
    sizes = np.ones(len(volume.vocabulary.keys), np.int32)
    sizes[keys] = list(map(len, spelled.values()))
    ends = np.ones_like(sizes)  # in the table
    ends[keys] += np.cumsum(sizes[keys])

    # Of a stretch of other words, the first is enough to part its neighbours.
    is_spelled = (ends > 1) | (sizes == 0)
    kept = is_spelled[text]
    kept[1:] |= kept[:-1].copy()
    positions = np.flatnonzero(kept)
    counts = sizes[text[positions]]
    shifts = np.repeat(ends[text[positions]] - np.cumsum(counts), counts)
    return table[shifts + np.arange(len(shifts))], np.repeat(positions, counts)


def messages_at(volume: Volume, positions: Numbers) -> Numbers:
    return volume.headers.message_of(volume.text.lines_at(positions))


class Run(NamedTuple):
    """A stretch of a line's keys, and where it stands in each of some volumes."""

    start: int
    stop: int
    positions: list[Numbers]  # of one of its tokens


def runs(volumes: Sequence[Volume], keys: Sequence[str]) -> Iterator[Run]:
    """The fewest runs that cover what is known of a line, each as long as it can be.

    Of the learned lines that have a run, those count that also start or end where this one does.
    """
    line = ["", *keys, ""]
    at = 1
    while at <= len(keys):
        # A pair has far fewer places than its first key, and is nearly always known.
        for size in (2, 1):
            found = [search.positions(volume, line[at : at + size]) for volume in volumes]
            if any(map(len, found)):
                found, ahead = _extended(volumes, found, line[at + size :], size, 1)
                found, behind = _extended(volumes, found, line[at - 1 :: -1], -1, -1)
                yield Run(max(0, at - behind - 1), min(len(keys), at + size + ahead - 1), found)
                at += size + ahead - 1
                break
        at += 1


def _extended(
    volumes: Sequence[Volume], found: list[Numbers], keys: Sequence[str], offset: int, step: int
) -> tuple[list[Numbers], int]:
    """The positions that go on with the most of these keys, and with how many."""
    for matched, key in enumerate(keys):
        further = [
            each[volume.text.keys[each + offset + step * matched] == volume.number(key)]
            if len(each)
            else each
            for volume, each in zip(volumes, found, strict=True)
        ]
        if not any(map(len, further)):
            return found, matched
        found = further
    return found, len(keys)
