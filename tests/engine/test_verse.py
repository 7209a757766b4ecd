"""What songs and verses are like. Every draw is seeded."""

from itertools import pairwise
from random import Random
from statistics import mean, median

import pytest

from bot.engine import moderation
from bot.engine.speaking import lyrics
from bot.engine.speaking.writing import Form
from bot.generate import english
from bot.model import Length, Style, Token, Wildness
from bot.text.sound.rhyme import rhyme
from bot.text.sound.syllables import syllables
from tests.engine import tales
from tests.engine.helpers import in_memory, say, small_talk, taught, words
from tests.engine.tales import with_corpus, written


@pytest.fixture(scope="module")
def songs():
    return [each.piece for each in written(in_memory(), Form.SONG, 10, "lyrics")]


def length(line):
    return sum(map(syllables, line.split()))


def couplets(texts):
    return [pair for text in texts for pair in list(pairwise(text.split("\n")))[::2]]


def stanzas(song):
    return [part.text for part in dict.fromkeys(song.parts)]


def evenness(pairs):
    return mean(abs(length(first) - length(second)) <= 1 for first, second in pairs)


def test_a_song_has_verses_a_bridge_and_a_chorus_around_its_title(songs):
    for song in songs:
        labels = [part.label for part in song.parts]
        assert labels == ["Verse 1", "Chorus", "Verse 2", "Chorus", "Bridge", "Chorus"]
        assert song.parts[1] == song.parts[3] == song.parts[5]
        hook, _, _, last = song.parts[1].text.split("\n")
        assert hook == last and song.title.casefold() in hook.casefold()
        assert song.title[0].isupper() and len(song.title.split()) <= 6


def test_a_songs_couplets_rhyme_and_scan_and_no_last_word_comes_twice(songs):
    pairs = couplets(stanza for song in songs for stanza in stanzas(song))
    assert mean(rhyme(words(a)[-1]) == rhyme(words(b)[-1]) != "" for a, b in pairs) > 0.9
    assert evenness(pairs) > 0.85
    for song in songs:
        ends = [words(line)[-1] for line in set("\n".join(stanzas(song)).split("\n"))]
        assert len(set(ends)) == len(ends)


def test_every_line_and_title_ends_as_a_learned_line_does_and_is_none(songs):
    learned = [words(line) for line in lyrics.lines()]
    last_words = {line[-1] for line in learned}
    for song in songs:
        for line in map(words, filter(None, song.text.split("\n"))):
            assert line[-1] in last_words and (line not in learned or len(line) < 4)


@pytest.mark.parametrize("seed", ["moon", "the morning", "kraken", "and", "nevermore"])
def test_the_seed_is_in_the_chorus(seed):
    for song in written(in_memory(), Form.SONG, 2, "lyrics", seed):
        assert seed in song.piece.parts[1].text.casefold()


def test_a_verse_keeps_its_sources_length_unless_asked():
    def verses(**options):
        return say(in_memory(), 10, source="lyrics", lines=4, **options)

    def usual(texts):
        return median(length(line) for text in texts for line in text.split("\n"))

    plain = verses()
    assert evenness(couplets(plain)) > 0.85
    assert abs(usual(plain) - usual(lyrics.lines())) <= 1
    assert usual(verses(length=Length.SHORT)) < usual(verses(length=Length.LONG))


@pytest.mark.parametrize("wildness", Wildness)
def test_a_verse_starts_with_its_seed_and_has_an_odd_number_of_lines_if_asked(wildness):
    for verse in say(in_memory(), 3, source="lyrics", lines=3, seed="morning", wildness=wildness):
        assert verse.startswith("Morning") and verse.count("\n") == 2


def test_prose_is_sung_in_short_lines_without_its_quotes_and_full_stops():
    (song,) = written(with_corpus(tales.SHORT_STORY), Form.SONG, 1)
    lines = "\n".join(stanzas(song.piece)).split("\n")
    assert len(lines) == 14 and median(map(length, lines)) <= 13
    assert not any(line.endswith(".") or line.startswith('"') for line in lines)


def test_another_language_gets_even_stanzas_that_rhyme_by_their_letters():
    rng = Random(1)
    who = ["кот", "старый мельник", "наша соседка", "ветер", "весёлый капитан", "дед"]
    did = ["спит", "поёт", "танцует", "долго гуляет", "ждёт", "читает книгу"]
    where = [
        "горе",
        "заре",
        "дворе",
        "ковре",
        "реке",
        "руке",
        "песке",
        "замке",
        "стене",
        "окне",
        "луне",
        "волне",
    ]
    lines = {" ".join([*map(rng.choice, (who, did)), "на", rng.choice(where)]) for _ in range(90)}
    songs = written(with_corpus("\n".join(sorted(lines)), Style.LINES), Form.SONG, 3)
    pairs = couplets(stanza for song in songs for stanza in stanzas(song.piece))
    assert len(pairs) >= 15 and evenness(pairs) > 0.7
    assert any(first[-3:] == second[-3:] for first, second in pairs)


def test_a_title_does_not_break_off_where_it_cannot_be_joined():
    titles = ["Who Is Your Celebrity Ex Based On Your Breakfast", "Ten Otters Ranked By Charm"]
    session = with_corpus("\n".join(titles), Style.LINES)
    for line in say(session, 20) + say(session, 5, seed="Who Is"):
        assert line.endswith(("Breakfast", "Charm")) or line == "Who Is"


def test_blocked_words_do_not_meet_across_the_ends_of_lines():
    session = in_memory()
    (free,) = written(session, Form.SONG, 1, "lyrics")
    lines = [line.split() for line in free.piece.text.split("\n") if line]
    for at in (0, 1, 4, 8):  # under the title, in a couplet, and before and after the chorus
        seam = f"{lines[at][-1]} {lines[at + 1][0]}"
        session.call(moderation.block, 0, seam)
        (song,) = written(session, Form.SONG, 1, "lyrics")
        assert f" {seam} " not in f" {' '.join(song.piece.text.split())} "
        session.call(moderation.unblock, 0, seam)


def test_a_song_has_no_star_to_pair_up_and_no_line_too_long_for_the_message():
    chat = [line.replace("the", "2*3", 1) for line in small_talk(300)] + small_talk(40, seed=2)
    chat += [line.replace("e", "e" * 12) for line in small_talk(300, seed=3)]
    for song in written(taught(chat), Form.SONG, 3):
        assert "*" not in song.piece.text and max(map(len, song.piece.text.split("\n"))) <= 75


@pytest.mark.parametrize(
    ("text", "runs_on"),
    [
        ("there's a mouse in the corner is a chair", True),
        ("she walked to the end of the road was long", True),
        ("if you love the miller has no fault", True),
        ("she never was at home when the bell had rung", False),
        ("i told him it was late and the moon is up", False),
    ],
)
def test_a_clause_with_two_verbs_is_noticed(text, runs_on):
    assert english.runs_on(tuple(Token(word, word, True) for word in text.split())) is runs_on
