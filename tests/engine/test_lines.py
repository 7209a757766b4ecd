"""What generated lines are like. Every draw is seeded."""

from collections import Counter
from itertools import pairwise

import pytest

from bot.engine.speaking import explore, lyrics
from bot.model import TERMINAL, Wildness
from bot.text.sound.rhyme import rhyme
from tests.engine.helpers import say, small_talk, taught, teach, words

FOX = "the quick brown fox jumps over the lazy dog"


def holds(line, run):
    return f" {' '.join(run)} " in f" {' '.join(line)} "


def test_wild_lines_follow_the_counts_of_the_one_word_chain():
    db = taught(["a b x"] * 6 + ["a c"] * 2 + ["d B y"] * 2)
    drawn = Counter(line.lower() for line in say(db, 3000, wildness=Wildness.WILD))
    chances = {"a b x": 0.45, "a b y": 0.15, "a c": 0.2, "d b x": 0.15, "d b y": 0.05}
    assert drawn.keys() == chances.keys()
    chi_squared = sum((drawn[line] - 3000 * p) ** 2 / (3000 * p) for line, p in chances.items())
    assert chi_squared < 18.5  # four degrees of freedom, one time in a thousand


def test_wild_draws_by_the_counts_of_a_volume():
    db = taught([f"n{n} go left" for n in range(1500)] + [f"m{n} go right" for n in range(500)])
    drawn = Counter(say(db, 600, seed="go", wildness=Wildness.WILD))
    assert 410 < drawn["go left"] < 490
    assert drawn["go left"] + drawn["go right"] == 600


@pytest.mark.parametrize("wildness", Wildness)
@pytest.mark.parametrize("text", [FOX, "ha " * 600, "one two three four five six", "hi", ")", "🙂"])
def test_every_walk_ends_with_an_answer_that_is_no_whole_long_message(text, wildness):
    for line in say(taught([text, "ok"]), 5, wildness=wildness):
        assert line
        assert len(words(text)) < 6 or not holds(words(line), words(text))


def test_other_case_or_punctuation_does_not_make_a_copy_new():
    db = taught(["We don't walk to the harbour today", "we dont walk, home", "so walk, to THE sea"])
    for line in say(db, 200, wildness=Wildness.WILD):
        assert not holds(words(line), words("we dont walk to the harbour today"))


def test_a_line_is_no_near_copy_where_the_data_allows():
    messages = lyrics.lines()
    learned = [words(message) for message in messages]

    def is_near_copy(line):
        size = int(0.7 * len(line)) + 1
        runs = [line[at : at + size] for at in range(len(line) - size + 1)]
        return any(holds(message, run) for message in learned for run in runs)

    lines = [line for line in map(words, say(taught(messages), 100)) if len(line) >= 8]
    assert len(lines) > 20 and not any(map(is_near_copy, lines))


@pytest.mark.parametrize("varied", [False, True])
def test_a_pasted_advert_does_not_take_over(varied):
    advert = "grab free gems near the pond at megadeals before it is gone for good"
    copies = [f"{advert} x{n}" if varied else advert for n in range(1500)]
    lines = say(taught(small_talk(3500) + copies), 300)
    assert sum("gems" in line or "megadeals" in line for line in lines) <= 9  # in proportion, 90


def test_tame_joins_at_longer_contexts_than_wild():
    learned = {tuple(w[at : at + 4]) for w in map(words, lyrics.lines()) for at in range(len(w))}

    def familiar(wildness):
        lines = map(words, say(taught([]), 40, source="lyrics", wildness=wildness))
        runs = [tuple(line[at : at + 4]) for line in lines for at in range(len(line) - 3)]
        return sum(run in learned for run in runs) / len(runs)

    assert familiar(Wildness.TAME) > familiar(Wildness.NORMAL) > familiar(Wildness.WILD)


def test_anywhere_grows_both_ways_and_keeps_spellings():
    db = taught(["NASA lent iPhones", "nasa is big", "nasa again"])
    assert set(say(db, 5, seed="LENT", anywhere=True)) == {"NASA lent iPhones"}


@pytest.mark.parametrize("wildness", Wildness)
def test_a_word_that_only_ends_lines_is_grown_backward(wildness):
    db = taught([*small_talk(200), "he plays kazoo!"])
    assert set(say(db, 3, seed="KAZOO", wildness=wildness)) == {"he plays kazoo!"}


def test_a_mix_gives_a_small_and_a_large_source_about_half_the_say_each():
    large = [f"{' '.join(f'L{n % (7 + k)}x{k}' for k in range(4))} in the " for n in range(3000)]
    large = [
        line + " ".join(f"L{n % (5 + k)}y{k}" for k in range(5)) for n, line in enumerate(large)
    ]
    db = teach(taught(large), [line.replace("L", "S") for line in large[:30]], source="small")
    lines = say(db, 40, mix="small")
    assert all("L" in line and "S" in line for line in lines)
    said = Counter("".join(lines))
    assert 0.4 < said["S"] / (said["S"] + said["L"]) < 0.6


def test_the_lyrics_are_at_least_2500_distinct_lines():
    assert len({line.casefold() for line in lyrics.lines()}) >= 2500


def test_of_1000_lyric_lines_950_differ_and_none_is_a_long_line_of_the_corpus():
    corpus = {tuple(words(line)) for line in lyrics.lines()}
    lines = say(taught([]), 1000, source="lyrics")
    assert len(set(lines)) >= 950
    assert not any(len(line) >= 6 and tuple(line) in corpus for line in map(words, lines))
    assert not any(next(filter(str.isalpha, line)).islower() for line in lines)


def test_a_verse_rhymes_in_couplets():
    for verse in say(taught([]), 4, source="lyrics", lines=8):
        ends = [words(line)[-1] for line in verse.split("\n")]
        assert len(ends) == 8
        for first, second in list(pairwise(ends))[::2]:
            assert first != second
            assert rhyme(first) == rhyme(second) != ""


def test_different_words_are_counted_once_across_a_volume_and_the_tail():
    session = teach(taught(["it's a tab", "Its bat!"] * 3000), ["A its, tab bats"])
    assert session.call(explore.stats, 0, TERMINAL, "server").words == 6
