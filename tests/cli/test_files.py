"""import, imports, undo, export and forget."""

import gzip
import json
import time

import pytest

from bot.model import id_at
from tests.cli.terminal import DOG, Terminal, chatter

CHANNEL = "700000000000000001"
AWKWARD = [
    DOG,
    "She said, “don't (ever) go…” — twice!",
    "two\nlines **in bold** <:wave:123456789012345678> 👩‍🚀",
    "今日はいい天気ですね",
    "it's $3.50, or 4,000 at 10:30 ;)",
]


def test_an_import_reports_on_stdout_and_hints_on_stderr(babble):
    result = babble.run("import", babble.write("a.jsonl", [DOG, " "]))
    assert result.out.startswith("a.jsonl: 1 learned") and "skipped: 1" in result.out
    assert "babble undo 1" in result.err


def test_importing_again_adds_nothing(babble):
    babble.teach([DOG])
    assert "1 already learned" in babble.teach([DOG])
    assert babble.stats()["messages"] == 1


def test_a_dry_run_reports_and_learns_nothing(babble):
    assert "1 learned" in babble.teach([DOG], "--dry-run")
    assert babble.texts() == [] and babble.ok("imports") == ""


def test_a_folder_of_plain_and_gzipped_files(babble):
    folder = babble.folder / "texts"
    folder.mkdir()
    (folder / "a.txt").write_text("first line\nsecond line\n")
    (folder / "b.jsonl.gz").write_bytes(gzip.compress(b'{"text": "third line"}\n'))
    babble.ok("import", "texts", "--corpus", "Mixed")
    assert babble.texts("--corpus", "mixed") == ["first line", "second line", "third line"]
    assert babble.texts() == []


@pytest.mark.parametrize(
    ("layout", "texts"),
    [("lines", ["It rained. We", "stayed in."]), ("prose", ["It rained.", "We stayed in."])],
)
def test_layout_overrules_the_guess(babble, layout, texts):
    (babble.folder / "a.txt").write_text("It rained. We\nstayed in.\n")
    babble.ok("import", "a.txt", "--layout", layout)
    assert babble.texts() == texts


def test_an_unknown_channel_is_shared_only_on_request(babble):
    name = babble.write("a.jsonl", [DOG], channel=CHANNEL)
    assert "--share" in babble.run("import", name, "--server", 5).err
    assert babble.stats("--server", 5)["messages"] == 0
    babble.ok("import", name, "--server", 5, "--share")
    assert babble.stats("--server", 5)["messages"] == 1


def test_a_file_that_breaks_late_leaves_the_database_as_it_was(babble):
    babble.teach([DOG])
    before = babble.stats(), babble.ok("imports")
    with (babble.folder / babble.write("broken.jsonl", chatter(10_500))).open("a") as file:
        file.write('{"text": "cut sh\n')
    assert "broken.jsonl, line 10501" in babble.refused("import", "broken.jsonl")
    assert (babble.stats(), babble.ok("imports")) == before


@pytest.mark.parametrize("contents", [b"", bytes(range(256)), None])
def test_an_empty_binary_or_missing_file_is_named(babble, contents):
    if contents is not None:
        (babble.folder / "odd.txt").write_bytes(contents)
    assert "odd.txt" in babble.refused("import", "odd.txt")


def test_one_bad_file_does_not_stop_the_others(babble):
    (babble.folder / "bad.txt").write_bytes(bytes(99))
    result = babble.run("import", "bad.txt", babble.write("good.jsonl", [DOG]))
    assert result.code == 1 and "1 of 2 files" in result.err
    assert babble.texts() == [DOG]


def test_a_corpus_cannot_take_a_built_in_name(babble):
    assert "built-in" in babble.refused("import", babble.write("a", [DOG]), "--corpus", "lyrics")


def test_undo_takes_back_one_import_which_can_then_be_repeated(babble):
    babble.teach([DOG])
    before = babble.stats()
    babble.teach(["the brown cat"])
    assert [line.split()[0] for line in babble.ok("imports").splitlines()] == ["1", "2"]
    assert "no import 2" in babble.refused("undo", 2, "--server", 5)
    assert babble.ok("undo", 2) == "Unlearned 1 message of import 2.\n"
    assert babble.stats() == before
    assert "1 learned" in babble.teach(["the brown cat"])


@pytest.mark.parametrize("where", [(), ("--corpus", "odd"), ("--server", 5)])
def test_an_export_imports_into_an_empty_database_with_the_same_counts(babble, where):
    babble.teach(AWKWARD + chatter(200), *where, author="ada")
    other = Terminal(babble.folder / "other")
    assert babble.ok("export", other.folder / "all.jsonl", *where) == ""
    other.ok("import", "all.jsonl", *where)
    looked_at = ["--source" if word == "--corpus" else word for word in where]
    assert other.stats(*looked_at) == babble.stats(*looked_at)
    assert other.ok("export", *where) == babble.ok("export", *where)


def test_export_overwrites_nothing_and_leaves_nothing_when_it_fails(babble):
    (babble.folder / "kept").write_text("precious")
    assert "exists" in babble.refused("export", "kept")
    assert (babble.folder / "kept").read_text() == "precious"
    assert "no corpus" in babble.refused("export", "new", "--corpus", "none")
    assert not (babble.folder / "new").exists()


def test_a_forgotten_author_leaves_no_trace_and_is_not_imported_again(babble):
    babble.teach([DOG], author="bob")
    babble.teach(["my password is xylophonist"], author="ada")
    assert babble.ok("forget", "--user", "ada").startswith("Forgot 1 ")
    assert b"xylophonist" not in babble.database.read_bytes()
    assert "0 learned" in babble.teach(["my password is xylophonist"], author="ada")
    assert babble.texts() == [DOG]


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        (("--channel", CHANNEL), ["new words"]),
        (("--since", "1d"), ["old words"]),
        (("--until", "1d"), ["new words"]),
        (("--everything", "--yes"), []),
    ],
)
def test_forget_by_channel_period_or_everything(babble, arguments, left):
    now = time.time()
    babble.teach(["old words"], id=str(id_at(now - 5 * 86_400)), channel=CHANNEL)
    babble.teach(["new words"], id=str(id_at(now - 60)))
    babble.ok("forget", *arguments)
    assert babble.texts() == left


def test_forget_a_corpus(babble):
    babble.teach([DOG], "--corpus", "pets")
    babble.ok("forget", "--corpus", "pets")
    assert "no corpus" in babble.refused("forget", "--corpus", "pets")


def test_forget_says_when_it_has_left_discord_servers_alone(babble):
    for server in (5, 6, 7):
        babble.teach([DOG], "--server", server, author="42")
    assert "--all-servers" in babble.run("forget", "--user", 42).err
    assert babble.ok("forget", "--user", 42, "--server", 5).startswith("Forgot 1 ")
    assert babble.ok("forget", "--user", 42, "--all-servers").startswith("Forgot 2 ")


def test_a_time_that_cannot_be_read_is_refused(babble):
    assert "2h" in babble.refused("forget", "--since", "last tuesday")


def test_exported_ids_are_strings(babble):
    babble.teach([DOG], id=CHANNEL, author="42")
    assert json.loads(babble.ok("export")) == {"text": DOG, "id": CHANNEL, "author": "42"}
