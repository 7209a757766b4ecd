"""Finding things in one volume, by scanning its text. That takes some tens of microseconds."""

from collections.abc import Mapping, Sequence

import numpy as np

from bot.volumes.counts import NO_ANSWER, Answers
from bot.volumes.vocabulary import UNKNOWN, Numbers
from bot.volumes.volume import Volume

_NOWHERE = np.zeros(0, np.intp)
_NEGLIGIBLE = 0.004  # as a share of the lines
_LONGEST_ANSWER = 100  # tokens; hundreds are read for one reply
_LACK_POWER = 0.75  # in a cosine it would be a half
_USUAL_WEIGHT = 5.0  # of a token that a line has and the prompt lacks: one in 150 has its key


def positions(volume: Volume, keys: Sequence[str]) -> Numbers:
    """Where the keys stand in a row."""
    numbers = list(map(volume.number, keys))
    if UNKNOWN in numbers:
        return _NOWHERE
    text = volume.text.keys
    rarest, *others = sorted(range(len(numbers)), key=lambda at: volume.uses(numbers[at]))
    starts = text[rarest : max(rarest, len(text) - len(numbers) + 1 + rarest)]
    found: Numbers = (starts == numbers[rarest]).nonzero()[0]
    for at in others:
        found = found[text[found + at] == numbers[at]]
    return found


def prevalence(volume: Volume, keys: Sequence[str]) -> int:
    """How many lines have the keys in a row. A negligible number may be overstated."""
    numbers = list(map(volume.number, keys))
    most = 0 if UNKNOWN in numbers else min(map(volume.uses, numbers))
    if most < _NEGLIGIBLE * volume.lines:
        return most
    lines = volume.text.lines_at(positions(volume, keys))
    return int(np.count_nonzero(np.diff(lines, prepend=-1)))


def exchanges(
    volume: Volume, weights: Mapping[str, float], least: float
) -> tuple[Numbers, Numbers]:
    """Of the answered lines that are alike enough: their likeness, and their answers' lines.

    The likeness is the cosine of the two sets of weighted keys, but a key that the line lacks
    counts for more than one that it adds, which is often just a name.
    """
    text = volume.text
    overlap, matches = np.zeros(volume.lines), np.zeros(volume.lines, np.int32)
    for key, weight in weights.items():
        lines = text.lines_at(positions(volume, [key]))
        overlap[lines] += weight**2
        np.add.at(matches, lines, np.int32(1))
    found = (overlap > 0).nonzero()[0]
    others = text.edges[found + 1] - text.edges[found] - 1 - matches[found]
    prompt = sum(weight**2 for weight in weights.values())
    covered = overlap[found] / prompt
    likeness = covered**_LACK_POWER * np.sqrt(
        overlap[found] / (overlap[found] + others * _USUAL_WEIGHT**2)
    )
    found, likeness = found[likeness >= least], likeness[likeness >= least]
    answers = volume.part(Answers).line[found] if len(found) else _NOWHERE
    is_short = text.edges[answers + 1] - text.edges[answers] <= _LONGEST_ANSWER
    usable = (answers != NO_ANSWER) & is_short
    return likeness[usable], answers[usable]
