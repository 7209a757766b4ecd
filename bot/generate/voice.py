"""Several chains heard as one, and drawing from their rows."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from random import Random

from bot.store.counts import Counts, Stretch, Token

Keys = tuple[str, ...]


class Choices:
    """The rows that share a context."""

    __slots__ = ("_stretches", "_totals", "total")

    def __init__(self, stretches: list[Stretch]) -> None:
        self._stretches = stretches
        self._totals = list(accumulate([stretch.total for stretch in stretches]))
        self.total = self._totals[-1] if stretches else 0

    def draw(self, rng: Random) -> tuple[Counts, bytes, int]:
        """A row and its count, with a chance in proportion to that count."""
        mark = rng.randrange(self.total) if self.total > 1 else 0
        which = bisect_right(self._totals, mark)
        counts, page, start, stop, _ = self._stretches[which]
        rows, weights = page.contents
        if stop - start > 1:
            mark -= self._totals[which - 1] if which else 0
            start += bisect_right(list(accumulate(weights[start:stop])), mark)
        return counts, rows[start], weights[start]

    def draw_evenly(self, rng: Random) -> tuple[Counts, bytes, int]:
        """A row and its count, with the same chance however often it was seen."""
        sizes = [stretch.stop - stretch.start for stretch in self._stretches]
        counts, page, start, stop, _ = rng.choices(self._stretches, sizes)[0]
        rows, weights = page.contents
        index = rng.randrange(start, stop)
        return counts, rows[index], weights[index]


class Voice:
    def __init__(self, chains: Sequence[Counts]) -> None:
        self.chains = chains
        self.lines = sum(counts.lines for counts in chains)
        self.pasted = max(10, self.lines // 50)  # a row seen more often is part of pasted text
        self._found: dict[Keys, Choices] = {}

    @staticmethod
    def of(voices: Sequence["Voice"]) -> "Voice":
        if len(voices) == 1:
            return voices[0]
        return Voice([counts for voice in voices for counts in voice.chains])

    def rows(self, keys: Keys) -> Choices:
        """The rows for a run of one to five keys. Their total is how often it was seen."""
        choices = self._found.get(keys)
        if choices is None:
            stretches = [stretch for counts in self.chains for stretch in counts.find(keys)]
            choices = self._found[keys] = Choices(stretches)
        return choices

    def token(self, key: str) -> Token | None:
        """A key in its usual spelling, if this voice has used it."""
        return next((counts.usual(key) for counts in self.chains if counts.uses(key)), None)

    def respelled(self, tokens: Sequence[Token], count: int) -> list[Token]:
        """The tokens, with the first `count` spelled as they are after the ones before them."""
        keys = ("", *(token.key for token in tokens))
        respelled = list(tokens)
        for at in range(count):
            spellings = (
                counts.spelled_after(keys[start : at + 1], keys[at + 1])
                for start in range(max(0, at - 3), at + 1 if at else 0)
                for counts in self.chains
            )
            respelled[at] = next(filter(None, spellings), tokens[at])
        return respelled

    def goes_on(self, token: Token) -> bool:
        """Whether anything but the end of the line has followed a token."""
        rows = self.rows((token.key,))
        return rows.total > 20 or any(
            counts.followers([token.key]).keys() - {""} for counts in self.chains
        )
