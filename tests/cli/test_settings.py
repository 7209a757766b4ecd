import os
from pathlib import Path

import pytest

from bot import settings
from bot.errors import BabbleError
from bot.store.database.connection import Location

EXAMPLE = Path(__file__).parents[2] / ".env.example"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("BABBLE_", "DISCORD_"))]:
        monkeypatch.delenv(name)

    def load(text, encoding="utf-8"):
        Path(".env").write_bytes(text.encode(encoding))
        return settings.load()

    return load


def test_the_example_file_gives_the_defaults(load):
    assert load(EXAMPLE.read_text()) == load("") == settings.Settings(load("").database)
    assert load("").database.path.parts[-2:] == ("babble", "babble.db")


def test_every_setting_is_read(load):
    text = """DISCORD_TOKEN = "abc"
        export BABBLE_DB=~/my.db
        BABBLE_DB_KEY='pa$$ #word ${HOME}'
        babble_read_messages=No
        BABBLE_PRIVACY_URL=https://example.org/privacy#bot
        BABBLE_COOLDOWN=2.5  # seconds
        BABBLE_SHARD_COUNT=4
        BABBLE_SHARD_IDS=3, 1
        BABBLE_QUOTA_MB=2
        BABBLE_SERVERS=123456789012345678, 7
        OTHER_PROGRAM=1"""
    database = Location(Path.home() / "my.db", "pa$$ #word ${HOME}")
    url = "https://example.org/privacy#bot"
    servers = frozenset({123456789012345678, 7})
    assert load(text) == settings.Settings(
        database, "abc", False, url, 2.5, 4, (1, 3), 2e6, servers
    )


def test_a_misspelled_name_in_the_environment_leaves_no_plain_database(babble):
    error = babble.with_settings(BABBLE_DB_KYE="hunter2").refused("stats")
    assert "BABBLE_DB_KYE" in error and "BABBLE_DB_KEY" in error and "hunter2" not in error
    assert not babble.database.exists()


def test_the_environment_overrules_the_file(load, monkeypatch):
    monkeypatch.setenv("BABBLE_COOLDOWN", "3")
    assert load("BABBLE_COOLDOWN=9").cooldown == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_as_windows_saves_it(load, encoding):
    text = "BABBLE_DB=C:\\new\\table.db\r\nBABBLE_DB_KEY=café au lait très sucré\r\n"
    expected = Location(Path("C:\\new\\table.db"), "café au lait très sucré")
    assert load(text, encoding).database == expected


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("BABBLE_READ_MESSAGES=maybe", "true or false"),
        ("BABBLE_COOLDOWN=-1", "BABBLE_COOLDOWN"),
        ("BABBLE_COOLDOWN=2,5", "BABBLE_COOLDOWN"),
        ("BABBLE_COOLDOWN=nan", "BABBLE_COOLDOWN"),
        ("BABBLE_PRIVACY_URL=example.org", "https://"),
        ("BABBLE_SERVERS=My Server", "server ids"),
        ("BABBLE_SERVERS=123456789012345678123456789012345678", "commas"),
        ("BABBLE_SERVERS=,", "server ids"),
        ("BABBLE_SHARD_IDS=0", "BABBLE_SHARD_COUNT"),
        ("BABBLE_SHARD_COUNT=2\nBABBLE_SHARD_IDS=2", "below 2"),
        ('BABBLE_DB="C:\\new.db"', "single quotes"),
        ("# a note\n\n\nBABBLE_DB_KEY hunter2", "line 4"),
        ("BABBLE_DB_KEY='hunter2", "line 1"),
        ("\nBABBLE_DBKEY=hunter2", "line 2: there is no such setting"),
    ],
)
def test_a_mistake_is_named_without_showing_a_secret(load, text, advice):
    with pytest.raises(BabbleError, match=advice) as caught:
        load(text)
    assert "hunter2" not in str(caught.value)


def test_secrets_stay_out_of_the_repr(load):
    assert "hunter2" not in repr(load("DISCORD_TOKEN=hunter2\nBABBLE_DB_KEY=hunter2"))


@pytest.mark.parametrize("name", ["deep/er/my db?.db", ":memory:"])
@pytest.mark.skipif(os.name != "posix", reason="Windows allows neither name")
def test_any_path_holds_the_database(babble, name):
    babble = babble.with_settings(BABBLE_DB=name)
    babble.teach(["still here"])
    assert babble.texts() == ["still here"]


def test_a_folder_is_no_database(babble):
    assert "BABBLE_DB" in babble.with_settings(BABBLE_DB=".").refused("stats")
