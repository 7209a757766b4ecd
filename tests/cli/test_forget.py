"""forget --containing."""

from tests.cli.terminal import posix_only


def test_it_forgets_for_good_and_goes_with_the_other_options(babble):
    babble.teach(["ada has a Quokka", "ada has a wombat"], author="ada")
    babble.teach(["The Last Quokka", "Ten Lost Socks"], "--corpus", "tales")
    babble.teach(["bo has a quokka"], author="bo")
    assert babble.ok("forget", "--containing", "quokka", "--user", "ada") == "Forgot 1 message.\n"
    babble.ok("forget", "--containing", "quokka", "--corpus", "tales")
    assert babble.texts() == ["ada has a wombat", "bo has a quokka"]
    assert babble.texts("--corpus", "tales") == ["Ten Lost Socks"]
    babble.ok("forget", "--containing", "quokka")
    babble.teach(["bo has a quokka"], author="bo")
    assert babble.texts() == ["ada has a wombat"]
    assert b"quokka" not in babble.database.read_bytes().lower()


def test_no_words_are_not_taken_for_all_words(babble):
    babble.teach(["still here"], author="ada")
    assert "Give a word" in babble.refused("forget", "--containing", "", "--user", "ada")
    assert babble.run("forget", "--containing", "here", "--everything").code == 2
    assert babble.texts() == ["still here"]


@posix_only
def test_it_shows_some_messages_before_it_asks(babble):
    babble.teach(["a quokka", "a wombat"], author="77")
    asked = babble.answering(b"n\n", "forget", "--containing", "quokka")
    assert b"user 77: a quokka" in asked and b"Forget 1 message" in asked
    assert len(babble.texts()) == 2
