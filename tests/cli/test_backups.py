"""backup and restore, as far as they need no bot."""

import os
import shutil
import sys
import time
from contextlib import closing
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from bot.engine import copies
from bot.engine.running.session import Session
from bot.store.database import files, lock
from bot.store.database.connection import Location
from bot.store.opening import FORMAT, connect
from tests.cli.terminal import DOG, chatter, posix_only

KEY = "it's a long passphrase"
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.db"


def contents(babble):
    kept = (path for path in babble.folder.iterdir() if not path.name.endswith("-lock"))
    return {path.name: path.read_bytes() for path in kept}


def test_a_backup_into_a_folder_gets_a_dated_name_of_its_own(babble):
    babble.teach([DOG])
    with patch.object(time, "strftime", lambda _: "2027-01-31-180000"):
        said = [babble.ok("backup", folder) for folder in ("backups/", "backups", "backups")]
    names = sorted(path.name for path in (babble.folder / "backups").iterdir())
    assert names == [f"babble-2027-01-31-180000{more}.db" for more in ("", "_2", "_3")]
    assert all(name in line for name, line in zip(names, said, strict=True))
    assert babble.with_settings(BABBLE_DB=f"backups/{names[1]}").texts() == [DOG]


def test_a_file_that_appears_meanwhile_is_not_overwritten(tmp_path):
    with pytest.raises(FileExistsError), files.new_file(tmp_path / "out"):
        (tmp_path / "out").write_text("precious")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_a_backup_does_not_upgrade_the_database(babble):
    shutil.copyfile(FORMAT_1, babble.database)
    babble.ok("backup", "saved.db")
    assert babble.database.read_bytes() == FORMAT_1.read_bytes()
    assert babble.with_settings(BABBLE_DB="saved.db").sql("PRAGMA user_version") == [(1,)]


@pytest.mark.parametrize(("then", "now"), [("", ""), (KEY, KEY), ("", KEY)])
def test_a_restore_keeps_later_forgetting_and_the_encryption(babble, then, now):
    babble = babble.with_settings(BABBLE_DB_KEY=then)
    babble.teach([DOG], author="bob")
    babble.teach(["quitting quokkas"], author="ada", id=str(1 << 62))
    babble.ok("backup", "saved.db")
    babble.ok("forget", "--user", "ada")
    babble.ok("forget", "--everything")
    babble = babble.with_settings(BABBLE_DB_KEY=now)
    if now != then:
        babble.ok("encrypt")
    assert "Left out 1 message" in babble.ok("restore", "saved.db")
    assert babble.texts() == [DOG]
    stored = babble.database.read_bytes()
    assert b"quokkas" not in stored and (b"brown" in stored) == (not now)
    assert not list(babble.folder.glob("*partial*"))
    assert babble.run("doctor").err == ""


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_backup_of_format_1_is_restored_over_its_successor(babble, upgraded):
    shutil.copyfile(FORMAT_1, babble.folder / "saved.db")
    shutil.copyfile(FORMAT_1, babble.database)
    babble.sql("PRAGMA journal_mode = WAL")
    babble.sql("DELETE FROM blocklist")
    if upgraded:
        babble.ok("forget", "--channel", 22, "--server", 7)
    assert "were carried over" in babble.ok("restore", "saved.db")
    assert ("staff eat scones" in babble.texts("--server", 7)) != upgraded
    assert babble.sql("SELECT * FROM blocklist") == []
    assert (babble.folder / "saved.db").read_bytes() == FORMAT_1.read_bytes()
    assert babble.run("doctor").err == ""


@pytest.mark.parametrize(("mode", "has_gap"), [("DELETE", True), ("WAL", False)])
def test_a_backup_of_format_1_is_told_from_a_database_to_upgrade(babble, mode, has_gap):
    shutil.copyfile(FORMAT_1, babble.database)
    babble.sql(f"PRAGMA journal_mode = {mode}")
    for _ in range(2):
        assert ("backup or a copy" in babble.run("doctor").err) == has_gap


def test_so_is_a_plain_copy_that_is_put_back_after_the_upgrade(babble):
    shutil.copyfile(FORMAT_1, babble.database)
    babble.sql("PRAGMA journal_mode = WAL")
    copy = babble.database.read_bytes()
    with closing(connect(Location(babble.database))) as db:
        for step in (copies.renew_witness, copies.remove_old_witnesses):
            Session(db).call(step, 0, babble.database)
    babble.database.write_bytes(copy)
    assert "backup or a copy" in babble.run("doctor").err


