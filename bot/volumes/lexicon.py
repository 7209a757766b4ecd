"""Asking volumes about words: whether and how they are used, and what follows them.

A vocabulary may hold keys that its volume does not use. No function here gives one of those.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from bot.model import Token
from bot.volumes import search
from bot.volumes.counts import Transitions
from bot.volumes.vocabulary import UNKNOWN, Numbers
from bot.volumes.volume import Volume


def uses(volume: Volume, key: str) -> int:
    number = volume.number(key)
    return 0 if number == UNKNOWN else volume.uses(number)


def token(volumes: Sequence[Volume], key: str, spelling: str = "") -> Token | None:
    """A key in the given spelling if that is used, and else in its usual one."""
    usual = None
    for volume in volumes:
        if (number := volume.number(key)) == UNKNOWN:
            continue
        counts = volume.uses_by_spelling(number)
        for which in sorted(range(len(counts)), key=lambda which: -counts[which]):
            if counts[which]:
                found = volume.vocabulary.token(number, which)
                if not spelling or found.text == spelling:
                    return found
                usual = usual or found
    return usual


def followers(volumes: Sequence[Volume], keys: Sequence[str]) -> Counter[str]:
    """How often each key follows these. The empty key is the end of the line."""
    total: Counter[str] = Counter()
    for volume in volumes:
        if not all(uses(volume, key) for key in keys):
            continue
        if len(keys) == 1:
            numbers, counts = volume.part(Transitions).after(volume.number(keys[0]))
        else:
            following = volume.text.keys[search.positions(volume, keys) + len(keys)]
            numbers, counts = np.unique(following, return_counts=True)
        total.update(_named(volume, numbers, counts))
    return total


def starting_with(volumes: Sequence[Volume], start: str, limit: int) -> list[str]:
    """The most used keys with that start."""

    def numbers(volume: Volume) -> Numbers:
        span = volume.vocabulary.starting_with(start)
        return np.arange(max(1, span.start), span.stop)

    return _most_used(volumes, numbers, limit)


def holding(volumes: Sequence[Volume], part: str, limit: int) -> list[str]:
    return _most_used(volumes, lambda volume: volume.vocabulary.holding(part), limit)


def resembling(volumes: Sequence[Volume], key: str, limit: int) -> list[str]:
    """The most used keys of about the same length that start or end alike."""
    return _most_used(volumes, lambda volume: volume.vocabulary.resembling(key), limit)


def different_words(volumes: Sequence[Volume]) -> int:
    hashes = [np.zeros(0, np.uint64)]
    for volume in volumes:
        is_word = volume.vocabulary.word_hashes != 0
        is_used = volume.uses_of_each(np.arange(len(is_word))) > 0
        hashes.append(volume.vocabulary.keys.hashes()[is_word & is_used])
    ordered = np.sort(np.concatenate(hashes))
    return len(ordered) - int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def _most_used(
    volumes: Sequence[Volume], choose: Callable[[Volume], Numbers], limit: int
) -> list[str]:
    total: Counter[str] = Counter()
    for volume in volumes:
        numbers = choose(volume)
        counts = volume.uses_of_each(numbers).astype(np.int64)
        best = np.argsort(-counts, kind="stable")[: min(limit, np.count_nonzero(counts))]
        total.update(_named(volume, numbers[best], counts[best]))
    return [key for key, _ in total.most_common(limit)]


def _named(volume: Volume, numbers: Numbers, counts: Numbers) -> dict[str, int]:
    keys = map(volume.vocabulary.keys.__getitem__, numbers.tolist())
    return dict(zip(keys, counts.tolist(), strict=True))
