"""A story: paragraphs of narration and exchanges of speech in turn, each the best in stock."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from bot.generate import english, pieces
from bot.generate.compose import Composer
from bot.generate.gate import Said
from bot.generate.lines import keys_of, text_of
from bot.generate.pieces import Part, Piece, Topic, Used, Wording
from bot.generate.story import sentences, tuning
from bot.generate.story.cast import Cast, Names, cast_of, lead_of
from bot.generate.story.stock import Sentence, Stock
from bot.generate.titles import Title, Titler
from bot.model import Line

Fit = Callable[[Sentence], float]  # what a sentence gains or loses in some place


class Story(NamedTuple):
    piece: Piece
    cast: Cast


class _Told(NamedTuple):
    sentence: Sentence
    said: Said


def story(composer: Composer, seed: Line, is_prose: bool) -> Story:
    scene, names = _first_scene(composer, seed)
    if not (lead := lead_of(composer.chains[0], names, scene, seed)):
        raise pieces.too_little(composer, "a story")
    cast = cast_of(names, scene, lead)
    teller = _Teller(composer, Stock(composer, names, cast, scene, is_prose), [])
    parts = teller.tell(seed)
    return Story(Piece(teller.title(lead), parts), cast)


def next_part(composer: Composer, cast: Cast, before: list[str], is_prose: bool) -> list[Part]:
    """`before` are the keys of the last part's words."""
    scene, names = _first_scene(composer, cast[0])
    return _Teller(composer, Stock(composer, names, cast, scene, is_prose), before).tell(())


def _first_scene(composer: Composer, lead: Line) -> tuple[list[Line], Names]:
    """A seed whose neighbours were learned together may still never have been said whole."""
    chain, rng, keys, size = composer.chains[0], composer.rng, keys_of(lead), tuning.FIRST_SCENE
    scene = chain.draw_scene(keys, rng, size) or chain.draw_scene(keys[-1:], rng, size)
    return scene, Names(chain, rng, scene)


