"""Several chains heard as one, and drawing from their rows."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from random import Random

from bot.store.counts import EDGE, Counts, Stretch, Token
from bot.store.rows import CONTEXT
from bot.text.tokens import is_mark, untokenize

Keys = tuple[str, ...]
Tokens = Sequence[Token]

_QUICK_TO_READ = 200  # rows


def text_of(tokens: Tokens) -> str:
    return untokenize([token.text for token in tokens])


def substance(tokens: Tokens) -> int:
    """How many are more than punctuation: words, emoji and mentions."""
    return sum(token.is_word or not is_mark(token.text) for token in tokens)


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
        self.most_repeats = max(
            10, self.lines // 50
        )  # a row seen more often is part of pasted text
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

    def token(self, key: str, spelling: str = "") -> Token | None:
        """A key that this voice has used: in the given spelling if it is known, else its usual."""
        chains = [counts for counts in self.chains if counts.uses(key)]
        exact = (counts.spelled(key, spelling) for counts in chains if spelling)
        return next(filter(None, exact), None) or next((c.usual(key) for c in chains), None)

    def respelled(self, tokens: Tokens, places: range) -> list[Token]:
        """The tokens, with those at `places` spelled as they are after the ones before them."""
        keys = (*[EDGE.key] * CONTEXT, *(token.key for token in tokens))
        respelled = list(tokens)
        for at in places:
            spellings = (
                counts.spelled_after(keys[start : at + CONTEXT], tokens[at].key)
                for start in range(at, at + CONTEXT if at else 1)
                for counts in self.chains
            )
            respelled[at] = next(filter(None, spellings), tokens[at])
        return respelled

    def may_go_on(self, token: Token) -> bool:
        """False for a token that has only ever ended a line, where that is quick to tell."""
        return self.rows((token.key,)).total > _QUICK_TO_READ or any(
            counts.followers([token.key]).keys() - {EDGE.key} for counts in self.chains
        )
