"""A title is the last few words of a line, so it ends where a learned line ended."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from bot.chain import Chain
from bot.generate import english
from bot.generate.gate import Gate
from bot.generate.lines import keys_of
from bot.generate.pieces import find, has_a_star, is_plain_word
from bot.model import Line, Token
from bot.text.tokens import is_mark

_MOST_WORDS, _BEST_WORDS = 6, 4
_COMMON_SHARE = 0.003  # in any language, the words that open a phrase are at least so common

# What a title is worth
_WORD_OFF = 0.05  # for each word more or fewer than is best
_DETERMINER = 0.5  # it starts as "The Old Mill"
_PREPOSITION = 0.3  # or as "Under the Mill"
_CLAUSE = 0.4  # or where its line or a clause does
_COMMON_THEN_RARE = 0.3  # or, in another language, as such phrases do
_WEAK_END = 0.8
_RARE_END = 0.2
_COMMON_LINES = 0.5  # in a small source, a word is common once about four lines have it
_NOT_ALL_LETTERS = 0.5
_SEED = 0.7


class Title(NamedTuple):
    worth: float
    line: Line


class Titler:
    def __init__(self, chain: Chain, gate: Gate) -> None:
        self._chain, self._gate = chain, gate
        self._is_english = english.is_spoken_by(chain)

    def titles(self, line: Line, seed: Line = ()) -> Iterator[Title]:
        marks = len(list(takewhile(lambda token: is_mark(token.text), reversed(line))))
        line = line[: len(line) - marks]
        for start in range(len(line) - 1, max(-1, len(line) - 1 - _MOST_WORDS), -1):
            if is_mark(line[start].text):
                return
            title = line[start:]
            worth = self._start_worth(line, start) + self._end_worth(title[-1].key)
            worth -= _WORD_OFF * abs(len(title) - _BEST_WORDS)
            worth -= _NOT_ALL_LETTERS * (not all(map(is_plain_word, title)))
            yield Title(worth + _SEED * bool(seed and find(title, seed)), title)

    def best(self, titles: Iterable[Title], text: str = "") -> str:
        """The best that may be said above a text, written as a title. Nothing if none may."""
        for title in sorted(titles, key=lambda title: -title.worth):
            line = self._in_title_case(title.line)
            said = self._gate.passed(line, has_a_star)
            if said and not self._gate.blocklist.blocks(f"{said.text} {text}"):
                return said.text
        return ""

    def _start_worth(self, line: Line, start: int) -> float:
        first, *rest = keys_of(line[start:])
        opens_clause = not start or is_mark(line[start - 1].text)
        if not self._is_english:
            opens_phrase = rest and self._is_common(first) and not self._is_common(rest[0])
            return _CLAUSE if opens_clause else _COMMON_THEN_RARE * bool(opens_phrase)
        if first in english.CONJUNCTIONS or first == "of":
            return -_CLAUSE
        if first in english.DETERMINERS:
            return _DETERMINER
        if first in english.PREPOSITIONS and rest and rest[0] in english.DETERMINERS:
            return _PREPOSITION
        return _CLAUSE * (opens_clause or first in english.FIRST_PERSON)

    def _end_worth(self, key: str) -> float:
        if self._is_english and key in english.WEAK:
            return -_WEAK_END
        return _RARE_END * (not self._is_common(key))

    def _is_common(self, key: str) -> bool:
        return self._chain.share(key) > max(_COMMON_SHARE, _COMMON_LINES / self._chain.lines)

    def _in_title_case(self, line: Line) -> Line:
        def capitalised(token: Token) -> Token:
            is_plain = token.is_word and token.text.islower()
            return (
                token._replace(text=token.text[0].title() + token.text[1:]) if is_plain else token
            )

        if not self._is_english:
            return line
        return tuple(
            token
            if token.key in english.SMALL_IN_TITLES and 0 < at < len(line) - 1
            else capitalised(token)
            for at, token in enumerate(line)
        )