class _Teller:
    def __init__(self, composer: Composer, stock: Stock, before: list[str]) -> None:
        self._composer, self._rng, self._stock = composer, composer.rng, stock
        made = stock.about_the_cast()
        self._narration = [each for each in made if not each.is_speech]
        self._speeches = [each for each in made if each.is_speech]
        self._before = Wording.of(before, tuning.PHRASE_WORDS).phrases
        self._length = self._rng.choice(tuning.WORDS)
        self._told: list[_Told] = []
        self._paragraphs: list[list[str]] = []
        self._used, self._topic = Used(), Topic(composer.chains[0])
        self._subject = 0  # who of the cast was last told of

    def tell(self, seed: Line) -> list[Part]:
        opens = partial(self._opens_story, seed)
        for firsts in self._stock.with_seed(seed) if seed else [self._narration + self._speeches]:
            if self._add(self._best(firsts, opens), new_paragraph=True):
                break
        else:
            raise pieces.too_little(self._composer, "a story")
        # The last sentence is set aside now, as a small stock may be used up by then.
        if last := self._best(self._narration, self._closes_story):
            self._used.add(last.wording)
            self._length -= len(last.words)

        told = 0
        while told < len(self._told) and self._has_room():
            told = len(self._told)
            self._narrate()
            self._converse()
        if last:
            self._add(last, self._told[-1].sentence.is_speech or bool(self._echo(last)))
        if len(self._told) < tuning.FEWEST_SENTENCES:
            raise pieces.too_little(self._composer, "a story")
        return [Part(sentences.paragraph(texts)) for texts in self._paragraphs]

    def title(self, lead: Line) -> str:
        titler = Titler(self._composer.chains[0], self._composer.gate)
        lines = (sentence.line for sentence, _ in self._told if not sentence.is_speech)
        titles = [title for line in lines for title in titler.titles(line)]
        opening = self._told[0].said.text
        return titler.best(titles, opening) or titler.best([Title(0, lead)], opening)

    def _has_room(self) -> bool:
        """For one more sentence, and the last."""
        characters = sum(len(said.text) + len("\n\n") for _, said in self._told)
        return (
            characters + 2 * tuning.SENTENCE_CHARACTERS < tuning.MOST_CHARACTERS
            and sum(len(sentence.words) for sentence, _ in self._told) < self._length
        )

    def _narrate(self) -> None:
        words, first = self._rng.choice(tuning.PARAGRAPH_WORDS), self._told[0].sentence
        is_open = len(self._told) == 1 and not first.is_speech
        words -= len(first.words) if is_open else 0
        while words > 0 and self._has_room():
            fit = self._goes_on if is_open else self._opens_paragraph
            if not self._add(self._next(self._narration, fit), new_paragraph=not is_open):
                return
            is_open, words = True, words - len(self._told[-1].sentence.words)

    def _converse(self) -> None:
        good = [each for each in self._speeches if each.worth > tuning.LEAST_WORTH]
        for turn in range(self._rng.choice(tuning.SPEECHES)):
            fit = self._answers if turn else self._opens_exchange
            if not (self._has_room() and self._add(self._next(good, fit), new_paragraph=True)):
                return

    def _add(self, sentence: Sentence | None, new_paragraph: bool) -> bool:
        if not (sentence and (said := self._composer.gate.shown(sentence.line, self._clashes))):
            return False
        if new_paragraph:
            self._paragraphs.append([])
        self._paragraphs[-1].append(said.text)
        self._told.append(_Told(sentence, said))
        self._used.add(sentence.wording)
        self._topic.add(sentence.line)
        self._subject = sentence.named[0] if sentence.named else self._subject
        return True

    def _next(self, choices: Iterable[Sentence], fit: Fit) -> Sentence | None:
        return self._best(choices, lambda each: fit(each) - self._echo(each))

    def _best(self, choices: Iterable[Sentence], fit: Fit) -> Sentence | None:
        new = (each for each in choices if not self._repeats(each.wording))
        ranked = sorted(new, key=lambda each: self._worth(each) + fit(each), reverse=True)
        gate = self._composer.gate
        return next((each for each in ranked if gate.passed(each.line, self._clashes)), None)

    def _repeats(self, wording: Wording) -> bool:
        phrases = len(wording.phrases & self._used.phrases)
        return wording.opening in self._used.openings or phrases > tuning.MOST_USED_PHRASES

    def _clashes(self, line: Line) -> bool:
        before = " ".join(said.text for _, said in self._told[-tuning.NEAR_SENTENCES :])
        blocks = self._composer.gate.blocklist.blocks
        return pieces.has_a_star(line) or blocks(f"{before} {text_of(line)}")

    def _worth(self, sentence: Sentence) -> float:
        wording = sentence.wording
        return (
            sentence.worth
            + tuning.ON_TOPIC * self._topic.is_touched_by(sentence.words)
            - tuning.USED_PHRASE * len(wording.phrases & self._used.phrases)
            - tuning.TOLD_BEFORE * len(wording.phrases & self._before)
            - tuning.USED_FIRST_WORD * self._used.first_words[wording.first_word]
        )

    def _echo(self, sentence: Sentence) -> float:
        near = (each.wording.first_word for each, _ in self._told[-tuning.NEAR_SENTENCES :])
        return tuning.NEAR_FIRST_WORD * (sentence.wording.first_word in near)

    def _opens_story(self, seed: Line, sentence: Sentence) -> float:
        starts_with_seed = keys_of(sentence.line[: len(seed)]) == keys_of(seed)
        worth = self._opens_paragraph(sentence) + tuning.SEED_FIRST * starts_with_seed
        return worth - tuning.GOING_ON * sentence.is_speech

    def _opens_paragraph(self, sentence: Sentence) -> float:
        first = sentence.wording.first_word
        leans_back = first in english.GOING_ON or first in english.PRONOUN_OF
        return tuning.LEAD_NAMED * sentence.has_lead - tuning.GOING_ON * leans_back

    def _goes_on(self, sentence: Sentence) -> float:
        if pronoun := english.PRONOUN_OF.get(sentence.wording.first_word):
            fits = self._stock.pronouns[self._subject] in (pronoun, "")
            return tuning.CAST_NAMED if fits else -tuning.WRONG_PRONOUN
        return tuning.CAST_NAMED * any(member != self._subject for member in sentence.named)

    def _closes_story(self, sentence: Sentence) -> float:
        return self._opens_paragraph(sentence) - tuning.LEAD_NAMED * sentence.is_question

    def _opens_exchange(self, sentence: Sentence) -> float:
        return tuning.SPEAKER_NAMED * bool(sentence.named) + tuning.QUESTION * sentence.is_question

    def _answers(self, sentence: Sentence) -> float:
        before = self._told[-1].sentence
        is_same_speaker = bool(sentence.named) and sentence.named[:1] == before.named[:1]
        worth = tuning.CAST_NAMED * bool(sentence.named) - tuning.QUESTION * sentence.is_question
        return worth - tuning.SAME_SPEAKER * is_same_speaker
