import sqlite3

import pytest

from bot.store import connection
from tests.cli.terminal import DOG

VERSION = len(connection.MIGRATIONS)


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    released = connection.MIGRATIONS

    def add(script):
        path = tmp_path / "next.sql"
        path.write_text(script)
        monkeypatch.setattr(connection, "MIGRATIONS", [*released, path])

    return add


def test_migrations_are_numbered_without_gaps():
    assert [int(path.name[:3]) for path in connection.MIGRATIONS] == list(range(1, VERSION + 1))


def test_an_older_database_is_brought_up_to_date_with_its_text(babble, add_migration):
    babble.teach([DOG])
    add_migration("CREATE TABLE extra (n);\nINSERT INTO extra VALUES (1);\n")
    assert babble.texts() == babble.texts() == [DOG]
    assert babble.sql("SELECT * FROM extra") == [(1,)]
    assert babble.sql("PRAGMA user_version") == [(VERSION + 1,)]


def test_a_failing_migration_applies_nothing(babble, add_migration):
    babble.teach([DOG])
    everything = "SELECT name FROM sqlite_master UNION ALL SELECT count(*) FROM messages"
    before = babble.sql(everything)
    add_migration("CREATE TABLE extra (n);\nDELETE FROM messages;\nDROP TABLE missing;\n")
    with pytest.raises(sqlite3.OperationalError, match="missing"):
        connection.connect(connection.Location(babble.database))
    assert babble.sql(everything) == before
    assert babble.sql("PRAGMA user_version") == [(VERSION,)]


def test_a_newer_database_is_refused_untouched(babble):
    babble.teach([DOG])
    babble.sql(f"PRAGMA user_version = {VERSION + 1}")
    before = babble.database.read_bytes()
    assert "Upgrade Babble" in babble.refused("say")
    assert babble.database.read_bytes() == before


def test_programs_that_start_together_create_the_schema_once(babble):
    started = [babble.start("stats") for _ in range(4)]
    assert [(each.communicate()[1], each.returncode) for each in started] == [(b"", 0)] * 4
