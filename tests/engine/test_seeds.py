"""A known seed is in the line, whole, and spelled as it was learned."""

from random import Random

import pytest

from bot.engine import moderation
from bot.engine.speaking import speak, words
from bot.errors import BabbleError
from bot.model import TERMINAL, Wildness
from tests.engine.helpers import replies, say, small_talk, taught, teach


@pytest.mark.parametrize("wildness", Wildness)
@pytest.mark.parametrize("anywhere", [False, True])
@pytest.mark.parametrize(
    ("text", "seed"),
    [
        ("we like to bake pie and we think the pie is grand", "pie is grand"),
        ("one two three four five six", "two three four five six"),
        ("🍕 pizza beats soup", "🍕 pizza"),
    ],
)
def test_a_line_that_must_be_cut_keeps_its_whole_seed(text, seed, anywhere, wildness):
    for line in say(taught([text]), 3, seed=seed, anywhere=anywhere, wildness=wildness):
        assert seed in line


def test_a_seed_that_is_a_whole_long_message_is_shortened_and_says_so():
    text = "one two three four five six"
    speech = taught([text]).call(speak.speak, 0, TERMINAL, speak.Request(text), Random(1))
    assert (speech.text, speech.seed_shortened) == ("one two three four five", True)


def test_a_spelling_that_was_learned_is_kept_and_another_gives_the_usual():
    db = taught(["Rose won", "a rose fell", "my rose fell", "no rose fell"])
    assert say(db, 1, seed="Rose")[0].startswith("Rose")
    assert say(db, 1, seed="ROSE")[0].startswith("rose")


def test_a_line_grown_backward_starts_as_lines_do():
    assert say(taught(["The vet", "the end"]), 1, seed="vet")[0].startswith("The ")


def test_an_emoji_is_found_with_or_without_its_picture_mark():
    assert say(taught(["❤️ for all"]), 1, seed="❤") == ["❤️ for all"]


def test_an_emoji_counts_as_something_that_follows():
    assert say(taught(["so much fun 🎉"]), 1, seed="fun") == ["fun 🎉"]


def test_a_mark_alone_is_no_seed():
    with pytest.raises(BabbleError, match="a word or an emoji"):
        say(taught(["cats, dogs"]), 1, seed=",")


def test_the_last_word_is_completed_from_what_follows_the_words_before():
    db = taught(["how do i", "in in in", "it it it"])
    assert db.call(words.complete, 0, TERMINAL, ["server"], "how do i", 25) == ["how do i"]


def test_an_emoji_is_not_echoed():
    assert replies(taught(["🎉"]), 1, "🎉") != ["🎉"]


def test_sources_without_a_shared_word_are_still_mixed():
    db = teach(taught(["кот спит на окне", "пёс бежит по двору"]), small_talk(50), source="talk")
    for line in say(db, 10, mix="talk"):
        assert not line.isascii() and any(word.isascii() for word in line.split())


def test_markup_inside_a_word_does_not_hide_it_from_the_blocklist():
    db = taught(["that is **b**adword ok", "that is fine"])
    db.call(moderation.block, 0, "badword")
    assert not any("adword" in line for line in say(db, 30))


def test_stars_of_different_lines_cannot_pair_up():
    (text,) = say(taught(["so 4*5 then", "it is 2*3 here", "no stars"]), 1, lines=3)
    assert text.count("*") == 1
