"""backup, doctor, encrypt and move."""

import sys
from contextlib import closing

import pytest

from bot.engine import privacy
from bot.engine.running.session import Session
from bot.store.database.connection import Location
from bot.store.opening import connect
from tests.cli.terminal import DOG, chatter, posix_only

KEY = "it's a long passphrase"
EVEN, ODD = 2 << 22, 3 << 22  # servers of shards 0 and 1 out of 2


def overwrite_most_of(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 4 :] = b"\xa5" * len(data[len(data) // 4 :])
    path.write_bytes(data)


def test_a_backup_is_a_working_database(babble):
    babble.teach([DOG])
    babble.ok("backup", "copy.db")
    babble.teach(["later words"])
    copy = babble.with_settings(BABBLE_DB="copy.db")
    assert copy.texts() == [DOG]
    copy.ok("doctor")


def test_backup_names_what_is_in_its_way(babble):
    assert "no database" in babble.refused("backup", "copy.db")
    babble.teach([DOG])
    assert "exists" in babble.refused("backup", "babble.db")
    assert "copy.db" in babble.refused("backup", "nowhere/copy.db")


@posix_only
def test_every_file_is_for_its_owner_only(babble):
    babble.teach([DOG], "--server", 5)
    babble.ok("backup", "copy.db")
    babble.ok("export", "text.jsonl")
    babble.ok("move", "moved.db", "--server", 5)
    babble.with_settings(BABBLE_DB="copy.db", BABBLE_DB_KEY=KEY).ok("encrypt")
    with closing(connect(Location(babble.database))):
        names = ["babble.db", "babble.db-wal", "babble.db-shm", "copy.db", "text.jsonl", "moved.db"]
        modes = {name: (babble.folder / name).stat().st_mode & 0o777 for name in names}
    assert modes == dict.fromkeys(names, 0o600)


@posix_only
def test_doctor_points_out_a_database_that_others_can_read(babble):
    assert babble.run("doctor").err == ""
    babble.database.chmod(0o644)
    assert "chmod 600" in babble.run("doctor").err


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE volumes SET messages = 7",
        "UPDATE parts SET data = x'00010203' WHERE name = 'Transitions'",
        "UPDATE parts SET data = (SELECT data FROM parts WHERE name = 'Text') WHERE name = 'Uses'",
        "DELETE FROM parts WHERE name = 'Prints'",
    ],
)
def test_doctor_finds_wrong_counts_and_rebuilds_them(babble, harm):
    babble.teach([DOG, *chatter(200)], "--server", 5)
    before = babble.stats("--server", 5), babble.ok("next", "the", "--server", 5)
    babble.sql(harm)
    found = babble.run("doctor")
    assert found.code == 1 and "server 5" in found.out and "--rebuild" in found.out
    assert "PROBLEM" not in babble.ok("doctor", "--rebuild")
    assert (babble.stats("--server", 5), babble.ok("next", "the", "--server", 5)) == before


def test_damaged_records_are_set_aside_and_the_rest_goes_on(babble):
    babble.teach(chatter(200), "--server", 5)
    babble.teach([DOG], "--server", 5)
    babble.sql("UPDATE parts SET data = zeroblob(9999) WHERE name = 'Text' AND volume = 1")
    assert babble.texts("--server", 5) == [DOG]
    assert babble.run("doctor").code == 1
    assert "Deleted 200 messages" in babble.run("doctor", "--rebuild").err
    babble.ok("doctor")


@pytest.mark.parametrize("key", ["", KEY])
def test_a_damaged_file_is_called_damaged_and_a_backup_mends_it(babble, key):
    babble = babble.with_settings(BABBLE_DB_KEY=key)
    babble.teach(chatter(2000))
    babble.ok("backup", "copy.db")
    overwrite_most_of(babble.database)
    assert "damaged" in babble.refused("export")
    found = babble.run("doctor")
    assert found.code == 1 and "damaged" in found.out
    (babble.folder / "copy.db").replace(babble.database)
    assert babble.stats()["messages"] == 2000


def test_files_that_are_not_babbles_are_left_alone(babble):
    babble.sql("CREATE TABLE recipes (name)")
    before = babble.database.read_bytes()
    assert "another program" in babble.refused("stats")
    assert "another program" in babble.with_settings(BABBLE_DB_KEY=KEY).refused("encrypt")
    assert babble.database.read_bytes() == before
    babble.database.write_text("a shopping list " * 99)
    assert "not a database" in babble.refused("stats")


def test_with_a_key_the_database_and_its_backups_are_encrypted(babble):
    locked = babble.with_settings(BABBLE_DB_KEY=KEY)
    locked.teach([DOG])
    locked.ok("backup", "copy.db")
    for name in ("babble.db", "copy.db"):
        assert b"brown" not in (babble.folder / name).read_bytes()
        assert locked.with_settings(BABBLE_DB=name).texts() == [DOG]
        for key in ("", "another key"):
            error = babble.with_settings(BABBLE_DB=name, BABBLE_DB_KEY=key).refused("stats")
            assert "BABBLE_DB_KEY is wrong or missing" in error and "another key" not in error


