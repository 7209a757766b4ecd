"""No command lets its user believe that it has worked on another server than it has."""

from contextlib import closing

import pytest

from bot.engine import membership
from bot.engine.running.session import Session
from bot.store.database.connection import Location
from bot.store.opening import connect
from tests.cli.terminal import DOG

HOME = 123456789012345678
NAMED = f"{HOME} (Quokka Club)"


def join(babble, name="Quokka Club"):
    with closing(connect(Location(babble.database))) as db:
        Session(db).call(membership.arrive, HOME, name, 1)


@pytest.fixture
def live(babble):
    join(babble)
    babble.teach([DOG], "--server", HOME)
    return babble


@pytest.mark.parametrize("where", [(), ("--server", HOME + 1)])
@pytest.mark.parametrize(
    "command",
    ["say", "stats", "next the", "imports", "export", "undo 9", "chat", "forget --user 1"],
)
def test_a_command_names_the_servers_that_may_have_been_meant(live, command, where):
    assert NAMED in live.run(*command.split(), *where).err
    assert NAMED not in (right := live.run(*command.split(), "--server", HOME)).err
    assert "has not been" not in right.err and "local" not in right.err


def test_also_once_the_local_server_has_been_tried_out(live):
    assert NAMED in live.run("import", live.write("a.jsonl", ["trying out"])).err
    found = live.run("export")
    assert "trying out" in found.out and NAMED in found.err


def test_no_empty_export_is_written_by_mistake(live):
    for arguments in ((), ("out.jsonl",), ("out.jsonl", "--server", HOME + 1)):
        assert NAMED in live.refused("export", *arguments)
    assert not (live.folder / "out.jsonl").exists()


def test_an_import_for_an_unknown_server_is_refused_unless_it_is_meant(live):
    file, where = live.write("a.jsonl", ["new words"]), ("--server", HOME + 1)
    assert NAMED in live.refused("import", file, *where)
    assert live.texts(*where) == []
    live.ok("import", file, *where, "--new-server")
    assert "has not been in server" in live.run("import", file, *where).err
    assert live.texts(*where) == ["new words"]


def test_before_the_bots_first_start_any_server_can_be_taught(babble):
    found = babble.run("import", babble.write("a.jsonl", [DOG]), "--server", HOME)
    assert found.code == 0 and "check the id" in found.err
    join(babble)
    assert babble.texts("--server", HOME) == [DOG]


def test_a_servers_name_cannot_control_the_terminal(babble):
    join(babble, "Club\n\x1b[2J")
    assert babble.run("status").out.splitlines()[-1].endswith("Club \ufffd[2J [learning is off]")
