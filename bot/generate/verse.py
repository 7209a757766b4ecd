"""Rhymed couplets: the second line is made from a learned line whose ending rhymes."""

from collections import defaultdict

from bot.generate.compose import Composer
from bot.generate.gate import Said, Veto
from bot.generate.lines import keys_of
from bot.model import EDGE, Line
from bot.text.rhyme import rhyme
from bot.text.tokens import letters

_ENDINGS_READ = 3_000
_ENDINGS_TRIED = 6


def last_word(line: Line) -> str:
    return next((letters(token.text) for token in reversed(line) if token.is_word), "")


class Rhymer:
    def __init__(self, composer: Composer) -> None:
        self._composer, self._chain = composer, composer.chains[0]
        self._endings = defaultdict(list)
        for ending in dict.fromkeys(self._chain.endings(composer.rng, _ENDINGS_READ)):
            word = last_word(ending)
            if sound := rhyme(word):
                self._endings[sound].append((word, ending))

    def has_no_rhyme(self, line: Line) -> bool:
        return not self._rhymes(line)

    def answer(self, line: Line, veto: Veto) -> Said | None:
        """A line that rhymes with this one, if the source offers an ending."""
        rng, endings = self._composer.rng, self._rhymes(line)
        spots = [
            spot
            for ending in rng.sample(endings, min(len(endings), _ENDINGS_TRIED))
            for spot in self._chain.draw_spots([*keys_of(ending), EDGE.key], rng, 1)
        ]
        sound = rhyme(last_word(line))
        return self._composer.from_spots(
            spots, self._chain, lambda new: rhyme(last_word(new)) != sound or veto(new)
        )

    def _rhymes(self, line: Line) -> list[Line]:
        word = last_word(line)
        return [ending for other, ending in self._endings.get(rhyme(word), ()) if other != word]
