"""Which learned lines rhyme with a word."""

from collections import defaultdict
from functools import cache
from random import Random

from bot.chain import Chain, Ending
from bot.generate.verse import tuning
from bot.model import Line
from bot.text.sound.rhyme import rhyme
from bot.text.tokens import letters

_LAST_LETTERS = 3  # that make a rhyme in another language
_VOWELS = frozenset("aeiou")


def last_word(line: Line) -> str:
    return next((letters(token.text) for token in reversed(line) if token.is_word), "")


def _last_letters(word: str) -> str:
    return word[-_LAST_LETTERS:]


def _is_the_same(word: str, other: str) -> bool:
    """As "night" and "tonight" are, but not "low" and "slow"."""
    short, long = sorted([word, other], key=len)
    before = long.removesuffix(short)
    return long.endswith(short) and (not before or not _VOWELS.isdisjoint(before))


class Rhymes:
    def __init__(self, chain: Chain, rng: Random, is_english: bool) -> None:
        self.sound = cache(rhyme) if is_english else _last_letters
        self._rng = rng
        self._endings: dict[str, dict[str, list[Ending]]] = defaultdict(dict)
        for ending in chain.draw_endings(rng, tuning.ENDINGS_READ):
            word = letters(ending.word)
            if sound := self.sound(word):
                self._endings[sound].setdefault(word, []).append(ending)

    def words_for(self, word: str) -> list[str]:
        alike = self._endings.get(self.sound(word), ())
        return [other for other in alike if not _is_the_same(word, other)]

    def lines_ending(self, words: list[str], limit: int) -> list[Line]:
        """Some learned lines that end in these words. One that ends many is likelier."""
        endings = [each for word in words for each in self._endings[self.sound(word)][word]]
        return [each.line() for each in self._rng.sample(endings, min(limit, len(endings)))]
