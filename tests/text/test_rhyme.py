import pytest

from bot.text.sound.rhyme import rhyme

FAMILIES = [
    "night light bite Tonight",
    "blue true through you",
    "sea me free",
    "door floor more before",
    "rain again lane",
    "day away grey",
    "love above",
    "move prove",
    "now how",
    "snow go though",
    "eyes skies wise",
    "ice twice",
    "good could",
    "mood food",
    "town down",
    "stone known",
    *("ring sing", "hoping coping", "hopping stopping", "crying denying sighing", "loving shoving"),
    *("tried denied ride", "missed list kissed", "waited hated", "kisses misses", "loves gloves"),
    *("never forever", "lover discover", "higher fire", "station creation", "sadly gladly"),
    *("table label", "funny money", "remember december", "believe leave", "request best"),
    *("don't won’t", "return learn", "yellow fellow", "feather together"),
]


@pytest.mark.parametrize("family", FAMILIES)
def test_rhyming_words_share_a_key(family: str) -> None:
    [shared] = {rhyme(word) for word in family.split()}
    assert shared


def test_words_that_do_not_rhyme_differ() -> None:
    assert len({rhyme(family.split()[0]) for family in FAMILIES}) == len(FAMILIES)


@pytest.mark.parametrize("word", ["", "42", "猫", "bow", "quiet", "mountain", "delicate", "family"])
def test_a_doubtful_word_has_no_key(word: str) -> None:
    assert rhyme(word) == ""