def test_an_edit_that_the_backup_knows_of_changes_nothing(babble):
    babble.teach(["as first written"], "--corpus", "old", id=str(1 << 60))
    babble.teach(["as edited"], "--corpus", "new", id=str(1 << 60), edited=5)
    babble.ok("backup", "saved.db")
    babble.ok("restore", "saved.db")
    assert babble.texts("--corpus", "old") == ["as first written"]


def test_a_renewal_of_the_witness_that_is_cut_short_makes_no_copy(babble):
    with closing(connect(Location(babble.database))) as db:
        session = Session(db)
        for _ in range(2):
            db.execute("BEGIN")
            copies.renew_witness(session.store(0), babble.database)
            db.rollback()
            assert not session.call(copies.is_copy, 0, babble.database)
            session.call(copies.renew_witness, 0, babble.database)
            assert not session.call(copies.is_copy, 0, babble.database)
            session.call(copies.remove_old_witnesses, 0, babble.database)


def spoil(saved):
    data = saved.database.read_bytes()
    saved.database.write_bytes(data.replace(b"brown", b"drown"))


def lose_an_index_entry(saved):
    [(size,)] = saved.sql("PRAGMA page_size")
    [(page,)] = saved.sql("SELECT rootpage FROM sqlite_master WHERE name = 'imports_by_server'")
    with saved.database.open("r+b") as file:
        file.seek((page - 1) * size + 3)
        file.write(bytes(2))


@pytest.mark.parametrize(
    ("harm", "advice"),
    [
        (lambda saved: saved.database.unlink(), "no backup at"),
        (lambda saved: saved.database.write_bytes(b""), "no backup"),
        (lambda saved: saved.database.write_text("a shopping list " * 99), "no backup"),
        (lambda saved: os.truncate(saved.database, 20_000), "damaged"),
        (spoil, "damaged"),
        (lose_an_index_entry, "damaged"),
        (lambda saved: saved.sql("PRAGMA application_id = 5"), "another program"),
        (lambda saved: saved.sql(f"PRAGMA user_version = {FORMAT + 1}"), "newer Babble"),
        (lambda saved: saved.with_settings(BABBLE_DB_KEY=KEY).ok("encrypt"), "BABBLE_DB_KEY"),
    ],
)
def test_a_bad_backup_is_refused_and_nothing_changes(babble, harm, advice):
    babble.teach([DOG])
    babble.ok("backup", "saved.db")
    harm(babble.with_settings(BABBLE_DB="saved.db"))
    before = contents(babble)
    said = babble.refused("restore", "saved.db")
    assert advice in said and "saved.db" in said
    assert contents(babble) == before


def test_a_missing_sqlcipher_is_not_blamed_on_the_backup(babble, monkeypatch):
    shutil.copyfile(FORMAT_1, babble.folder / "saved.db")
    monkeypatch.setitem(sys.modules, "sqlcipher3", None)
    assert "[encrypted]" in babble.with_settings(BABBLE_DB_KEY=KEY).refused("restore", "saved.db")


def test_it_replaces_nothing_that_it_should_leave_alone(babble):
    babble.teach([DOG])
    babble.ok("backup", "saved.db")
    assert "database itself" in babble.refused("restore", "babble.db")
    assert "is a folder" in babble.refused("restore", ".")
    with closing(connect(Location(babble.database))):
        assert "in use" in babble.refused("restore", "saved.db")
    babble.sql(f"PRAGMA user_version = {FORMAT + 1}")
    assert "newer Babble" in babble.refused("restore", "saved.db")
    babble.sql("PRAGMA application_id = 5")
    assert "another program" in babble.refused("restore", "saved.db")


@posix_only
@pytest.mark.parametrize(("answer", "left"), [(b"n\n", 2), (b"y\n", 1)])
def test_it_asks_first_in_a_terminal(babble, answer, left):
    babble.teach([DOG])
    babble.ok("backup", "saved.db")
    babble.teach(["later words"])
    assert b"Restore?" in babble.answering(answer, "restore", "saved.db")
    assert len(babble.texts()) == left


def test_no_bot_can_start_during_a_restore(babble, monkeypatch):
    babble.teach([DOG])
    babble.ok("backup", "saved.db")
    held = []
    monkeypatch.setattr(files, "replace", lambda path, _: held.append(lock.is_held(path)))
    babble.ok("restore", "saved.db")
    assert held == [True]


