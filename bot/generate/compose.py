"""One line: several walks, and the best of them that may be said."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from bot.generate.rank import Taste
from bot.generate.recent import Recent
from bot.generate.search import Candidate, Growth, Search
from bot.generate.voice import Tokens, Voice
from bot.model import Style, Wildness
from bot.text.blocklist import Blocklist
from bot.text.render import render

Veto = Callable[[Tokens], bool]

_WILD_TRIES = 20
_CHARACTERS = 1600  # of Discord's 2,000; the rest is for labels and notes


@dataclass(frozen=True)
class Line:
    tokens: Tokens
    text: str


@dataclass(frozen=True)
class Composer:
    voices: Sequence[Voice]
    rng: Random
    blocklist: Blocklist
    wildness: Wildness = Wildness.NORMAL
    style: Style = Style.CHAT
    lines_wanted: int = 1
    originals: Voice | None = None  # whose lines must not be repeated, if more than the voices'
    recent: Recent = field(default_factory=Recent)

    @cached_property
    def heard(self) -> Voice:
        return Voice.of(self.voices)

    def line(
        self,
        seeds: Sequence[Tokens] = ((),),
        growth: Growth = Growth.FORWARD,
        veto: Veto | None = None,
    ) -> Line | None:
        """A line that holds one of the seeds. None if no walk gives one that may be said."""
        rejected = []
        for candidate in self._best_first(seeds, growth):
            tokens = self.heard.respelled(candidate.draft.line, candidate.guessed)
            if line := self._sayable(tokens, veto):
                return line
            rejected.append(tokens)
        # So little is known that every walk retraces a whole message: say a part of one.
        for tokens in rejected[:3]:
            for part in _parts(tokens, seeds):
                if line := self._sayable(part, veto):
                    return line
        return None

    def is_copy(self, tokens: Tokens) -> bool:
        return any(c.is_repeated_by(tokens) for c in (self.originals or self.heard).chains)

    def _best_first(self, seeds: Sequence[Tokens], growth: Growth) -> Iterator[Candidate]:
        search = Search(self.heard, self.voices, seeds, growth, self.rng, self.blocklist)
        if self.wildness is Wildness.WILD:
            walks = (search.plain() for _ in range(_WILD_TRIES))
            yield from (walk for walk in walks if walk.imbalance < 1)
            yield search.plain()
            return
        taste = Taste.of(self.style, self.wildness, self.heard.lines, self.lines_wanted)

        def cost(candidate: Candidate) -> float:
            staleness = self.recent.share_of(candidate.draft.line)
            return taste.roughness(candidate.draft) + candidate.imbalance + 0.8 * staleness

        def flaw(candidate: Candidate) -> float:
            return candidate.flaw + 0.1 * self.recent.holds(candidate.draft.line)

        flawed: list[Candidate] = []
        for shortest in (2, 2, 1):
            found = search.candidates(taste, shortest)
            yield from sorted((each for each in found if not flaw(each)), key=cost)
            flawed += filter(flaw, found)
        # Among equals the order is chance's, so that a small server still hears all it has said.
        yield from sorted(flawed, key=flaw)[:30]

    def _sayable(self, tokens: Tokens, veto: Veto | None) -> Line | None:
        if veto and veto(tokens):
            return None
        text = render([token.text for token in tokens], capital=self.style is not Style.CHAT)
        if not 0 < len(text) <= _CHARACTERS // self.lines_wanted or self.blocklist.blocks(text):
            return None
        if self.is_copy(tokens):
            return None
        self.recent.add(tokens)
        return Line(tokens, text)


def _parts(tokens: Tokens, seeds: Sequence[Tokens]) -> Iterator[Tokens]:
    """Ever shorter parts of a line, each with the whole of its seed."""
    keys = [token.key for token in tokens]
    at, length = next(
        (at, len(seed))
        for seed in seeds
        for at in range(len(keys) + 1)
        if keys[at : at + len(seed)] == [token.key for token in seed]
    )
    for size in range(max(length, len(tokens) * 2 // 3), max(length, 1) - 1, -1):
        start = max(0, at + length - size)
        yield tokens[start : start + size]
