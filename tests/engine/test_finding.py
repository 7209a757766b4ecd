"""Finding messages by their words."""

from itertools import compress
from random import Random

import pytest

from bot.model import Message
from bot.text.clean import clean
from bot.volumes import finding, making


def holding(words, texts):
    volume = making.from_messages([Message(at, clean(text)) for at, text in enumerate(texts)])
    return list(compress(texts, finding.holding(volume, finding.Phrase.of(words))))


@pytest.mark.parametrize(
    ("words", "found", "spared"),
    [
        ("ass", ["an ASS", "bad-ass!", "*ass*"], ["class", "assert"]),
        ("smith", ["j.smith's desk", "@Smith", "smith_99"], ["smithy"]),
        ("big dog", ["a Big, dog", "big-dog", "big\ndog"], ["big red dog", "so big", "dog big"]),
        ("555-0142", ["555 0142", "x4155550142y", "555.01.42 ok"], ["555 a 0142", "<@15550142>"]),
        ("0142", ["try 555-0142"], ["90142"]),
        ("Straße", ["STRASSE 4"], ["strassen"]),
        ("cafe\u0301", ["Café!"], ["cafe"]),
        ("don't", ["I don’t"], ["don"]),
        ("東京", ["明日は東京都に行く"], ["京都の東"]),
        ("кот", ["мой Кот"], ["который"]),
        ("👍", ["ok👍🏽"], ["ok 👎"]),
        (":kekw:", ["<:KEKW:123>", "<a:kekw:456>"], ["<:kek:123>"]),
        ("<@!42>", ["hi <@42>"], ["42", "<@420>"]),
        ("ha ha", ["oh ha ha ha"], ["ha", "ha", "oh ha oh ha"]),
    ],
)
def test_words_are_found_as_a_moderator_would_expect(words, found, spared):
    assert holding(words, [*spared, *found]) == found


def test_it_agrees_with_a_plain_search():
    rng, words = Random(1), ["a", "an", "ant", "b", "7"]
    said = [rng.choices(words, k=rng.randint(1, 6)) for _ in range(300)]
    texts = [
        "x " + "".join(word + rng.choice([" ", ", ", "-", " ... "]) for word in each)
        for each in said
    ]
    for _ in range(40):
        phrase = " ".join(rng.choices(words, k=rng.randint(1, 3)))
        wanted = [f" {phrase} " in f" {' '.join(each)} " for each in said]
        assert holding(phrase, texts) == list(compress(texts, wanted))
