"""Escapes, encodings, pipes and Ctrl-C."""

import json
import os
import signal
from pathlib import Path

import pytest

from tests.cli.terminal import DOG, chatter, linux_only, posix_only
from tests.loopback import until

ESCAPES = "\x1b]0;title\x07 \x1b[2J \x9b31m \u202e"


def test_learned_text_cannot_control_the_terminal(babble):
    babble.teach([f"hello {ESCAPES} there"])
    commands = (["say"], ["next", "hello"], ["export"], ["say", "--seed", f"qq{ESCAPES}"])
    shown = "".join(result.out + result.err for result in (babble.run(*c) for c in commands))
    assert "hello" in shown and not set(shown) & set("\x1b\x07\x9b\u202e")


@posix_only
def test_nor_can_the_name_of_a_file(babble):
    shown = babble.ok("import", babble.write("a\x1b[2J.jsonl", [DOG])) + babble.ok("imports")
    assert shown.count("[2J.jsonl") == 2 and "\x1b" not in shown


def test_pipes_are_utf8_whatever_the_locale(babble):
    with babble.with_settings(PYTHONIOENCODING="cp1252").start("chat") as child:
        out, _ = child.communicate("привет мир 🎉\n/chain next words:привет\n".encode())
    assert out.decode().split()[-1] == "мир" and "█" in out.decode()


@posix_only
@pytest.mark.parametrize("command", ["say", "export"])
def test_a_closed_pipe_ends_the_command_quietly(babble, command):
    babble.teach([DOG])
    reader, writer = os.pipe()
    os.close(reader)
    with babble.start(command, stdout=writer) as child:
        os.close(writer)
        assert (child.communicate()[1], child.returncode) == (b"", 1)


@linux_only
@pytest.mark.parametrize("command", ["say", "export"])
def test_output_that_cannot_be_written_is_an_error(babble, command):
    babble.teach([DOG])
    with Path("/dev/full").open("wb") as full, babble.start(command, stdout=full) as child:
        error = child.communicate()[1]
    assert (error, child.returncode) == (b"Error: output: No space left on device\n", 1)


@posix_only
async def test_ctrl_c_takes_back_an_unfinished_import(babble):
    babble.teach([DOG])
    line = json.dumps({"text": chatter(1)[0]}) + "\n"
    (babble.folder / "long.jsonl").write_text(line * 1_000_000)

    def is_writing():
        return babble.sql("SELECT 1 FROM volumes WHERE state = 'staged'")

    def heed_ctrl_c():  # a shell's background jobs inherit "ignore"
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with babble.start("import", "long.jsonl", preexec_fn=heed_ctrl_c) as child:
        await until(is_writing)
        child.send_signal(signal.SIGINT)
        assert (child.communicate()[1].strip(), child.returncode) == (b"Aborted!", 1)
    assert babble.texts() == [DOG]


@posix_only
@pytest.mark.parametrize(("answer", "left"), [(b"n\n", [DOG]), (b"y\n", [])])
def test_forget_asks_first_in_a_terminal(babble, answer, left):
    babble.teach([DOG])
    assert b"Forget 1 message" in babble.answering(answer, "forget", "--everything")
    assert babble.texts() == left
