"""Rhymed couplets: the second line is grown backward from a real line's ending."""

from collections import defaultdict
from collections.abc import Iterable

from bot.generate.compose import Composer, Line, Veto
from bot.generate.search import Growth
from bot.generate.voice import Tokens
from bot.text.rhyme import rhyme
from bot.text.tokens import key, letters

_ENDINGS_TRIED = 12


def last_word(tokens: Iterable[str]) -> str:
    return next(filter(None, map(letters, reversed(list(tokens)))), "")


class Rhymer:
    def __init__(self, composer: Composer, endings: Iterable[list[str]]) -> None:
        self._composer = composer
        self._endings = defaultdict(list)
        for ending in endings:
            word = last_word(ending)
            if sound := rhyme(word):
                self._endings[sound].append((word, ending))

    def has_no_rhyme(self, tokens: Tokens) -> bool:
        return not self._rhymes(tokens)

    def answer(self, line: Line, veto: Veto) -> Line | None:
        """A line that rhymes with this one, if the corpus offers an ending."""
        endings = self._rhymes(line.tokens)
        composer = self._composer
        seeds = [
            [token for text in ending if (token := composer.heard.token(key(text)))]
            for ending in composer.rng.sample(endings, min(len(endings), _ENDINGS_TRIED))
        ]
        seeds = [seed for seed in seeds if len(seed) == len(endings[0])]
        return composer.line(seeds, Growth.BACKWARD, veto) if seeds else None

    def _rhymes(self, tokens: Tokens) -> list[list[str]]:
        word = last_word(token.text for token in tokens)
        return [ending for other, ending in self._endings.get(rhyme(word), ()) if other != word]
