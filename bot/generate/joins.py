"""A new line from learned ones: it follows one, and passes into another where they share words."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.chain import Chain, Crossings
from bot.generate import tuning
from bot.generate.lines import words_in
from bot.model import Line
from bot.text.render import repairs

_ONE_JOIN = tuning.RUN_WORDS / tuning.RUN_SHARE  # the longest line that needs no second


class Draft(NamedTuple):
    """A line in the order in which it grows. A run is the part that one learned line has too."""

    line: Line
    run_start: int = 0  # of the last run
    longest_run: int = 0  # in words, among the runs before the last
    smoothness: float = float("inf")  # of its worst join, in shared tokens
    worth: float = float("inf")  # that of its worst join, by which songs and stories choose


def longest_allowed_run(words: int) -> int:
    if words <= tuning.FREE_RUN_WORDS:
        return words
    return min(tuning.RUN_WORDS, int(tuning.RUN_SHARE * words))


def features(found: Crossings) -> list[NDArray[Any]]:
    """What makes a join smooth, in the order of WEIGHTS."""
    shared = found.shared
    return [
        shared > 1,
        shared > 2,
        np.log(found.alike),
        found.same_start,
        found.same_end,
        found.rest / (found.at + found.rest) - 0.5,
    ]


WEIGHTS = np.array(
    [
        tuning.SECOND_SHARED_TOKEN,
        tuning.THIRD_SHARED_TOKEN,
        tuning.USUAL_TURN,
        tuning.SAME_START,
        tuning.SAME_END,
        tuning.EARLY_JOIN,
    ]
)


@dataclass(frozen=True)
class Joiner:
    chain: Chain  # whose lines it passes into
    rng: Random
    manner: tuning.Manner
    backward: bool = False  # it replaces the start of a line, and not the end

    def drafts(self, line: Line, kept: int, wanted: int) -> Iterator[Draft]:
        """New lines of about `wanted` tokens, the best first, in reading order.

        Each keeps the first `kept` tokens of `line`, or backward the last.
        """
        order = -1 if self.backward else 1
        for draft in self._finished(Draft(line[::order]), kept, wanted):
            yield draft._replace(line=draft.line[::order])

    def _finished(self, draft: Draft, kept: int, wanted: int) -> Iterator[Draft]:
        followed_up = False
        for at, joined in self._joins(draft, kept, wanted):
            allowed = longest_allowed_run(words_in(joined.line))
            if joined.longest_run > allowed:
                continue
            last_run = words_in(joined.line[joined.run_start :])
            if last_run <= allowed:
                yield joined
            elif last_run > tuning.RUN_WORDS and not followed_up:
                followed_up = True  # once, or the work would multiply with each further join
                yield from self._finished(joined, at + 1, wanted)

    def _joins(self, draft: Draft, kept: int, wanted: int) -> Iterator[tuple[int, Draft]]:
        line = draft.line
        if not (points := self._points(draft, kept, wanted)):
            return
        found = self.chain.crossings(line, points, self.backward, self.rng)
        worth = self._worth(found, wanted)
        worth += self.manner.whim * _GUMBEL[np.frombuffer(self.rng.randbytes(len(worth)), np.uint8)]
        put_off = []
        for row in np.argsort(-worth)[: tuning.JOINS_READ].tolist():
            if worth[row] == -np.inf:
                break
            at, other = found.at.item(row), found.other(row)
            turn = len(other) - found.rest.item(row)
            shared = _shared(line[:at], other[:turn])
            new = line[:at] + other[turn:]
            smoothness = min(shared, tuning.SMOOTHEST) - tuning.LENGTH_OFF * abs(
                len(new) / wanted - 1
            )
            joined = Draft(
                new,
                at - shared,
                max(draft.longest_run, words_in(line[draft.run_start : at])),
                min(draft.smoothness, smoothness),
                min(draft.worth, worth.item(row)),
            )
            if (needed := self._repairs(joined.line)) and needed > self._repairs(line):
                put_off.append(
                    (at, joined._replace(smoothness=joined.smoothness - tuning.OPEN_MARK))
                )
            else:
                yield at, joined
        yield from put_off

    def _points(self, draft: Draft, kept: int, wanted: int) -> list[int]:
        """Where the line may be left: before its run is too long, and not long before."""
        line = draft.line[:wanted]
        words = list(accumulate([token.is_word for token in line], initial=0))
        allowed = longest_allowed_run(words[-1])
        before = words[min(draft.run_start, len(line))]
        # The next run starts at least one word before the join. A long line is joined again.
        earliest = min(words[-1] - allowed + 1, before + tuning.RUN_WORDS // 2)
        points = [
            at
            for at in range(max(1, kept), max(len(line), kept + 1))
            if at <= len(line) and earliest <= words[at] <= before + allowed
        ]
        return points if len(points) <= tuning.POINTS else self.rng.sample(points, tuning.POINTS)

    def _worth(self, found: Crossings, wanted: int) -> NDArray[np.float64]:
        length = found.at + found.rest
        off = (length - wanted) / wanted
        worth: NDArray[np.float64] = WEIGHTS @ np.array(features(found))
        worth -= np.maximum(tuning.TOKEN_TOO_LONG * off, -tuning.TOKEN_TOO_SHORT * off)
        worth += tuning.KEPT_ENDING * found.same_end + tuning.SHARED_PAIR * (found.shared > 1)
        worth -= tuning.TOO_COMMON * np.maximum(0, -found.rarer)
        # One token that has ended a line is too little to tell that this one may end.
        unfit = (found.rest + found.shared < 2) | (length > 2 * tuning.MOST_TOKENS)
        if wanted <= _ONE_JOIN:
            too_long = np.maximum(found.at, found.rest + found.shared) - tuning.RUN_SHARE * length
            worth -= self.manner.near_copy * (too_long > 0)
            # Marks count here and not in the end, so this only spares reading the hopeless.
            unfit |= (too_long > 1) & (length > tuning.FREE_RUN_WORDS + 1)
        worth[unfit] = -np.inf
        return worth

    def _repairs(self, line: Line) -> int:
        return repairs([token.text for token in line[:: -1 if self.backward else 1]])


# Adding these to worths and taking the best draws each with a chance that grows with its worth.
_GUMBEL = -np.log(-np.log((np.arange(256) + 0.5) / 256)) - np.euler_gamma


def _shared(ours: Line, theirs: Line) -> int:
    """How many tokens the two end alike with."""
    pairs = zip(reversed(ours), reversed(theirs), strict=False)
    unlike = (count for count, (our, their) in enumerate(pairs) if our.key != their.key)
    return next(unlike, min(len(ours), len(theirs)))
