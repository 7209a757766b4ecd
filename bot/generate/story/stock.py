"""Many new sentences about a cast, each with what it is worth wherever it stands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, starmap
from typing import NamedTuple

from bot.chain import Spot
from bot.generate import english, openings, pieces
from bot.generate.compose import Composer
from bot.generate.joins import Draft
from bot.generate.lines import keys_of
from bot.generate.pieces import Wording
from bot.generate.story import sentences, tuning
from bot.generate.story.cast import Cast, Names, first_pronoun, name_of, pronoun_of
from bot.model import EDGE, Line


class Sentence(NamedTuple):
    line: Line
    worth: float
    words: list[str]
    wording: Wording
    is_speech: bool
    is_question: bool
    named: list[int]  # which of the cast the narrator names in it, in that order
    has_lead: bool


class Stock:
    def __init__(
        self, composer: Composer, names: Names, cast: Cast, scene: list[Line], is_prose: bool
    ) -> None:
        self._composer, self._names, self._is_prose = composer, names, is_prose
        self._chain, self._rng = chain, rng = composer.chains[0], composer.rng
        self._members = list(map(name_of, cast))
        self._is_english = english.is_spoken_by(chain)

        self._lead_spots = chain.draw_spots(keys_of(cast[0]), rng, tuning.LEAD_LINES)
        lines = [*scene, *(spot.line for spot in self._lead_spots)]
        for member in islice(cycle(cast), tuning.SCENES):
            lines += chain.draw_scene(keys_of(member), rng, tuning.SCENE_LINES)
        if len(set(lines)) < tuning.OTHER_LINES:  # the lead is rare
            lines += chain.draw_scene((), rng, tuning.FIRST_SCENE)
        self._lines = list(dict.fromkeys(lines))

        told = [line for line in self._lines if not sentences.is_speech(line)]
        personal = sum(not english.PERSONAL.isdisjoint(keys_of(line)) for line in told)
        self._is_impersonal = personal < tuning.PERSONAL_SHARE * len(told)
        self.pronouns = [pronoun_of(member, told) for member in cast]

    def about_the_cast(self) -> list[Sentence]:
        others = [line for line in self._lines if not self._has_lead(line)]
        self._rng.shuffle(others)
        others.sort(key=self._strangers)
        spots = [*self._lead_spots, *map(Spot, others[: tuning.OTHER_LINES])]
        is_scarce = self._chain.lines < tuning.OTHER_LINES
        if is_scarce:
            spots += (Spot(spot.line) for spot in self._lead_spots)
        made = self._made(spots, both_ways=is_scarce)
        return made if len(made) >= tuning.FEW_SENTENCES else made + self._composed(())

    def with_seed(self, seed: Line) -> Iterator[list[Sentence]]:
        """Sentences that hold the seed, and then worse ones in case none of those will do."""
        spots = openings.holding(self._chain, seed, self._rng)
        opening = self._chain.draw_spots([EDGE.key, *keys_of(seed)], self._rng, tuning.FEW_SPOTS)
        yield self._made(opening + spots, both_ways=len(spots) < tuning.FEW_SPOTS)
        yield self._made(openings.starting_with(self._chain, seed, self._rng), both_ways=True)
        yield self._composed(seed)
        yield list(filter(None, [self._sentence(seed, tuning.UNJOINED)]))

    def _composed(self, seed: Line) -> list[Sentence]:
        """Lines as /babble makes them, which works where joins are few."""
        lines = (self._composer.line(seed, anywhere=True) for _ in range(tuning.LINES_COMPOSED))
        made = (self._sentence(said.line, tuning.UNJOINED) for said in lines if said)
        return list(filter(None, made))

    def _made(self, spots: Sequence[Spot], both_ways: bool) -> list[Sentence]:
        worths = {d.line: d.worth for spot in spots for d in self._drafts(spot, both_ways)}
        return list(filter(None, starmap(self._sentence, worths.items())))

    def _drafts(self, spot: Spot, both_ways: bool) -> Iterator[Draft]:
        line, start, stop = spot
        wanted = min(max(len(line), tuning.FEWEST_TOKENS), self._rng.choice(tuning.SENTENCE_TOKENS))
        backward = start > len(line) - stop if stop else self._rng.random() < 0.5
        for way in (False, True) if both_ways else (backward,):
            drafts = pieces.drafts(self._composer, spot, wanted, backward=way)
            yield from drafts if both_ways else islice(drafts, tuning.DRAFTS_READ)

    def _sentence(self, draft: Line, worth: float) -> Sentence | None:
        words = pieces.word_keys(draft)
        if not 0 < len(words) <= tuning.SENTENCE_WORDS:
            return None
        asks = english.opens_a_question(words)
        line = sentences.with_stop(draft, "?" if asks else ".")
        if not (line and sentences.is_well_formed(line)):
            return None
        is_speech, is_question = sentences.is_speech(line), sentences.is_question(line)
        has_lead = self._has_lead(line)
        # Other sources have no speeches, but lines that sound like one.
        sounds_spoken = is_question or not english.SPOKEN_TO.isdisjoint(words)
        if sounds_spoken and not (self._is_prose or is_speech):
            line, is_speech = sentences.as_speech(line), True

        narrated = sentences.narrated(line)
        named = [member for member in self._who(narrated) if member is not None]
        worth -= tuning.STRANGER * (self._strangers(line) + sentences.is_addressed(draft))
        worth -= tuning.UNFINISHED * (self._is_prose and not sentences.has_stop(draft))
        worth -= tuning.SHORT * max(0, tuning.SHORT_WORDS - len(words)) * (not is_speech)
        worth -= tuning.UNREADABLE * (len(words) - sum(map(pieces.is_plain_word, line)))
        worth -= tuning.NAMED_TWICE * (max(Counter(self._who(line)).values(), default=1) > 1)
        worth -= tuning.COMMA * sentences.commas(line)
        worth -= tuning.INTERRUPTED * sentences.is_interrupted(line)
        if self._is_english:
            worth -= tuning.HALF_A_QUESTION * (asks != is_question)
            worth -= self._english_faults(narrated, named, is_speech)
        wording = Wording.of(words, tuning.PHRASE_WORDS)
        return Sentence(line, worth, words, wording, is_speech, is_question, named, has_lead)

    def _english_faults(self, narrated: Line, named: list[int], is_speech: bool) -> float:
        words = pieces.word_keys(narrated)
        is_personal = not english.PERSONAL.isdisjoint(words)
        cost = tuning.WRONG_PERSON * (self._is_impersonal and is_personal)
        opens_with_name = bool(named) and narrated[0].key in self._members[named[0]]
        cost += tuning.NO_VERB * (not (english.has_verb(words) or is_speech or opens_with_name))
        if named and (pronoun := first_pronoun(narrated)):
            fitting = {self.pronouns[member] or pronoun for member in named}
            cost += tuning.WRONG_PRONOUN * (pronoun not in fitting)
        return cost

    def _who(self, line: Line) -> list[int | None]:
        """For each name, which of the cast it is, or None."""
        names = (name_of(line[start:stop]) for _, start, stop in self._names.mentions(line))
        return [
            next((at for at, member in enumerate(self._members) if name <= member), None)
            for name in names
        ]

    def _has_lead(self, line: Line) -> bool:
        return self._members[0] <= name_of(line)

    def _strangers(self, line: Line) -> int:
        return self._who(line).count(None)