def test_doctor_tells_what_the_file_is_whatever_the_key_says(babble):
    babble.teach([DOG])
    locked = babble.with_settings(BABBLE_DB_KEY=KEY)
    found = locked.run("doctor")
    assert found.code == 1 and "(not encrypted)" in found.out and "babble encrypt" in found.out
    locked.ok("encrypt")
    found = babble.run("doctor")
    assert found.code == 1 and "not encrypted" not in found.out
    assert "is encrypted, and BABBLE_DB_KEY is not set" in found.out


def test_too_old_an_sqlite_is_named_in_one_line(babble, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 26, 0))
    assert "needs 3.27 or later" in babble.refused("say")
    assert "needs 3.27 or later" in babble.run("doctor").out


def test_encrypt_converts_a_plain_database_once(babble):
    babble.teach([DOG])
    locked = babble.with_settings(BABBLE_DB_KEY=KEY)
    assert "Set BABBLE_DB_KEY" in babble.refused("encrypt")
    assert "babble encrypt" in locked.refused("stats")
    locked.ok("encrypt")
    assert not any(b"brown" in path.read_bytes() for path in babble.folder.glob("babble.db*"))
    assert not list(babble.folder.glob("*.partial"))
    assert locked.texts() == [DOG] and "(encrypted)" in locked.ok("doctor")
    assert "encrypted already" in locked.refused("encrypt")


@posix_only
def test_encrypt_follows_a_link(babble):
    babble.teach([DOG])
    (babble.folder / "link.db").symlink_to(babble.database)
    babble.with_settings(BABBLE_DB="link.db", BABBLE_DB_KEY=KEY).ok("encrypt")
    assert b"brown" not in babble.database.read_bytes()


def test_a_key_without_sqlcipher_never_falls_back_to_plain(babble, monkeypatch):
    monkeypatch.setitem(sys.modules, "sqlcipher3", None)
    assert "[encrypted]" in babble.with_settings(BABBLE_DB_KEY=KEY).refused("stats")
    assert not babble.database.exists()


@pytest.mark.parametrize("key", ["", KEY])
def test_a_server_moves_whole_into_a_database_that_is_in_use(babble, key):
    babble = babble.with_settings(BABBLE_DB_KEY=key)
    other = babble.with_settings(BABBLE_DB="other.db")
    other.teach(["its own words"], "--server", 6)
    babble.teach([DOG], "--server", 5)
    babble.teach(["pears go soft"], "--server", 5, "--corpus", "fruit")
    babble.teach(["stays behind"], "--server", 7)
    with closing(connect(Location(babble.database, key))) as db:
        Session(db).call(privacy.opt_out, 5, 42)

    babble.ok("move", "other.db", "--server", 5)

    assert [babble.texts("--server", n) for n in (5, 7)] == [[], ["stays behind"]]
    assert [other.texts("--server", n) for n in (5, 6)] == [[DOG], ["its own words"]]
    assert "opted out" in other.teach(["not mine to give"], "--server", 5, author="42")
    number, corpus, *_ = other.ok("imports", "--server", 5).splitlines()[1].split()
    assert corpus == "fruit" and "Unlearned 1 " in other.ok("undo", number, "--server", 5)
    other.ok("doctor")


def test_a_shard_moves_with_one_command(babble):
    for server in (0, EVEN, ODD, ODD + (2 << 22)):
        babble.teach([DOG], "--server", server)
    assert "BABBLE_SHARD_COUNT" in babble.refused("move", "other.db", "--shard", 1)
    moved = babble.with_settings(BABBLE_SHARD_COUNT="2").ok("move", "other.db", "--shard", 1)
    assert len(moved.splitlines()) == 2
    assert sorted(babble.sql("SELECT server FROM sources")) == [(0,), (EVEN,)]


def test_move_refuses_to_lose_or_mix_anything(babble):
    other = babble.with_settings(BABBLE_DB="other.db")
    babble.teach([DOG], "--server", 5)
    assert "nothing of server 6" in babble.refused("move", "other.db", "--server", 6)
    assert not other.database.exists()
    assert "in now" in babble.refused("move", "babble.db", "--server", 5)
    other.teach(["other words"], "--server", 5)
    assert "already holds" in babble.refused("move", "other.db", "--server", 5)
    assert (babble.texts("--server", 5), other.texts("--server", 5)) == ([DOG], ["other words"])


def test_a_server_moves_to_where_it_has_been_seen_but_has_taught_nothing(babble):
    other = babble.with_settings(BABBLE_DB="other.db")
    other.ok("stats")
    other.sql("INSERT INTO sources (server, name) VALUES (5, 'server')")
    babble.teach([DOG], "--server", 5)
    babble.ok("move", "other.db", "--server", 5)
    assert other.texts("--server", 5) == [DOG]
