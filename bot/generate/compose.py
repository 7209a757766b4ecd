"""One line: draw a learned line and its length fairly, and choose only how it becomes a new one."""

import itertools
import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from random import Random

from bot.chain import Chain, Spot
from bot.generate import openings, tuning, wild
from bot.generate.gate import Gate, Said, Veto
from bot.generate.joins import Draft, Joiner
from bot.generate.lines import is_spaced, size_of, substance, words_in
from bot.model import EDGE, Length, Line


def nothing_lately() -> deque[int]:
    return deque(maxlen=tuning.LATELY)


@dataclass(frozen=True)
class Composer:
    chains: Sequence[Chain]  # one, or two to be mixed
    gate: Gate
    rng: Random
    length: Length = Length.USUAL
    is_wild: bool = False
    is_imitation: bool = False
    lately: deque[int] = field(default_factory=nothing_lately)  # hashes of the last joined lines

    def line(
        self, seed: Line = (), anywhere: bool = False, veto: Veto | None = None
    ) -> Said | None:
        """A line that starts with the seed, or holds it if `anywhere` or if nothing follows it."""
        if self.is_wild:
            walks = (wild.walk(self.chains, seed, anywhere, self.length, self.rng) for _ in count())
            if said := self._first(islice(walks, 2 * tuning.TRIES), veto):
                return said
        return self._around(seed, anywhere, veto) if seed else self._any(veto)

    def _any(self, veto: Veto | None) -> Said | None:
        for _ in range(tuning.TRIES):
            chain = self.rng.choice(self.chains)
            first = openings.steered(openings.fair(chain, self.rng), self.length)
            alike = openings.fair(chain, self.rng, like=first.line)
            if said := self.remade(first, chain, veto, alike):
                return said
        return None

    def _around(self, seed: Line, anywhere: bool, veto: Veto | None) -> Said | None:
        def adds_nothing(line: Line) -> bool:
            return substance(line) <= substance(seed) or bool(veto and veto(line))

        knowing = [chain for chain in self.chains if chain.share(seed[-1].key)]
        chain = self.rng.choice(knowing)
        finders = [openings.holding, openings.starting_with]
        for find in finders if anywhere else reversed(finders):
            if spots := find(chain, seed, self.rng):
                leads = find is openings.starting_with
                if said := self.from_spots(spots, chain, adds_nothing, leads=leads):
                    return said
        return self.gate.shown(seed, veto)  # it was typed, so it gives nothing away

    def from_spots(
        self, spots: Sequence[Spot], chain: Chain, veto: Veto | None, *, leads: bool = False
    ) -> Said | None:
        """A new line around one of the spots. If it `leads`, nothing is put before the spot."""
        for _ in range(min(tuning.TRIES, 2 * len(spots))):
            first = openings.steered((self.rng.choice(spots) for _ in count()), self.length)
            if said := self.remade(first, chain, veto, openings.as_long(first, spots), leads=leads):
                return said
        return None

    def remade(
        self,
        first: Spot,
        chain: Chain,
        veto: Veto | None,
        others: Iterable[Spot] = (),
        *,
        leads: bool = False,
    ) -> Said | None:
        """A line like a learned one, with its spot. The `others` of its kind may stand in for it.

        It hardly ever fails. If it often did, the lines that are easy to say would take over.
        """
        manner = self.gate.manner
        partner = next((other for other in self.chains if other is not chain), None)
        may_repeat = (
            manner.repeats and not partner and size_of(first.line) <= tuning.CATCHPHRASE_WORDS
        )
        if may_repeat and (said := self.gate.passed(self._perhaps_paired(first, chain), veto)):
            return said

        is_scarce = (
            manner.may_break_off and not (partner or first.stop) and chain.lines in tuning.FEW_LINES
        )
        if is_scarce and self.rng.random() < tuning.PART_CHANCE:
            return self._first(self._parts(first, leads), veto)

        spots = islice(itertools.chain([first], others), manner.openings)
        if said := self._joined(spots, partner or chain, veto, leads):
            self.lately.append(hash(said.text))
            return said
        if partner:
            return self._first(self._halves(first, partner), veto)
        parts = self._parts(first, leads)
        return self._first(parts if is_scarce else self._ending_well_first(parts, chain), veto)

    def _joined(
        self, spots: Iterable[Spot], chain: Chain, veto: Veto | None, leads: bool
    ) -> Said | None:
        """The smoothest line that was not said lately, or else one that was."""
        best, repeat, smoothness = None, None, -math.inf
        for spot in spots:
            for draft in self._drafts(spot, chain, leads):
                if draft.smoothness <= smoothness:
                    break
                said = self.gate.passed(draft.line, veto)
                if said and hash(said.text) in self.lately:
                    repeat = repeat or said
                elif said:
                    best, smoothness = said, draft.smoothness
                    break
            if smoothness >= self.gate.manner.smooth:
                break
        return best or repeat

    def _ending_well_first(self, parts: Iterable[Line], chain: Chain) -> Iterator[Line]:
        """Those whose last token has ended a learned line, and then the others."""
        others = []
        for part in parts:
            if chain.draw_spots([part[-1].key, EDGE.key], self.rng, 1):
                yield part
            else:
                others.append(part)
        yield from others

    def _drafts(self, spot: Spot, chain: Chain, leads: bool) -> Iterator[Draft]:
        """The end is replaced, or the start if there is more room before the spot."""
        line, start, stop = spot
        after = len(line) - stop
        backward_first = start > after
        if not stop and chain.lines in tuning.FEW_LINES:
            backward_first = self.rng.random() < 0.5
        for backward in [False] if leads else [backward_first, not backward_first]:
            kept = (len(line) - start if backward else stop) if stop else 0
            wanted = min(len(line), max(tuning.MOST_TOKENS, kept + 1))
            joiner = Joiner(chain, self.rng, self.gate.manner, backward)
            if len(self.chains) > 1:  # each is to have about half the say
                wanted = max(wanted, 2 * tuning.COPY_WORDS)
                kept = max(kept, min(len(line), int(tuning.OWN_SHARE * wanted) + 1))
            yield from joiner.drafts(line, kept, wanted)

    def _first(self, lines: Iterator[Line], veto: Veto | None) -> Said | None:
        return next(filter(None, (self.gate.passed(line, veto) for line in lines)), None)

    def _perhaps_paired(self, spot: Spot, chain: Chain) -> Line:
        is_short = size_of(spot.line) < tuning.COPY_WORDS
        if is_short and self.is_imitation and chain.lines in tuning.FEW_LINES:
            second = chain.draw_line(self.rng)
            fits = second != spot.line and size_of(second) < tuning.COPY_WORDS
            if fits and self.rng.random() < tuning.PAIR_CHANCE:
                return spot.line + second
        return spot.line

    def _halves(self, spot: Spot, partner: Chain) -> Iterator[Line]:
        """For two chains that have no word in common: the start of one line, the end of another."""
        line, start, stop = spot
        half = min((len(line) + 1) // 2, tuning.FREE_RUN_WORDS)
        head = line[max(0, min(start, stop - half)) : max(stop, half)]
        for _ in range(tuning.TRIES):
            other = openings.any_line(partner, self.rng)
            tail = other[-max(tuning.SHORTEST_HALF, min(half, len(other) // 2)) :]
            if tail[0].is_word or tail == other:
                yield head + tail

    def _parts(self, spot: Spot, leads: bool) -> Iterator[Line]:
        """Where no line can be joined: a part of the line with its spot, mostly a long part."""
        line, start, stop = spot
        first_starts = [0] if leads else range(start + 1) if stop else range(len(line))
        starts = [
            at for at in first_starts if at == 0 or (line[at].is_word and is_spaced(line, at))
        ]
        ends = [line[at:] for at in starts[-tuning.MOST_TOKENS :]]
        at = starts[-1] if stop and words_in(line[:stop]) > tuning.FREE_RUN_WORDS else 0
        stops = range(max(stop, at + 1), min(len(line), at + tuning.MOST_TOKENS))
        broken = [
            line[at:end]
            for end in (() if self.gate.manner.always_ends else stops)
            if end == stop or (line[end - 1].is_word and is_spaced(line, end))
        ]
        for parts in [ends + broken] if self.gate.manner.may_break_off else [ends, broken]:
            short = [part for part in parts if words_in(part) <= tuning.FREE_RUN_WORDS]
            whole = [part for part in short if len(part) == len(line)]
            yield from whole
            yield from sorted(short, key=lambda part: self.rng.expovariate(len(part) ** 2))
