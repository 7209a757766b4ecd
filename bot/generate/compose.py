"""One line: several walks, and the best of them that may be said."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from random import Random

from bot.generate.draft import Draft
from bot.generate.rank import flaw, roughness
from bot.generate.voice import Voice
from bot.generate.walk import PLAIN, Gait, Walker
from bot.model import Wildness
from bot.store.counts import EDGE, Token
from bot.text.blocklist import Blocklist
from bot.text.render import render

Seed = Sequence[Token]
Veto = Callable[[Seed], bool]

# Effort is counted in tokens walked, not in time, so that a seeded run can be repeated.
_EFFORT = {Wildness.TAME: 700, Wildness.NORMAL: 260}
_WILD_TRIES = 20


class Growth(Enum):
    FORWARD = auto()
    BACKWARD = auto()
    BOTH_WAYS = auto()


@dataclass(frozen=True)
class Line:
    tokens: Seed
    text: str


@dataclass(frozen=True)
class _Candidate:
    draft: Draft
    imbalance: float  # between two voices: zero if each has half the words, one if one has all
    guessed: int  # tokens at the start that were not drawn with their spelling

    @cached_property
    def flaw(self) -> float:
        return flaw(self.draft) + (self.imbalance > 0.6)


@dataclass(frozen=True)
class Composer:
    voices: Sequence[Voice]
    rng: Random
    blocklist: Blocklist
    wildness: Wildness = Wildness.NORMAL
    capital: bool = False
    most_characters: int = 1500
    originals: Voice | None = None  # whose lines must not be repeated, if more than the voices'

    @cached_property
    def heard(self) -> Voice:
        return Voice.of(self.voices)

    def line(
        self,
        seeds: Sequence[Seed] = ((),),
        growth: Growth = Growth.FORWARD,
        veto: Veto | None = None,
    ) -> Line | None:
        """A line that holds one of the seeds. None if the blocklist or the veto leave none."""
        rejected = []
        for candidate in self._best_first(seeds, growth):
            tokens = self.heard.respelled(candidate.draft.line, candidate.guessed)
            if line := self._sayable(tokens, veto):
                return line
            rejected.append(tokens)
        # So little is known that every walk retraces a whole message: say a part of one.
        for tokens in rejected[:3]:
            for part in _parts(tokens, seeds, growth):
                if line := self._sayable(part, veto):
                    return line
        return None

    def _best_first(self, seeds: Sequence[Seed], growth: Growth) -> Iterator[_Candidate]:
        if self.wildness is Wildness.WILD:
            walks = (self._candidate(seeds, growth, PLAIN) for _ in range(_WILD_TRIES))
            yield from (walk for walk in walks if walk.imbalance < 1)
            yield self._candidate(seeds, growth, PLAIN)
            return
        flawed: list[_Candidate] = []
        for shortest in (2, 2, 1):
            found = self._round(seeds, growth, shortest)
            yield from sorted((each for each in found if not each.flaw), key=self._cost)
            flawed += (each for each in found if each.flaw)
        yield from sorted(flawed, key=lambda each: (each.flaw, self._cost(each)))[:30]

    def _round(self, seeds: Sequence[Seed], growth: Growth, shortest: int) -> list[_Candidate]:
        found = []
        effort = _EFFORT[self.wildness]
        while effort > 0:
            patience = (
                self.rng.randint(4, 9) if self.wildness is Wildness.TAME else self.rng.randint(1, 4)
            )
            gait = Gait(shortest=shortest, stay=self.rng.randint(4, 8), patience=patience)
            found.append(self._candidate(seeds, growth, gait))
            effort -= len(found[-1].draft.tokens) + 2
        return found

    def _cost(self, candidate: _Candidate) -> float:
        short_joins = sum(size < 3 for size in candidate.draft.contexts[:-1])
        tameness = 0.3 * short_joins if self.wildness is Wildness.TAME else 0
        return roughness(candidate.draft) + candidate.imbalance + tameness

    def _candidate(self, seeds: Sequence[Seed], growth: Growth, gait: Gait) -> _Candidate:
        seed = self.rng.choice(seeds)
        voices = self.rng.sample(self.voices, len(self.voices))
        if seed:
            edge = seed[0 if growth is Growth.BACKWARD else -1]
            voices.sort(key=lambda voice: not voice.token(edge.key))
        walker = Walker(self.rng, self.blocklist, gait)
        if growth is Growth.FORWARD:
            draft, guessed = Draft(self.heard, seed), len(seed)
            # Go on as the seed does anywhere in a line, not only as it does at the start of one.
            said_first = walker.walk(draft, voices, loose=bool(seed) and self.rng.random() < 0.5)
        else:
            back = Draft(self.heard, reversed(seed), backward=True)
            if growth is Growth.BACKWARD:
                said_first = walker.walk(back, voices)
                draft = Draft(self.heard, [*back.line, EDGE])
            else:
                Walker(self.rng, self.blocklist, replace(gait, last_leg=False)).walk(
                    back, voices[:1]
                )
                draft = Draft(self.heard, back.line)
                said_first = walker.walk(draft, voices)
            draft.has_start, guessed = back.finished, len(back.line)
        imbalance = abs(2 * said_first / max(1, draft.words) - 1) if len(voices) > 1 else 0
        return _Candidate(draft, imbalance, guessed)

    def _sayable(self, tokens: Seed, veto: Veto | None) -> Line | None:
        if veto and veto(tokens):
            return None
        text = render([token.text for token in tokens], capital=self.capital)
        if not 0 < len(text) <= self.most_characters or self.blocklist.blocks(text):
            return None
        if any(
            counts.holds_line_within(tokens) for counts in (self.originals or self.heard).chains
        ):
            return None
        return Line(tokens, text)


def _parts(tokens: Seed, seeds: Sequence[Seed], growth: Growth) -> Iterator[Seed]:
    """Ever shorter parts of a line, cut from the end that is farther from the seed."""
    keys = [token.key for token in tokens]
    seed = next((seed for seed in seeds if seed and seed[0].key in keys), ())
    at = keys.index(seed[0].key) if seed else 0
    if growth is Growth.BACKWARD:
        at = len(tokens) - len(seed)
    for size in range(len(tokens) * 2 // 3, 0, -1):
        start = max(0, min(at, at + len(seed) - size))
        yield tokens[start : start + size]