def test_a_database_that_only_lacked_its_key_is_kept(babble):
    babble.teach([DOG])
    babble.ok("backup", "saved.db")
    locked = babble.with_settings(BABBLE_DB_KEY=KEY)
    locked.ok("encrypt")
    crash = "import os; from bot.cli import files; files._print_report = lambda *_: os._exit(9)"
    with locked.start("import", locked.write("later.jsonl", ["later words"]), first=crash):
        pass
    assert (babble.folder / "babble.db-wal").stat().st_size
    assert "babble.db-unreadable" in babble.ok("restore", "saved.db")
    assert locked.with_settings(BABBLE_DB="babble.db-unreadable").texts() == [DOG, "later words"]


@posix_only
def test_logs_that_were_left_behind_go_with_their_own_database(babble):
    babble.teach([DOG])
    babble.ok("backup", "saved.db")
    with closing(connect(Location(babble.database))):
        babble.teach(chatter(20))
        for suffix in ("", "-wal"):
            command = ["cp", f"{babble.database}{suffix}", f"{babble.folder}/moved.db{suffix}"]
            assert os.spawnvp(os.P_WAIT, "cp", command) == 0  # closing it here would drop a lock
    babble.database.unlink()
    shutil.copyfile(babble.folder / "moved.db-wal", babble.folder / "babble.db-wal")
    babble.ok("restore", "saved.db")
    assert babble.texts() == [DOG]
    babble.ok("restore", "moved.db")
    assert len(babble.texts()) == 21


@posix_only
def test_it_follows_a_link_and_keeps_the_file_private(babble):
    babble.teach([DOG])
    babble.ok("backup", "saved.db")
    babble.teach(["later words"])
    (babble.folder / "saved.db").chmod(0o444)
    (babble.folder / "link.db").symlink_to(babble.database)
    babble.with_settings(BABBLE_DB="link.db").ok("restore", "saved.db")
    assert babble.texts() == [DOG] and babble.database.stat().st_mode & 0o777 == 0o600


def test_a_server_that_has_moved_stays_away_until_it_moves_back(babble):
    babble.teach([DOG], "--server", 5)
    babble.ok("backup", "saved.db")
    babble.ok("move", "other.db", "--server", 5)
    assert "Left out server 5" in babble.ok("restore", "saved.db")
    assert babble.texts("--server", 5) == []
    babble.with_settings(BABBLE_DB="other.db").ok("move", "babble.db", "--server", 5)
    babble.ok("restore", "saved.db")
    assert babble.texts("--server", 5) == [DOG]


def test_a_server_that_came_again_after_it_had_departed_is_restored(babble):
    babble.teach(["the first time"], "--server", 5)
    babble.ok("move", "other.db", "--server", 5)
    babble.teach([DOG], "--server", 5)
    babble.ok("backup", "saved.db")
    babble.ok("restore", "saved.db")
    assert babble.texts("--server", 5) == [DOG]


_DIES_AT_A_STEP = """
import os, sys
steps = int(os.environ["STEPS"])
def die(event, arguments):
    global steps
    is_step = event in ("os.rename", "os.remove", "sqlite3.connect")
    if is_step and (event != "os.remove" or "partial" not in str(arguments[0])):
        if (steps := steps - 1) < 0:
            os._exit(9)
sys.addaudithook(die)
"""


def test_a_restore_that_dies_at_any_step_leaves_the_database_as_it_was(babble):
    babble.teach([DOG], author="bob")
    babble.teach(["quitting quokkas"], author="ada")
    babble.ok("backup", "saved.db")
    babble.ok("forget", "--user", "ada")
    babble.teach(["later words"])
    for steps in count():
        dying = babble.with_settings(STEPS=str(steps))
        with dying.start("restore", "saved.db", first=_DIES_AT_A_STEP) as child:
            child.communicate()
        if child.returncode == 0:
            break
        assert child.returncode == 9 and babble.texts() == [DOG, "later words"]
        if not steps:  # the next start clears up, even if it gets no further
            assert list(babble.folder.glob("*.partial"))
            with babble.start("run") as bot:
                assert b"DISCORD_TOKEN is not set" in bot.communicate()[1]
            assert not list(babble.folder.glob("*.partial"))
    assert steps > 5 and babble.texts() == [DOG]
    assert not any(b"quokkas" in path.read_bytes() for path in babble.folder.glob("babble.db*"))
