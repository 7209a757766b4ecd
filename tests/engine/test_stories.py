"""What stories are like. Every draw is seeded."""

import re
from collections import Counter
from itertools import pairwise, product
from random import Random

import pytest

from bot.engine import moderation
from bot.engine.speaking import writing
from bot.engine.speaking.writing import Form
from bot.errors import BabbleError
from bot.model import TERMINAL
from tests.engine import tales
from tests.engine.helpers import small_talk, taught, words
from tests.engine.tales import HOUSES, people_in, sentences_of, with_corpus, written


@pytest.fixture(scope="module")
def saga():
    return with_corpus(tales.saga())


@pytest.fixture(scope="module")
def short():
    session = with_corpus(tales.SHORT_STORY)
    return session, [each.piece for each in written(session, Form.STORY, 8, seed="Marlow")]


def phrases(text, size):
    found = words(text)
    return [tuple(found[at : at + size]) for at in range(len(found) - size + 1)]


def test_a_story_has_a_title_and_200_to_300_words_and_ends_in_narration(short):
    for piece in short[1]:
        assert piece.title[0].isupper() and piece.title[-1].isalpha()
        assert 200 <= len(piece.text.split()) <= 300
        assert piece.parts[-1].text.endswith(".") and '"' not in piece.parts[-1].text


def test_each_speech_is_whole_and_has_a_paragraph_of_its_own(short):
    speeches = [part.text for piece in short[1] for part in piece.parts if '"' in part.text]
    assert len(speeches) > 16
    for speech in speeches:
        assert speech.startswith('"') and speech.count('"') == 2
        assert ". " not in speech


def test_a_story_from_thirty_sentences_does_not_loop(short):
    for piece in short[1]:
        sentences = sentences_of(piece)
        assert len({tuple(words(each)[:2]) for each in sentences}) == len(sentences)
        said = Counter(phrase for each in sentences for phrase in set(phrases(each, 5)))
        assert max(said.values()) == 1


@pytest.mark.parametrize("form", [Form.SONG, Form.STORY])
def test_no_line_is_a_copy_even_where_most_joins_make_one(form):
    every = product(["we", "they", "men", "cats"], ["saw", "hid", "lost", "sold"], "abcde", "vwxyz")
    lines = [f"{who} {did} the {a}o in the {b}ay" for who, did, a, b in every]
    learned = Random(1).sample(lines, 300)
    for each in written(taught(learned), form, 2):
        said = re.split(r"[.\n]+ ?", each.piece.text.lower())
        assert set(said) & set(lines) and set(said).isdisjoint(learned)


def test_speech_and_narration_never_pass_into_each_other(saga):
    for story in written(saga, Form.STORY, 4):
        for part in story.piece.parts:
            assert re.fullmatch(r"[^“”]+|“[^“”]+” (said|cried) \w+\.", part.text)


def test_no_sentence_announces_a_speech_that_does_not_come():
    announcing = [f"Then {line} and thus addressed her:" for line in small_talk(200, seed=2)]
    text = "\n\n".join([*(f"So {line}." for line in small_talk(20)), *announcing])
    (story,) = written(with_corpus(text), Form.STORY, 1)
    assert "addressed her" not in story.piece.text


def test_the_lead_returns_throughout_and_no_stranger_wanders_in(saga):
    for house in HOUSES:
        (story,) = written(saga, Form.STORY, 1, seed=house[1].lower())
        told = [part.text for part in story.piece.parts if "“" not in part.text]
        assert len(told) >= 3 and all(house[1] in paragraph for paragraph in told)
        assert people_in(story.piece.text) <= set(story.next.cast)
        assert set(house) <= set(story.next.cast)


def test_without_a_seed_the_lead_is_a_character(saga):
    for story in written(saga, Form.STORY, 4):
        assert people_in(story.next.cast[0])


def test_the_next_part_has_the_same_cast_and_other_words(saga):
    (first,) = written(saga, Form.STORY, 1, seed="Tansy")

    def following(before):
        return saga.call(writing.go_on, 0, TERMINAL, first.next, before, Random(1))

    second = following(first.piece.text)
    assert (second.piece.title, second.next.part) == ("Part 2", 3)
    assert "Tansy" in people_in(second.piece.text) <= set(first.next.cast)

    def repeated(piece):
        return len(set(phrases(piece.text, 4)) & set(phrases(first.piece.text, 4)))

    assert repeated(second.piece) < repeated(following("").piece)


def test_blocked_words_do_not_meet_across_sentences_or_under_the_title():
    session = with_corpus(tales.SHORT_STORY)
    (free,) = written(session, Form.STORY, 1, seed="Marlow")
    texts = [free.piece.title, *sentences_of(free.piece)]
    seams = [(words(one)[-1], words(other)[0]) for one, other in pairwise(texts)]
    for seam in seams[0], seams[2], seams[5]:
        session.call(moderation.block, 0, " ".join(seam))
        (story,) = written(session, Form.STORY, 1, seed="Marlow")
        assert seam not in phrases(story.piece.text, 2)
        session.call(moderation.unblock, 0, " ".join(seam))


def test_chat_is_told_in_sentences_and_its_questions_are_speeches():
    chat = small_talk(300)
    chat += [f"did you see how {line}" for line in small_talk(60, seed=2)]
    (story,) = written(taught(chat), Form.STORY, 1, seed="plumber")
    speeches = [part.text for part in story.piece.parts if part.text.startswith("“")]
    assert any(speech.startswith("“Did you") and speech.endswith("?”") for speech in speeches)
    for part in story.piece.parts:
        assert part.text in speeches or (part.text[0].isupper() and part.text.endswith("."))


def test_a_story_of_long_words_still_fits_a_message():
    long = tales.saga().replace("l", "l" * 20)
    (story,) = written(with_corpus(long), Form.STORY, 1)
    assert 1200 < len(story.piece.text) < 1900


@pytest.mark.parametrize("form", [Form.SONG, Form.STORY])
@pytest.mark.parametrize("texts", [["hi"], [")"], ["🙂", "ok"], ["ha " * 600], ["a b c d e f g"]])
def test_too_little_text_gives_a_reason(texts, form):
    with pytest.raises(BabbleError, match=f"too little here to make a {form}|could not make that"):
        written(taught(texts), form, 1)
