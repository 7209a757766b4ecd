"""A file that was put back by hand does not catch up, and the bot's own always does."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.store.database.connection import Location
from tests.cli.terminal import Terminal


@pytest.fixture
def babble(tmp_path):
    return Terminal(tmp_path)


def by_backup(babble):
    babble.ok("backup", "saved.db")


def by_checked_backup(babble):
    by_backup(babble)
    babble.with_settings(BABBLE_DB="saved.db").ok("doctor")


def by_plain_copy(babble):
    shutil.copy2(babble.database, babble.folder / "saved.db")


@pytest.mark.parametrize("save", [by_backup, by_checked_backup, by_plain_copy])
@pytest.mark.parametrize("first", ["", "doctor", "encrypt"])
async def test_a_file_copied_back_by_hand_leaves_the_gap(
    world, server, babble, caplog, save, first
):
    await server.say("before the backup")
    if save is by_plain_copy:
        async with world.offline():
            save(babble)
    else:
        save(babble)
    await server.say("in the gap")
    key = "sesame" if first == "encrypt" else ""
    async with world.offline(database=Location(babble.database, key)):
        shutil.copy2(babble.folder / "saved.db", babble.database)
        if first:
            said = babble.with_settings(BABBLE_DB_KEY=key).run(first)
            assert said.code == 0 and (key or "backup or a copy" in said.err)
    await server.say("afterwards")
    assert server.learned() == ["before the backup", "afterwards"]
    assert "is a backup or a copy" in caplog.text


async def test_so_does_a_copy_of_a_running_bots_file(world, server, babble):
    await server.say("before the backup")
    with closing(sqlite3.connect(babble.database)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with closing(sqlite3.connect(babble.folder / "saved.db")) as copy:
            db.backup(copy)
    await server.say("in the gap")
    await world.wait_hours(1)
    async with world.offline():
        shutil.copy2(babble.folder / "saved.db", babble.database)
    assert server.learned() == ["before the backup"]


async def test_and_a_copy_of_the_whole_folder(world, server, babble, tmp_path_factory):
    await server.say("before the backup")
    async with world.offline():
        folder = shutil.copytree(babble.folder, tmp_path_factory.mktemp("saved") / "data")
    await server.say("in the gap")
    await world.restart(database=Location(folder / "babble.db"))
    assert server.learned() == ["before the backup"]


@pytest.mark.parametrize("step", ["chmod", "backup", "encrypt", "move", "move over an old one"])
async def test_ordinary_upkeep_leaves_no_gap(world, server, babble, caplog, step):
    await server.say("before")
    path = babble.folder / ("other.db" if step.startswith("move") else "babble.db")
    key = "sesame" if step == "encrypt" else ""
    async with world.offline(database=Location(path, key)):
        if step == "chmod":
            for each in babble.folder.iterdir():
                each.chmod(0o600)
        elif step == "backup":
            babble.ok("backup", ".")
        elif step == "encrypt":
            babble.with_settings(BABBLE_DB_KEY=key).ok("encrypt")
        else:
            if step != "move":
                babble.ok("backup", "other.db")
                babble.with_settings(BABBLE_DB="other.db").ok(
                    "forget", "--everything", "--all-servers"
                )
            babble.ok("move", "other.db", "--server", server.id)
        await server.flood(["meanwhile"], heard=False)
    assert server.learned() == ["before", "meanwhile"]
    assert "Not catching up" not in caplog.text


async def test_a_server_that_is_moved_out_of_a_copy_takes_its_gap_along(world, server, babble):
    await server.say("before the backup")
    babble.ok("backup", "saved.db")
    await server.say("in the gap")
    other = babble.folder / "other.db"
    async with world.offline(database=Location(other)):
        babble.with_settings(BABBLE_DB="saved.db").ok("move", other, "--server", server.id)
    assert server.learned() == ["before the backup"]
