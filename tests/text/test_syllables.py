import pytest

from bot.text.sound.syllables import syllables

COUNTS = {
    0: "... 🙂",
    1: "the make makes loved played tongue yes don't hmm 猫 дом 12",
    2: "table wishes wanted lovely something going lion quiet didn't Every maybe 7 20 casa 안녕",
    3: "beautiful basically idea anyone well-meaning brb 21 corazón молоко さくら",
    4: "appreciate information καλημέρα большинство-то",
}


@pytest.mark.parametrize("count", COUNTS)
def test_syllables_are_counted_from_spelling(count):
    counted = {word: syllables(word) for word in COUNTS[count].split()}
    assert counted == dict.fromkeys(counted, count)


@pytest.mark.parametrize("word", ["مرحبا", "שלום", "नमस्ते", "แมว", "1984"])
def test_other_scripts_and_long_numbers_get_a_likely_count(word):
    assert 1 <= syllables(word) <= 2 * len(word)
