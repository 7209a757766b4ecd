"""Finding good drafts cheaply: many short openings, then many endings for the best of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from random import Random

from bot.generate.draft import Draft
from bot.generate.rank import Taste, is_pasted
from bot.generate.voice import Voice
from bot.generate.walk import PLAIN, Gait, Walker
from bot.store.counts import EDGE, Token
from bot.text.blocklist import Blocklist

Seed = Sequence[Token]

_OPENING_WORDS = 6
_OPENINGS_KEPT = 3


class Growth(Enum):
    FORWARD = auto()
    BACKWARD = auto()
    BOTH_WAYS = auto()


@dataclass(frozen=True)
class Candidate:
    draft: Draft
    imbalance: float  # between two voices: zero if each has half the words, one if one has all
    guessed: int  # tokens at the start that were not drawn together with their spelling


@dataclass(frozen=True)
class _Opening:
    draft: Draft
    fixed: int  # tokens that every candidate keeps


@dataclass(frozen=True)
class Search:
    heard: Voice
    voices: Sequence[Voice]
    seeds: Sequence[Seed]
    growth: Growth
    rng: Random
    blocklist: Blocklist

    def plain(self) -> Candidate:
        """One walk of the one-word chain."""
        seed = self.rng.choice(self.seeds)
        voices = self._in_order(seed)
        return self._finish(self._start(seed, voices[0], PLAIN), voices, PLAIN)

    def candidates(self, taste: Taste, shortest: int) -> list[Candidate]:
        """Walks that turn at no fewer than `shortest` tokens of context."""
        voices = self._in_order(self.seeds[0])
        openings = self._openings(voices[0], taste, shortest)
        found: list[Candidate] = []
        effort = taste.effort
        while effort > 0:
            opening = openings[len(found) % len(openings)]
            size = len(opening.draft.tokens)
            kept = max(opening.fixed, self.rng.randint(size // 2, size))
            start = replace(opening, draft=opening.draft.cut(kept))
            found.append(self._finish(start, voices, self._gait(taste, shortest)))
            effort -= max(0, len(found[-1].draft.tokens) - kept) + 3
        return found

    def _openings(self, voice: Voice, taste: Taste, shortest: int) -> list[_Opening]:
        openings = {}
        effort = taste.effort * 2 // 3
        while effort > 0:
            gait = self._gait(taste, shortest)
            opening = self._start(self.rng.choice(self.seeds), voice, gait)
            draft = opening.draft
            if len(self.voices) == 1 or draft.words < _OPENING_WORDS:
                more = max(_OPENING_WORDS, draft.words + 2) - 2 * (len(self.voices) > 1)
                self._walker(replace(gait, most_words=more)).walk(draft, [voice])
            openings[tuple(draft.tokens)] = opening
            effort -= len(draft.tokens) + 1

        def promise(opening: _Opening) -> tuple[bool, bool, bool, float]:
            draft = opening.draft
            return is_pasted(draft), not draft.has_start, draft.finished, taste.roughness(draft)

        ranked = sorted(openings.values(), key=promise)
        flaws = promise(ranked[0])[:3]
        return [each for each in ranked[:_OPENINGS_KEPT] if promise(each)[:3] == flaws]

    def _start(self, seed: Seed, voice: Voice, gait: Gait) -> _Opening:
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
        return Candidate(draft, imbalance, guessed)

    def _in_order(self, seed: Seed) -> list[Voice]:
        """Either voice may begin, if it knows the seed."""
        voices = self.rng.sample(self.voices, len(self.voices))
        if seed and len(voices) > 1:
            edge = seed[0 if self.growth is Growth.BACKWARD else -1]
            voices.sort(key=lambda voice: not voice.token(edge.key))
        return voices

    def _gait(self, taste: Taste, shortest: int) -> Gait:
        stay = self.rng.randint(taste.words // 4 + 1, taste.words // 2 + 2)
        return Gait(shortest=shortest, stay=stay, patience=self.rng.randint(*taste.patience))

    def _walker(self, gait: Gait) -> Walker:
        return Walker(self.rng, self.blocklist, gait)
