"""Growing drafts around a seed, in one voice or two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from random import Random

from bot.generate.draft import Draft
from bot.generate.rank import Taste, flaw
from bot.generate.voice import Tokens, Voice
from bot.generate.walk import PLAIN, Gait, Walker
from bot.store.counts import EDGE, Token
from bot.text.blocklist import Blocklist

_ENDINGS_TRIED = 3
_WORTH_MENDING = 7  # words
_EFFORT_A_DRAFT = 80  # in tokens walked and not in time, so that a seeded run can be repeated


class Growth(Enum):
    FORWARD = auto()
    BACKWARD = auto()
    BOTH_WAYS = auto()


@dataclass(frozen=True)
class Candidate:
    draft: Draft
    imbalance: float  # between two voices: zero if each has half the words, one if one has all
    guessed: range  # the tokens that were not drawn together with their spelling

    @cached_property
    def flaw(self) -> float:
        return flaw(self.draft) + (self.imbalance > 0.6) + (self.imbalance == 1)


@dataclass(frozen=True)
class _Opening:
    draft: Draft
    fixed: int  # tokens that every candidate keeps


@dataclass(frozen=True)
class Search:
    heard: Voice
    voices: Sequence[Voice]
    seeds: Sequence[Tokens]
    growth: Growth
    rng: Random
    blocklist: Blocklist

    def plain(self) -> Candidate:
        """One walk of the one-word chain."""
        seed = self.rng.choice(self.seeds)
        voices = self._in_order(seed)
        return self._finish(self._start(seed, voices[0], PLAIN), voices, PLAIN)

    def candidates(self, taste: Taste, shortest: int) -> list[Candidate]:
        """Walks that turn at no fewer than `shortest` tokens of context, until enough are good."""
        found: dict[tuple[Token, ...], Candidate] = {}
        wanted, effort = taste.drafts, taste.drafts * _EFFORT_A_DRAFT
        while wanted > 0 and effort > 0:
            seed = self.rng.choice(self.seeds)
            voices = self._in_order(seed)
            opening, kept = self._start(seed, voices[0], self._gait(taste, shortest)), 0
            for _ in range(_ENDINGS_TRIED):
                candidate = self._finish(opening, voices, self._gait(taste, shortest))
                walked = opening.draft
                effort -= len(walked.tokens) - kept + 2
                if found.setdefault(tuple(walked.tokens), candidate) is not candidate:
                    effort -= _EFFORT_A_DRAFT // 4  # a repeat: there is little to find
                    break
                wanted -= not candidate.flaw
                if not candidate.flaw or walked.words < _WORTH_MENDING or len(voices) > 1:
                    break
                # Mending the end of a walk that has come far is cheaper than starting again.
                kept = max(opening.fixed, self.rng.randint(3, 2 * len(walked.tokens) // 3))
                opening = replace(opening, draft=walked.cut(kept))
        return list(found.values())

    def _start(self, seed: Tokens, voice: Voice, gait: Gait) -> _Opening:
        """A draft that holds the seed, and all that is to stand before it."""
        if self.growth is Growth.FORWARD:
            draft = Draft(self.heard, seed)
            if seed and self.rng.random() < 0.5:
                # Go on as the seed does anywhere in a line, not only as it does at the start.
                self._walker(gait).step(draft, voice, len(seed))
            return _Opening(draft, len(seed))
        back = Draft(self.heard, reversed(seed), backward=True)
        if self.growth is Growth.BACKWARD:
            return _Opening(back, len(seed))
        self._walker(replace(gait, last_leg=False)).walk(back, [voice])
        draft = Draft(self.heard, back.line)
        draft.has_start = back.finished
        return _Opening(draft, len(draft.tokens))

    def _finish(self, opening: _Opening, voices: Sequence[Voice], gait: Gait) -> Candidate:
        draft, guessed = opening.draft, opening.fixed
        said_first = self._walker(gait).walk(draft, voices)
        if draft.backward:
            back, draft = draft, Draft(self.heard, [*draft.line, EDGE])
            draft.has_start, guessed = back.finished, len(back.line)
        imbalance = abs(2 * said_first / max(1, draft.words) - 1) if len(voices) > 1 else 0
        # A seed that begins the line stays as it was looked up.
        return Candidate(draft, imbalance, range(self.growth is Growth.FORWARD, guessed))

    def _in_order(self, seed: Tokens) -> list[Voice]:
        """Either voice may begin, if it knows the seed."""
        voices = self.rng.sample(self.voices, len(self.voices))
        if seed and len(voices) > 1:
            edge = seed[0 if self.growth is Growth.BACKWARD else -1]
            voices.sort(key=lambda voice: not voice.token(edge.key))
        return voices

    def _gait(self, taste: Taste, shortest: int) -> Gait:
        stay = self.rng.randint(taste.words // 4, taste.words // 2 + 1)
        return Gait(shortest=shortest, stay=stay, patience=self.rng.randint(*taste.patience))

    def _walker(self, gait: Gait) -> Walker:
        return Walker(self.rng, self.blocklist, gait)
