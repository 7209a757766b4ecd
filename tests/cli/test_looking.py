"""say, next and stats."""

import json

import pytest

from tests.cli.terminal import DOG, chatter


def test_next_charts_what_follows_in_any_case(babble):
    babble.teach([DOG])
    brown, park = babble.ok("next", "THE").splitlines()
    assert brown.split()[1:] == ["67%", "2", "brown"]
    assert park.split()[1:] == ["33%", "1", "park"]


def test_next_as_json_gives_null_for_the_end_of_a_line(babble):
    babble.teach(["good dog", "good dog", "good dog indeed", "good dog"])
    assert json.loads(babble.ok("next", "good", "dog", "--json")) == [
        {"word": None, "count": 3, "share": 0.75},
        {"word": "indeed", "count": 1, "share": 0.25},
    ]


def test_a_long_chart_is_cut_but_its_json_is_whole(babble):
    babble.teach([f"go w{number}" for number in range(25)])
    chart = babble.run("next", "go")
    assert len(chart.out.splitlines()) == 20 and "5 rarer" in chart.err
    assert len(json.loads(babble.ok("next", "go", "--json"))) == 25


def test_stats_in_both_forms(babble):
    babble.teach([DOG])
    assert babble.stats() == {"messages": 1, "words": 7, "transitions": 13}
    assert babble.ok("stats") == "messages: 1\nwords: 7\ntransitions: 13\n"
    assert babble.stats("--source", "lyrics")["messages"] > 2000


def test_say_falls_back_on_lyrics_and_says_so_on_stderr(babble):
    result = babble.run("say")
    assert (result.code, len(result.out.splitlines())) == (0, 1)
    assert "lyrics" in result.err


def test_the_same_rng_seed_gives_the_same_results(babble):
    babble.teach(chatter(300))
    first, again, other = (babble.ok("say", "--count", 5, "--rng-seed", n) for n in (1, 1, 2))
    assert first == again != other
    assert len(first.splitlines()) == 5


def test_results_of_several_lines_are_set_apart(babble):
    verses = babble.ok("say", "--source", "lyrics", "--lines", 2, "--count", 3).split("\n\n")
    assert [len(verse.splitlines()) for verse in verses] == [2, 2, 2]


@pytest.mark.parametrize("wildness", ["tame", "normal", "wild"])
def test_a_seed_starts_the_line(babble, wildness):
    babble.teach(["we saw Blaine at the lake"])
    assert babble.ok("say", "--seed", "blaine", "--wildness", wildness).startswith("Blaine at")


def test_anywhere_grows_a_line_both_ways(babble):
    babble.teach(["saw Blaine today"])
    assert babble.ok("say", "--seed", "blaine", "--anywhere") == "saw Blaine today\n"


def test_an_unknown_seed_is_an_error_with_the_nearest_words(babble):
    babble.teach([DOG])
    assert "brown" in babble.refused("say", "--seed", "browm")


def test_user_imitates_one_author(babble):
    babble.teach(["apples are crisp"], author="ada")
    babble.teach(["pears go soft"], author="bob")
    assert set(babble.ok("say", "--user", "ada", "--count", 9).splitlines()) == {"apples are crisp"}


def test_mix_draws_on_both_sources(babble):
    babble.teach(["apples are crisp"])
    babble.teach(["pears are soft"], "--corpus", "fruit")
    words = babble.ok("say", "--mix", "fruit", "--count", 30, "--rng-seed", 1).lower().split()
    assert {"apples", "pears"} & set(words) and {"crisp", "soft"} & set(words)
    assert {"apples", "crisp"} & set(words) and {"pears", "soft"} & set(words)
    assert "fruit" in babble.refused("say", "--source", "nuts")


def test_servers_are_kept_apart(babble):
    babble.teach([DOG], "--server", 5)
    assert (babble.stats()["messages"], babble.stats("--server", 5)["messages"]) == (0, 1)
    assert "brown" in babble.ok("next", "the", "--server", 5)
    assert "know" in babble.refused("next", "the", "--server", 6)


@pytest.mark.parametrize(
    "arguments",
    [
        "dance",
        "say --count 0",
        "say --lines 99",
        "say --wildness feral",
        "stats --server -1",
        "stats --server 99999999999999999999",
        "next",
        "import",
        "undo x",
        "forget",
        "forget --everything --user 1",
        "forget --user 1 --all-servers --server 2",
        "move other.db",
    ],
)
def test_wrong_usage_exits_with_2(babble, arguments):
    result = babble.run(*arguments.split())
    assert (result.code, result.out) == (2, "")
    assert "Error:" in result.err


def test_help_and_version_make_no_database(babble):
    assert "doctor" in babble.ok("-h")
    assert "version" in babble.ok("--version")
    assert not babble.database.exists()
