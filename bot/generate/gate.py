"""Whether a line may be said. Every line passes here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from bot.chain import Chain
from bot.generate import tuning
from bot.generate.lines import size_of, words_in
from bot.model import Line
from bot.text.blocking.blocklist import Blocklist
from bot.text.render import render

Veto = Callable[[Line], bool]


class Said(NamedTuple):
    line: Line
    text: str


@dataclass(frozen=True)
class Gate:
    originals: Chain  # whose lines must not be repeated
    blocklist: Blocklist
    manner: tuning.Manner
    most_characters: int = tuning.MOST_CHARACTERS

    def quotes(self, line: Line) -> bool:
        """Whether all of a long learned line stands in it."""
        return self.originals.holds_a_line(line, tuning.QUOTE_WORDS)

    def is_copy(self, line: Line) -> bool:
        if words_in(line) >= tuning.QUOTE_WORDS:
            return self.quotes(line)
        if (size := size_of(line)) < tuning.COPY_WORDS:
            return False
        times = self.originals.times_said(line)
        is_catchphrase = size <= tuning.CATCHPHRASE_WORDS and times >= tuning.CATCHPHRASE_TIMES
        return times > 0 and not (is_catchphrase and self.manner.repeats)

    def passed(self, line: Line, veto: Veto | None = None) -> Said | None:
        said = self.shown(line, veto)
        return None if said is None or self.is_copy(line) else said

    def shown(self, line: Line, veto: Veto | None = None) -> Said | None:
        """As `passed`, but it may be a copy."""
        if veto and veto(line):
            return None
        text = render([token.text for token in line], capital=self.manner.capital)
        fits = 0 < len(text) <= self.most_characters
        return Said(line, text) if fits and not self.blocklist.blocks(text) else None
