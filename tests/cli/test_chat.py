"""chat, typed and piped."""

import os
from contextlib import suppress

import pytest

from tests.cli.terminal import chatter, posix_only


def typing(babble, *keys):
    """What the screen shows after each of these is typed at the prompt."""
    keyboard, terminal = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with babble.with_settings(TERM="dumb").start("chat", **streams) as child:
        os.close(terminal)
        screens = []
        for each in ("", *keys):
            os.write(keyboard, each.encode())
            shown = b""
            with suppress(OSError):  # the program has ended
                while not shown.endswith(b"you> ") and (more := os.read(keyboard, 4096)):
                    shown += more
            screens.append(shown.decode())
    os.close(keyboard)
    assert child.returncode == 0, screens
    return screens


@posix_only
@pytest.mark.parametrize("end", ["exit\n", "Quit\n", "/quit\n", "\x04"])
def test_a_typed_line_is_learned_and_answered(babble, end):
    keys = "hello there\n", "https://example.org\n", "help\n", end
    welcome, first, link, helped, _ = typing(babble, *keys)
    assert "/babble" in welcome and "length:" in helped
    assert "(learned; it knows 1 line" in first and "babble>" in first
    assert "not learned" in link
    assert babble.texts() == ["hello there"]


@posix_only
def test_it_answers_in_the_learned_words_once_there_are_enough(babble):
    babble.teach(texts := chatter(8))
    _, shown, _ = typing(babble, "bees\n", "exit\n")
    answer = shown.partition("babble>")[2].splitlines()[0].split()[1:]
    assert "now answers in your words" in shown
    assert answer and {*answer} <= {"bees", *" ".join(texts).split()}


@posix_only
def test_a_line_can_be_edited(babble):
    pytest.importorskip("readline")
    typing(babble, "ello world\x01h\n", "exit\n")
    assert babble.texts() == ["hello world"]


def test_piped_lines_are_learned_and_only_commands_are_answered(babble):
    typed = "Blaine likes trains\n\n/babble seed:blaine\n/chain next words:likes\n/chain stats\n"
    line, chart, messages, *_ = babble.ok("chat", typed=typed + "/quit\nunheard\n").splitlines()
    assert (line, chart.split()[-1], messages) == ("Blaine likes trains", "trains", "messages: 1")
    assert babble.texts() == ["Blaine likes trains"]


def test_a_piped_exit_cuts_no_file_short_and_is_not_learned_at_its_end(babble):
    result = babble.run("chat", typed="where is the\nexit\nover there\nquit\n\n")
    assert (result.out, result.err) == ("", "Learned 3 lines.\n")
    assert babble.texts() == ["exit", "over there", "where is the"]


def test_length_steers_a_line(babble):
    short, long = (
        babble.ok("chat", typed=f"/babble source:lyrics length:{length}\n" * 20)
        for length in ("short", "long")
    )
    assert len(short) < len(long)


def test_it_goes_on_after_a_mistake(babble):
    typed = "/babble lines:99\n/babble length:huge\n/nonsense\n/babble seed:qqq\nstill here"
    result = babble.run("chat", typed=typed)
    assert (result.code, result.out) == (0, "")
    assert all(part in result.err for part in ("1 to 8", "short or long", "/nonsense", "qqq"))
    assert babble.texts() == ["still here"]


def test_it_writes_songs_and_stories(babble):
    song = babble.ok("chat", typed="/song source:lyrics seed:moon\n")
    story = babble.ok("chat", typed="/story moon source:lyrics\n")
    assert all("moon" in each.lower() and each.count("\n\n") >= 2 for each in (song, story))
    stanzas, paragraphs = song.split("\n\n"), story.split("\n\n")
    assert len(set(stanzas)) < len(stanzas) and len(set(paragraphs)) == len(paragraphs)
    assert babble.texts() == []
