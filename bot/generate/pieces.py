"""What verse and stories share: making many drafts of a chosen length, to choose among them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from bot.chain import Chain, Spot
from bot.errors import BabbleError
from bot.generate import english
from bot.generate.compose import Composer
from bot.generate.joins import Draft, Joiner
from bot.generate.lines import keys_of, text_of
from bot.model import Line, Token

_WHIM = 0.03  # the lines that drafts start from differ enough
_NEAR_COPY = 0.4  # what it costs a short line to be mostly one learned line

# A rough join shows more among many lines. These are in the units of a join's worth.
_AT_A_SUBJECT = 0.15  # both lines go on with a verb
_AT_A_PHRASE = 0.08
_RUNS_ON = 0.6
_DOUBLED, _LONG_WORD = 0.3, 5  # letters. A shorter word may well stand twice
_AT_A_COMMON_WORD, _COMMON_SHARE = 0.25, 0.006  # a lone "and" or "the" says little of what fits

_KEPT_AT_THE_END = 2  # tokens. With fewer, the line might end as none has
_TELLING_SHARE = 0.002  # a word that is commoner says little of what a text is about
_TELLING_LINES = 0.3  # but in a small source, one that about three lines have does
_OPENING_WORDS, _ENDING_WORDS = 2, 3  # that make two lines open or end alike
_NOT_READ_ALOUD = re.compile(r"[\d_/\\@#=]|\.\w").search


class Part(NamedTuple):
    """A stanza or a paragraph."""

    text: str
    label: str = ""


class Piece(NamedTuple):
    title: str
    parts: list[Part]

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.title, *(part.text for part in self.parts)]))


def drafts(
    composer: Composer, spot: Spot, wanted: int, *, backward: bool = False
) -> Iterator[Draft]:
    """New lines of about `wanted` tokens that keep a spot, and the start or backward the end."""
    line, start, stop = spot
    kept = max(_KEPT_AT_THE_END, len(line) - start if stop else 0) if backward else stop
    if kept < wanted:
        manner = replace(composer.gate.manner, whim=_WHIM, near_copy=_NEAR_COPY)
        joiner = Joiner(composer.chains[-1], composer.rng, manner, backward)
        for draft in joiner.drafts(line, kept, wanted):
            worth = draft.worth + _worth_at(joiner.chain, _shared_keys(line, draft, backward))
            worth -= _RUNS_ON * english.runs_on(draft.line) + _DOUBLED * _doubled(draft.line)
            yield draft._replace(worth=worth)


def _doubled(line: Line) -> int:
    """As "letter" is in "He found the letter under the letter"."""
    long = [token.key for token in line if len(token.key) >= _LONG_WORD]
    return len(long) - len(set(long))


def _shared_keys(line: Line, draft: Draft, backward: bool) -> list[str]:
    """Those at which a draft of one join leaves the line that it was made from."""
    order = -1 if backward else 1
    pairs = zip(keys_of(line)[::order], keys_of(draft.line)[::order], strict=False)
    kept = [ours for ours, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    return kept[draft.run_start :][::order]


def _worth_at(chain: Chain, shared: list[str]) -> float:
    if not english.SUBJECTS.isdisjoint(shared):
        return _AT_A_SUBJECT
    if len(shared) > 1:
        return _AT_A_PHRASE * (shared[0] in english.PREPOSITIONS)
    return -_AT_A_COMMON_WORD if not shared or chain.share(shared[0]) > _COMMON_SHARE else 0


def word_keys(line: Line) -> list[str]:
    return [token.key for token in line if token.is_word]


def is_plain_word(token: Token) -> bool:
    """A word that can be read aloud: no number, path or file name."""
    return token.is_word and not _NOT_READ_ALOUD(token.key)


def has_a_star(line: Line) -> bool:
    """Discord would pair it with one in another line."""
    return "*" in text_of(line)


def find(line: Line, part: Line) -> Spot | None:
    """The first place of some tokens in a line."""
    keys, wanted = keys_of(line), keys_of(part)
    starts = (at for at in range(len(keys)) if keys[at : at + len(wanted)] == wanted)
    return next((Spot(line, at, at + len(part)) for at in starts), None)


def too_little(composer: Composer, what: str) -> BabbleError:
    blocked = ", or what I know is on the blocklist" if composer.gate.blocklist else ""
    return BabbleError(f"I know too little here to make {what} of that{blocked}.")


class Topic:
    """The words that some lines are about."""

    def __init__(self, chain: Chain, lines: Iterable[Line] = ()) -> None:
        most = max(_TELLING_SHARE, _TELLING_LINES / chain.lines)
        self._is_telling = cache(lambda key: chain.share(key) < most)
        self._words: set[str] = set()
        for line in lines:
            self.add(line)

    def add(self, line: Line) -> None:
        self._words.update(filter(self._is_telling, word_keys(line)))

    def is_touched_by(self, words: Iterable[str]) -> bool:
        return not self._words.isdisjoint(words)


class Wording(NamedTuple):
    """What would make a line sound like another."""

    first_word: str
    opening: tuple[str, ...]
    phrases: frozenset[tuple[str, ...]]

    @staticmethod
    def of(words: list[str], phrase_size: int) -> "Wording":
        starts = range(max(1, len(words) - phrase_size + 1))
        phrases = [tuple(words[at : at + phrase_size]) for at in starts]
        ending = tuple(words[-_ENDING_WORDS:])
        return Wording(
            "".join(words[:1]), tuple(words[:_OPENING_WORDS]), frozenset([*phrases, ending])
        )


class Used:
    """The wording of the lines so far."""

    def __init__(self) -> None:
        self.first_words: Counter[str] = Counter()
        self.openings: Counter[tuple[str, ...]] = Counter()
        self.phrases: set[tuple[str, ...]] = set()

    def add(self, wording: Wording) -> None:
        self.first_words[wording.first_word] += 1
        self.openings[wording.opening] += 1
        self.phrases |= wording.phrases
