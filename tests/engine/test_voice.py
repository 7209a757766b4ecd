"""Lines sound like their source, and answers like its members'. Every draw is seeded."""

from collections import Counter
from random import Random
from statistics import mean, median

import pytest

from bot.engine import moderation
from bot.engine.learning import forget
from bot.engine.speaking import writing
from bot.errors import TooHard
from bot.model import TERMINAL, Length
from bot.store.chosen.consent import Rule
from tests.engine.helpers import replies, say, small_talk, taught, teach, words

DOZEN = [
    *("anyone up for darts later", "ha", "i lost my other glove again", "🦆", "who moved the jam"),
    *("not me", "the bus was late so i walked the whole way", "ok", "that film was far too long"),
    *("see you at the quiz", "my plant has a new leaf", "bring snacks please"),
]


def lengths(lines):
    return [len(line.split()) for line in lines]


def talk(size):
    """Long and short messages by several members in turn."""
    rng = Random(3)
    texts = [" ".join(text.split()[: rng.choice([4, 5, 7, 20])]) for text in small_talk(size)]
    return [(text, rng.randint(1, 9)) for text in texts]


def test_lines_are_as_long_as_the_sources_own_and_can_be_steered():
    messages = talk(2000)
    session = taught(messages)
    short, usual, long = (mean(lengths(say(session, 150, length=each))) for each in Length)
    assert abs(usual - mean(lengths(text for text, _ in messages))) <= 1
    assert short <= usual - 1.5 and usual + 2 <= long


def test_an_imitation_has_the_members_own_length():
    terse = [" ".join(text.split()[:4]) for text in small_talk(200, seed=2)]
    session = teach(taught(small_talk(1000)), terse, author=5)
    assert median(lengths(say(session, 60, user=5))) <= 5 < median(lengths(say(session, 60)))


def test_a_catchphrase_comes_about_as_often_as_it_did_and_no_other_message_comes_whole():
    messages = [*small_talk(560), *["mind the wet paint"] * 40, *["the red map lies"] * 2]
    lines = say(taught(messages), 600)
    assert 25 <= lines.count("mind the wet paint") <= 55
    assert set(lines) & set(messages) == {"mind the wet paint"}


@pytest.mark.parametrize("extra", [[], ["🦆"] * 30, ["ok"] * 5])
def test_no_line_takes_over_a_new_server(extra):
    lines = Counter(say(taught(DOZEN + extra), 300))
    assert max(lines.values()) <= 60 and len(lines) > 25
    assert not any(len(line.split()) >= 4 and line in DOZEN for line in lines)


@pytest.mark.parametrize("messages", [small_talk(20), [f"w{n}" for n in range(20)]])
def test_twenty_messages_give_many_imitations(messages):
    lines = say(teach(taught(small_talk(100, seed=2)), messages, author=5), 200, user=5)
    assert all(len(set(lines[at : at + 20])) >= 12 for at in range(0, 200, 20))


def test_a_very_long_message_gives_a_line_that_fits():
    wall = " ".join(small_talk(200))
    for line in say(taught([wall, wall[::-1]]), 20):
        assert 0 < len(line) <= 1600


def with_exchanges(exchanges, size=3000):
    messages, rng = talk(size), Random(5)
    for call, answer in exchanges:
        at = rng.randrange(len(messages))
        messages[at:at] = [(call, 20), (answer, 21)]
    return taught(messages)


@pytest.mark.parametrize(
    "answer", ["polo", "the otters have it", "the otters took it behind the shed last night again"]
)
def test_a_servers_own_call_gets_its_answer(answer):
    lines = replies(with_exchanges([("who has the conch", answer)] * 6), 30, "Who has the conch?")
    assert sum(words(answer)[1 % len(words(answer))] in words(line) for line in lines) >= 24
    assert len(answer.split()) <= 5 or answer not in lines


def test_a_new_call_of_common_words_is_picked_up_beside_a_long_past(monkeypatch):
    monkeypatch.setattr("bot.volumes.chain._MOST_VOLUMES_ASKED", 1)
    session = teach(taught(talk(3000)), [("pond gym shed van", 20), ("polo", 21)] * 6)
    assert sum("polo" in line for line in replies(session, 10, "pond gym shed van")) >= 7


def test_a_greeting_gets_a_greeting_in_any_language_although_others_talk_on():
    greetings = ["hei", "hei hei", "moi", "moi kaikki", "hei vaan", "no hei"]
    exchanges = [("hei", each) for each in greetings * 3 + small_talk(30, seed=9)]
    lines = replies(with_exchanges(exchanges), 40, "hei")
    assert sum(line in greetings for line in lines) >= 24 and len(set(lines)) >= 5


def test_with_nothing_alike_the_answer_holds_the_most_telling_word():
    session = teach(taught(talk(500)), ["my aunt sold the zither in the van"])
    assert all("zither" in line for line in replies(session, 10, "does the zither still play well"))


def test_asking_again_gives_another_line_although_one_join_is_the_best():
    session = teach(taught(talk(3000)), ["my aunt sold the zither in the van"])
    lines = replies(session, 30, "does the zither still play well")
    assert all(len(set(lines[at : at + 5])) == 5 for at in range(0, 30, 5))


def test_a_line_that_cannot_be_joined_stops_where_another_has_stopped():
    session = teach(taught(talk(300)), ["quokkas nibble gumleaves beneath moonlit", "gumleaves"])
    assert set(say(session, 20, seed="quokkas")) == {"quokkas nibble gumleaves"}


def test_a_members_own_next_message_is_no_answer():
    reactions = [(f"ha{n} ha", 22) for n in range(200)]  # or it would be the only short line
    session = taught([*reactions, *talk(300), *[("marco", 20), ("polo", 20)] * 6])
    assert replies(session, 20, "marco").count("polo") <= 2


def test_answers_obey_the_blocklist_and_forgetting():
    blocked, forgotten = (with_exchanges([("marco", "polo")] * 6, 300) for _ in range(2))
    assert replies(blocked, 1, "marco") == replies(forgotten, 1, "marco") == ["polo"]
    blocked.call(moderation.block, 0, "polo")
    forgotten.call(forget.forget, 0, Rule(21))
    assert "polo" not in replies(blocked, 10, "marco") + replies(forgotten, 10, "marco")


def test_a_request_that_a_source_makes_endless_is_given_up():
    session = taught([("(a) " * 1000, n % 2 + 1) for n in range(50)])
    with pytest.raises(TooHard):
        session.call(writing.write, 0, TERMINAL, writing.Order(writing.Form.STORY), Random(1))


def test_a_source_that_is_nearly_all_pasted_still_speaks_and_mostly_of_other_things():
    lines = say(taught(small_talk(300) + ["buy a coin now at the best price"] * 2700), 40)
    assert sum("coin" in line for line in lines) <= 4
