"""Finding the lines of one volume that cross a given line, or that are of its kind."""

from collections.abc import Sequence
from random import Random

import numpy as np

from bot.volumes.counts import Rarities
from bot.volumes.vocabulary import UNKNOWN, Numbers
from bot.volumes.volume import Volume

_NOWHERE = np.zeros(0, np.intp)
_BEHIND = np.arange(5)  # a longer shared context makes a join no smoother
_AHEAD = np.arange(1, 7)  # enough to tell how rare the words of a line's end are
_MOST_AT_A_POINT = 60  # places that share one token, and as many that share more
_MOST_SIFTED = 2_500  # places of a token that are looked at to find the latter
_MANY_LINES = 10_000
_KEY_BITS = 20  # more than a volume's keys take
_LINES_COMPARED = 40
_OTHER_END = 1.0  # a line that ends differently is as unlike as one whose words are so much rarer


def crossings(
    volume: Volume, keys: Sequence[str], points: Sequence[int], backward: bool, rng: Random
) -> list[Numbers]:
    """The columns of Crossings, with the numbers of the other lines as the last."""
    text, step = volume.text.keys, -1 if backward else 1
    numbers = list(map(volume.number, keys))
    found = [_places(volume, [0, *numbers][at - 1 : at + 1], step, rng) for at in points]
    hits, ats = np.concatenate(found), np.repeat(points, list(map(len, found)))

    # The line between its edges, with room to look behind and ahead of any point.
    margin = len(_BEHIND)
    own = np.array([*[UNKNOWN] * (margin - 1), 0, *numbers, *[0] * len(_AHEAD)])
    behind = text.take(hits[:, None] - step * _BEHIND, mode="clip")
    same = behind == own[(ats + (margin - 1))[:, None] - _BEHIND]
    same[:, -1] = False
    shared = same.argmin(axis=1)
    ahead = text.take(hits[:, None] + step * _AHEAD, mode="clip")
    # With the edge in common too, the two lines would only make the other line again.
    differs = (ahead[:, 0] != own[ats + margin]) & (shared <= ats)

    turns = ats << _KEY_BITS | ahead[:, 0]
    rows = _one_of_each_way(differs.nonzero()[0], turns, ahead, shared)
    hits, ats, turns = hits[rows], ats[rows], turns[rows]
    lines = volume.text.lines_at(hits)
    start, end = (volume.text.edges[lines], volume.text.edges[lines + 1])[::step]
    rest = abs(end - hits) - 1

    rarities = volume.part(Rarities).of_key
    theirs = (rarities[ahead[rows]] * (rest[:, None] >= _AHEAD)).sum(axis=1)
    ours = np.convolve(_rarities(volume, own), np.ones(len(_AHEAD)), "valid")[ats + margin]
    return [
        ats,
        shared[rows],
        rest,
        turns.searchsorted(turns, "right") - turns.searchsorted(turns),
        text[start + step] == numbers[0],
        _end_alike(volume, text[end - step], numbers[-1]),
        theirs / _within_sight(rest) - ours / _within_sight(len(numbers) - ats),
        lines,
    ]


def _places(volume: Volume, pair: list[int], step: int, rng: Random) -> Numbers:
    """Some places of a key. If it is common, also some where it follows the key before."""
    before, last = pair
    # In a large volume, a key that was used once is not worth a scan: that is mostly the line.
    if last == UNKNOWN or (volume.uses(last) == 1 and volume.lines > _MANY_LINES):
        return _NOWHERE
    hits = _scan(volume, last, _MOST_AT_A_POINT, rng)
    if before <= 0 or volume.uses(last) <= _MOST_AT_A_POINT:
        return hits
    text = volume.text.keys
    if volume.uses(before) < volume.uses(last):
        closer = _scan(volume, before, _MOST_SIFTED, rng) + step
        closer = closer[text[closer] == last]
    else:
        closer = _scan(volume, last, _MOST_SIFTED, rng)
        closer = closer[text[closer - step] == before]
    stride = len(closer) // _MOST_AT_A_POINT + 1
    return np.concatenate([closer[rng.randrange(stride) :: stride], hits])


def _scan(volume: Volume, key: int, most: int, rng: Random) -> Numbers:
    """A key's places, within a stretch of the text that should hold no more than `most`."""
    text = volume.text.keys
    size = len(text) * most // max(most, volume.uses(key))
    start = rng.randrange(len(text) - size + 1)
    found: Numbers = (text[start : start + size] == key).nonzero()[0][: 2 * most] + start
    return found


def _one_of_each_way(rows: Numbers, turns: Numbers, ahead: Numbers, shared: Numbers) -> Numbers:
    """Of the rows that go on alike for three tokens, the one that shares most; sorted by turn."""
    later = (ahead[:, 1] * np.int64(31) + ahead[:, 2]) * (ahead[:, 0] != 0)
    ways = (turns << _KEY_BITS | later & (1 << _KEY_BITS) - 1)[rows]
    order = (ways * len(_BEHIND) - shared[rows]).argsort()
    ways = ways[order]
    is_first = np.ones(len(order), np.bool_)
    is_first[1:] = ways[1:] != ways[:-1]
    kept: Numbers = rows[order[is_first]]
    return kept


def _within_sight(tokens: Numbers) -> Numbers:
    return np.minimum(np.maximum(tokens, 1), len(_AHEAD))


def _rarities(volume: Volume, numbers: Numbers) -> Numbers:
    return np.where(
        numbers == UNKNOWN, np.log(volume.tokens), volume.part(Rarities).of_key[numbers]
    )


def _end_alike(volume: Volume, others: Numbers, own: int) -> Numbers:
    """One for the same token or for two words, a half for two other tokens, else zero."""
    hashes = volume.vocabulary.word_hashes
    are_words: Numbers = hashes[others] != 0
    return are_words if own == UNKNOWN or hashes[own] else (1.0 - are_words + (others == own)) / 2


def alike(volume: Volume, keys: Sequence[str], rng: Random) -> int:
    """Of some lines with as many tokens as this one of the volume's, the most like it."""
    text, own = volume.text, np.array(list(map(volume.number, keys)))
    as_long = (text.edges[1:] - text.edges[:-1] == len(keys) + 1).nonzero()[0]
    lines = as_long[np.frombuffer(rng.randbytes(4 * _LINES_COMPARED), np.uint32) % len(as_long)]
    theirs = text.keys[text.edges[lines, None] + np.arange(1, len(keys) + 1)]
    rarities = volume.part(Rarities).of_key
    unlikeness = abs(rarities[theirs].sum(axis=1) - rarities[own].sum()) / len(keys)
    unlikeness -= _OTHER_END * _end_alike(volume, theirs[:, -1], own[-1])
    unlikeness[(theirs == own).all(axis=1)] = np.inf
    return int(lines[unlikeness.argmin()])
