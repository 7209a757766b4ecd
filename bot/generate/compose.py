"""One line: several walks, and the best of them that may be said."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from bot.generate.rank import Taste
from bot.generate.recent import Recent
from bot.generate.search import Candidate, Growth, Search, Seed
from bot.generate.voice import Voice
from bot.model import Style, Wildness
from bot.text.blocklist import Blocklist
from bot.text.render import render

Veto = Callable[[Seed], bool]

_WILD_TRIES = 20
_CHARACTERS = 1600  # of Discord's 2,000; the rest is for labels and notes


@dataclass(frozen=True)
class Line:
    tokens: Seed
    text: str


@dataclass(frozen=True)
class Composer:
    voices: Sequence[Voice]
    rng: Random
    blocklist: Blocklist
    wildness: Wildness = Wildness.NORMAL
    style: Style = Style.CHAT
    lines: int = 1  # how many will be asked for
    originals: Voice | None = None  # whose lines must not be repeated, if more than the voices'
    recent: Recent = field(default_factory=Recent)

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

    def _best_first(self, seeds: Sequence[Seed], growth: Growth) -> Iterator[Candidate]:
        search = Search(self.heard, self.voices, seeds, growth, self.rng, self.blocklist)
        if self.wildness is Wildness.WILD:
            walks = (search.plain() for _ in range(_WILD_TRIES))
            yield from (walk for walk in walks if walk.imbalance < 1)
            yield search.plain()
            return
        taste = Taste.of(self.style, self.wildness, self.heard.lines, self.lines)

        def cost(candidate: Candidate) -> float:
            staleness = self.recent.share_of(candidate.draft.line)
            return taste.roughness(candidate.draft) + candidate.imbalance + 0.8 * staleness

        flawed = []
        for shortest in (2, 2, 1):
            found = search.candidates(taste, shortest)
            yield from sorted((each for each in found if not each.flaw), key=cost)
            flawed += [each for each in found if each.flaw]
        # Among equals the order is chance's, so that a small server still hears all it has said.
        yield from sorted(flawed, key=lambda each: each.flaw)[:30]

    def _sayable(self, tokens: Seed, veto: Veto | None) -> Line | None:
        if veto and veto(tokens):
            return None
        text = render([token.text for token in tokens], capital=self.style is not Style.CHAT)
        if not 0 < len(text) <= _CHARACTERS // self.lines or self.blocklist.blocks(text):
            return None
        if any(
            counts.holds_line_within(tokens) for counts in (self.originals or self.heard).chains
        ):
            return None
        self.recent.add(tokens)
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
