"""Two lines of one length that rhyme. The second is grown backward from a learned ending."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import count, islice
from statistics import median_low
from typing import NamedTuple

from bot.chain import Spot
from bot.generate import english, openings, pieces
from bot.generate.compose import Composer
from bot.generate.gate import Said, Veto
from bot.generate.lines import keys_of
from bot.generate.pieces import Topic, Used, Wording, is_plain_word
from bot.generate.verse import tuning
from bot.generate.verse.rhymes import Rhymes, last_word
from bot.model import Line, Token
from bot.text.render import repairs
from bot.text.sound.syllables import syllables
from bot.text.tokens import bare

_QUOTES = frozenset('"“”„«»‘’')
_NOT_SUNG_LAST = frozenset(".,;:—–-。、，")
_SUNG_MARKS = frozenset(",!?¡¿、，！？")


class Lyric(NamedTuple):
    """A line that may yet be sung."""

    line: Line
    worth: float
    syllables: int
    words: tuple[str, ...]
    last_word: str
    wording: Wording


class Versifier:
    """It remembers the lines that were taken, so as not to repeat their words or rhymes."""

    def __init__(self, composer: Composer, veto: Veto, limits: range | None = None) -> None:
        self._composer, self._veto = composer, veto
        chain, rng = composer.chains[0], composer.rng
        self.topic = Topic(chain)
        self._is_english = english.is_spoken_by(chain)
        self._rhymes = Rhymes(chain, rng, self._is_english)
        self._syllables_of = cache(partial(syllables, english=self._is_english))
        self._stock: list[Lyric] = []
        self._is_exhausted = False
        self._used = Used()
        self._taken: set[tuple[str, ...]] = set()
        self._rhymed: set[str] = set()
        self._sounds: Counter[str] = Counter()

        drawn = (Spot(chain.draw_line(rng)) for _ in count())
        lines = [
            openings.steered(drawn, composer.length).line for _ in range(tuning.LINES_MEASURED)
        ]
        lengths = list(map(self._syllables, lines))
        self._tokens_a_syllable = sum(map(len, lines)) / max(1, sum(lengths))
        self._metre = median_low(lengths)
        if limits:
            self._metre = min(max(self._metre, limits[0]), limits[-1])

    def lyrics(
        self, spots: Iterable[Spot], *, backward: bool = False, length: int = 0
    ) -> list[Lyric]:
        """Drafts around each spot, of the metre's length unless another is given."""
        wanted = max(tuning.FEWEST_TOKENS, round((length or self._metre) * self._tokens_a_syllable))
        return [
            self._lyric(draft.line, draft.worth)
            for spot in spots
            for draft in islice(
                pieces.drafts(self._composer, spot, wanted, backward=backward), tuning.DRAFTS_READ
            )
        ]

    def _lyric(self, line: Line, worth: float) -> Lyric:
        words = pieces.word_keys(line)
        line = _as_sung(line, may_ask=not self._is_english or english.opens_a_question(words))
        worth -= tuning.UNSINGABLE * sum(map(_is_unsingable, line))
        worth -= tuning.WEAK_RHYME * (last_word(line) in english.WEAK)
        wording = Wording.of(words, tuning.PHRASE_WORDS)
        return Lyric(line, worth, self._syllables(line), tuple(words), last_word(line), wording)

    def composed(self, seed: Line = (), anywhere: bool = False) -> list[Lyric]:
        """Lines as /babble makes them. That takes any option, and works where joins are few."""
        made = (self._composer.line(seed, anywhere) for _ in range(tuning.OPENINGS_TRIED))
        return [self._lyric(said.line, tuning.UNJOINED) for said in made if said]

    def fresh(self, topical: Sequence[Line] = ()) -> list[Lyric]:
        """First lines to choose from. The new ones start as the topical lines do, or as any."""
        if self._is_exhausted:
            return []
        chain, rng = self._composer.chains[0], self._composer.rng
        some = rng.sample(topical, min(len(topical), tuning.OPENINGS_TRIED // 2 + 1))
        others = islice(openings.fair(chain, rng), tuning.OPENINGS_TRIED - len(some))
        self._stock += self.lyrics([*map(Spot, some), *others])
        if not any(self._ranked(self._stock, self._first_worth)):
            self._stock += self.composed()
            self._is_exhausted = not any(self._ranked(self._stock, self._first_worth))
        return self._stock

    def couplet(self, seed: Line, anywhere: bool) -> list[Lyric]:
        if not (seed or self._composer.is_wild):
            return self.stanza(self.fresh())
        firsts = self.composed(seed, anywhere)
        leading = [each for each in firsts if keys_of(each.line[: len(seed)]) == keys_of(seed)]
        return self.stanza(firsts if anywhere else leading or firsts)

    def stanza(self, firsts: Sequence[Lyric], answers: int = 1) -> list[Lyric]:
        """The best first line with its answers: fewer of them, or nothing, if no more is known."""
        best: list[Lyric] = []
        best_worth = -math.inf
        spare = cache(self.fresh)  # unrhymed answers
        for first in islice(self._ranked(firsts, self._first_worth), tuning.FIRSTS_TRIED):
            following = self._answers(first, answers, spare)
            worth = self._first_worth(first) - tuning.MISSING * (answers - len(following))
            worth += sum(self._answer_worth(first, each) for each in following)
            if worth > best_worth:
                best, best_worth = [first, *following], worth
            if best_worth >= tuning.GOOD_LINE * (1 + answers):
                break
        return best

    def take(self, lyric: Lyric) -> Said:
        said = self._composer.gate.shown(lyric.line)
        assert said
        self._used.add(lyric.wording)
        self._taken.add(lyric.words)
        self._rhymed.add(lyric.last_word)
        self._sounds[self._rhymes.sound(lyric.last_word)] += 1
        return said

    def _answers(self, first: Lyric, wanted: int, spare: Callable[[], list[Lyric]]) -> list[Lyric]:
        endings = self._rhymes.lines_ending(self._rhyming(first), wanted * tuning.ENDINGS_TRIED)
        seconds = self.lyrics(map(_last_word_spot, endings), backward=True, length=first.syllables)
        worth, chosen = partial(self._answer_worth, first), [first]

        def candidates() -> Iterator[Lyric]:
            yield from self._ranked(seconds, worth)
            yield from self._ranked(spare(), worth)

        def is_different(lyric: Lyric) -> bool:
            is_used_pair = {first.last_word, lyric.last_word} <= self._rhymed
            return not (is_used_pair or any(_are_too_alike(lyric, other) for other in chosen))

        for lyric in islice(filter(is_different, candidates()), wanted):
            chosen.append(lyric)
        return chosen[1:]

    def _rhyming(self, lyric: Lyric) -> list[str]:
        if lyric.last_word in self._rhymed:
            return []
        return [
            each for each in self._rhymes.words_for(lyric.last_word) if each not in self._rhymed
        ]

    def _ranked(self, lyrics: Iterable[Lyric], worth: Callable[[Lyric], float]) -> Iterator[Lyric]:
        """Those that may be sung, the best first, and only one with each last word."""
        gate, last_words = self._composer.gate, set()
        for lyric in sorted(lyrics, key=worth, reverse=True):
            is_new = lyric.words not in self._taken and lyric.last_word not in last_words
            if is_new and gate.passed(lyric.line, self._veto):
                last_words.add(lyric.last_word)
                yield lyric

    def _first_worth(self, lyric: Lyric) -> float:
        worth = self._worth(lyric) - tuning.NO_RHYME_KNOWN * (not self._rhyming(lyric))
        worth -= tuning.GOING_ON * (lyric.wording.first_word in english.GOING_ON)
        return worth - tuning.USED_RHYME * self._sounds[self._rhymes.sound(lyric.last_word)]

    def _answer_worth(self, first: Lyric, lyric: Lyric) -> float:
        worth = self._worth(lyric) - tuning.UNEVEN * _beyond_slack(lyric, first.syllables)
        worth -= tuning.USED_FIRST_WORD * (lyric.words[:1] == first.words[:1])
        sound = self._rhymes.sound
        rhymes = sound(lyric.last_word) and sound(lyric.last_word) == sound(first.last_word)
        return worth - tuning.UNRHYMED * (not rhymes)

    def _worth(self, lyric: Lyric) -> float:
        used, wording = self._used, lyric.wording
        return (
            lyric.worth
            + tuning.ON_TOPIC * self.topic.is_touched_by(lyric.words)
            - tuning.SYLLABLE_OFF * _beyond_slack(lyric, self._metre)
            - tuning.USED_PHRASE * len(wording.phrases & used.phrases)
            - tuning.USED_OPENING * used.openings[wording.opening]
            - tuning.USED_FIRST_WORD * used.first_words[wording.first_word]
            - tuning.USED_LAST_WORD * (lyric.last_word in self._rhymed)
        )

    def _syllables(self, line: Line) -> int:
        return sum(self._syllables_of(token.key) for token in line if token.is_word)


def _beyond_slack(lyric: Lyric, wanted: int) -> int:
    return max(0, abs(lyric.syllables - wanted) - tuning.SLACK)


def _are_too_alike(one: Lyric, other: Lyric) -> bool:
    return one.last_word == other.last_word or bool(one.wording.phrases & other.wording.phrases)


def _last_word_spot(line: Line) -> Spot:
    at = max(at for at, token in enumerate(line) if token.is_word)
    return Spot(line, at, at + 1)


def _as_sung(line: Line, may_ask: bool) -> Line:
    """Without the punctuation that tied it to the lines around it."""
    if bare(line[0].text) in _QUOTES or repairs([token.text for token in line]):
        line = tuple(token for token in line if bare(token.text) not in _QUOTES) or line
    dropped = _NOT_SUNG_LAST if may_ask else _NOT_SUNG_LAST | {"?"}
    while len(line) > 1 and bare(line[-1].text) in dropped:
        line = line[:-1]
    return line


def _is_unsingable(token: Token) -> bool:
    return not (is_plain_word(token) or bare(token.text) in _SUNG_MARKS)
