"""Who is in a story. A name is a row of words that have capitals even inside a sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from math import log
from random import Random

from bot.chain import Chain, Spot
from bot.generate import english, pieces
from bot.generate.lines import text_of
from bot.generate.story import tuning
from bot.model import Line, Token
from bot.text.tokens import bare

Cast = Sequence[Line]  # the lead comes first
Name = frozenset[str]


def name_of(tokens: Line) -> Name:
    return frozenset(token.key.removesuffix("'s") for token in tokens)


class Names:
    """It judges by some lines, and looks up a word of which those tell nothing."""

    def __init__(self, chain: Chain, rng: Random, lines: Sequence[Line]) -> None:
        self._chain, self._rng = chain, rng
        self._votes: Counter[str] = Counter()
        inner = [line[at] for line in lines for at in range(len(line)) if _is_inner(line, at)]
        self._vote(inner)
        self._capitals = sum(map(_has_capital, inner)) / max(1, len(inner))
        self._openers = {line[0].key for line in lines}

    def mentions(self, line: Line) -> Iterator[Spot]:
        for is_name, places in groupby(range(len(line)), lambda at: self._is_name(line, at)):
            if is_name:
                row = list(places)
                yield Spot(line, row[0], row[-1] + 1)

    def _is_name(self, line: Line, at: int) -> bool:
        token = line[at]
        if token.key.startswith("<@"):
            return True
        if not _has_capital(token) or self._capitals > tuning.TITLE_CASE:
            return False
        # German gives every noun a capital, but only a name opens a sentence by itself.
        if self._capitals > tuning.CAPITALISED_NOUNS and at and token.key not in self._openers:
            return False
        if token.key not in self._votes:
            self._votes[token.key] = 0
            spots = [Spot(line, at)] if _is_inner(line, at) else self._places(token)
            self._vote(each[at] for each, at, _ in spots if _is_inner(each, at))
        return self._votes[token.key] > 0

    def _places(self, token: Token) -> list[Spot]:
        return self._chain.draw_spots([token.key], self._rng, tuning.PLACES_READ)

    def _vote(self, inner: Iterable[Token]) -> None:
        for token in inner:
            self._votes[token.key] += 1 if _has_capital(token) else -1


def _is_inner(line: Line, at: int) -> bool:
    """Whether a word stands where only a name would have a capital."""
    return at > 0 and line[at].is_word and (line[at - 1].is_word or bare(line[at - 1].text) == ",")


def _has_capital(token: Token) -> bool:
    text = token.text
    return text[0].isupper() and not text.isupper() and token.key not in english.NOBODY


def lead_of(chain: Chain, names: Names, scene: Sequence[Line], seed: Line) -> Line:
    """The name in the seed, or the seed. Without one, whoever or whatever the scene is about."""
    if seed:
        return next((seed[start:stop] for _, start, stop in names.mentions(seed)), seed)
    for name, times in _most_named(names, scene)[:1]:
        if times >= tuning.LEAD_MENTIONS:
            return name
    uses = Counter(token for line in scene for token in dict.fromkeys(line) if token.is_word)
    after_the = {b for line in scene for a, b in pairwise(line) if a.key == "the"}

    def prominence(token: Token) -> float:
        return log(uses[token] + (token in after_the)) * log(chain.share(token.key)) ** 2

    return (max(uses, key=prominence),) if uses else ()


def cast_of(names: Names, scene: Sequence[Line], lead: Line) -> Cast:
    """The lead, and the few who are named most beside them, each by their fullest name."""
    others: list[Line] = []
    for name, times in _most_named(names, scene):
        if times >= 1 and not any(name_of(name) <= name_of(member) for member in [lead, *others]):
            more = [*(other for other in others if not name_of(other) < name_of(name)), name]
            characters = sum(len(text_of(member)) for member in [lead, *more])
            if len(more) <= tuning.OTHERS and characters <= tuning.CAST_CHARACTERS:
                others = more
    return [lead, *others]


def _most_named(names: Names, scene: Sequence[Line]) -> list[tuple[Line, float]]:
    counts: dict[Line, float] = {}
    for line, start, stop in (spot for each in scene for spot in names.mentions(each)):
        if not line[stop - 1].key.endswith("'s"):
            is_object = start and line[start - 1].key in english.PREPOSITIONS
            weight = tuning.AFTER_A_PREPOSITION if is_object else 1
            counts[line[start:stop]] = counts.get(line[start:stop], 0) + weight
    return sorted(counts.items(), key=lambda each: -each[1])


def pronoun_of(member: Line, lines: Iterable[Line]) -> str:
    """Either he or she, by which comes next after the name, or nothing if that is unclear."""
    spots = filter(None, (pieces.find(line, member) for line in lines))
    counts = Counter(first_pronoun(line[stop:]) for line, _, stop in spots)
    likeliest, other = sorted(["he", "she"], key=lambda each: -counts[each])
    return likeliest if counts[likeliest] > 2 * counts[other] else ""


def first_pronoun(line: Line) -> str:
    return next(filter(None, (english.PRONOUN_OF.get(token.key) for token in line)), "")
