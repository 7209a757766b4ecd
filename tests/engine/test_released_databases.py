"""A database of each released format opens whole. The files in tests/fixtures never change."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.engine import audiences, membership, moderation, operate, privacy
from bot.engine.learning import corpora, forget, history, learn
from bot.engine.running.glance import glance
from bot.engine.running.session import Session
from bot.engine.speaking import explore
from bot.engine.usecase import writes
from bot.model import EARLIEST, LATEST, SERVER, Message, Place, Style
from bot.readers import Grant, Readers
from bot.store import format_1
from bot.store.chosen import channels, consent, defaults, schedules, speaking_places
from bot.store.chosen.consent import Rule
from bot.store.database import files
from bot.store.database.connection import Location
from bot.store.opening import FORMAT, connect
from tests.engine.helpers import assert_counted_rightly, exported

FIXTURES = Path(__file__).parents[1] / "fixtures"
GUILD, OTHER_GUILD, GENERAL, STAFF, FIRST = 7, 8, 21, 22, 1 << 50
TEXTS = [
    "The kettle sang while the cat slept on the mat.",
    "猫が好きです。\nNASA’s “iPhone” 👩🏽‍🎤",
    "staff eat scones",
]


def copy_of(format_, folder):
    return shutil.copyfile(FIXTURES / f"format-{format_}.db", folder / "babble.db")


@pytest.fixture(params=range(1, FORMAT + 1))
def session(request, tmp_path):
    with closing(connect(Location(copy_of(request.param, tmp_path)))) as db:
        yield Session(db)


def test_its_text_and_counts_are_whole(session):
    assert exported(session, GUILD) == TEXTS
    assert exported(session, GUILD, "songs") == ["Row me home", "Row me away"]
    chart = session.call(explore.following, GUILD, Place(GENERAL), SERVER, "the")
    assert {each.word: each.count for each in chart.followers} == {"cat": 1, "kettle": 1, "mat": 1}
    assert not session.call(operate.integrity_problems, GUILD)
    assert_counted_rightly(session)


def test_its_settings_and_audiences_hold(session):
    def call(use_case, *arguments):
        return session.call(use_case, GUILD, *arguments)

    learning = {each.id: (each.is_open, each.chance) for each in call(audiences.learning)}
    assert learning == {GENERAL: (True, 0.5), STAFF: (False, 0)}
    assert {each.choice for each in call(audiences.learning)} == {"on"}
    assert call(explore.stats, Place(GENERAL), SERVER).messages == 2
    assert call(explore.stats, Place(STAFF), SERVER).messages == 3
    assert call(corpora.corpora) == [corpora.Corpus("songs", Style.LINES, 2)]
    assert [each.file for each in call(corpora.imported)] == ["song.txt"]
    assert call(moderation.blocked) == ["wet sock"]
    assert glance(session.store(GUILD)).muted_until == 1_800_000_600
    assert call(membership.joined) == [GUILD]
    assert [scan.channel for scan in call(history.waiting)] == [GENERAL]
    assert not call(privacy.imitable, 12)
    assert call(corpora.undo_import, call(corpora.imported)[0].number) == 2


def test_what_it_forgot_stays_forgotten_and_the_rest_can_be_forgotten(session):
    barred = [(FIRST + 4, 11), (FIRST + 6, 14), (FIRST + 99, 13)]
    messages = [Message(id_, "back again", author, GENERAL) for id_, author in barred]
    session.call(writes(learn.hear), GUILD, messages)
    assert len(exported(session, GUILD)) == 3
    session.call(forget.forget, GUILD, Rule())
    assert not exported(session, GUILD)
    assert_counted_rightly(session)


def test_the_second_format_keeps_its_tail_its_dropped_text_and_its_new_settings(tmp_path):
    with closing(connect(Location(copy_of(2, tmp_path)))) as db:
        session = Session(db)
        counted = [f"otter {n} swims past buoy {n % 7}" for n in range(1, 40) if n != 5]
        assert exported(session, OTHER_GUILD) == [*counted, "the newest otter waits"]
        store = session.store(OTHER_GUILD)
        assert speaking_places.every(store) == {GENERAL}
        assert defaults.every(store) == {Place(GENERAL): "lyrics/lullaby"}
        assert [(each.form, each.seed) for each in schedules.every(store)] == [("song", "moon")]
        assert list(consent.pauses(store, EARLIEST)) == [(GENERAL, FIRST + 50, FIRST + 60)]
        assert channels.get(store, STAFF).readers == Readers(Grant(roles_allowed=frozenset({31})))


def upgraded(folder, *statements):
    """The first format's fixture, changed as that version could have left it."""
    with closing(sqlite3.connect(path := copy_of(1, folder), isolation_level=None)) as db:
        for statement in statements:
            db.execute(statement)
    return closing(connect(Location(path)))


def test_an_upgrade_finishes_the_forgetting_that_a_kill_cut_short(tmp_path):
    rule = f"INSERT INTO forget_rules VALUES ({GUILD}, 0, {STAFF}, {EARLIEST}, 5, 1)"
    with upgraded(tmp_path, rule) as db:
        assert exported(Session(db), GUILD) == TEXTS[:2]
    assert b"scones" not in (tmp_path / "babble.db").read_bytes()


def test_a_channel_that_was_turned_off_will_not_follow_its_category(tmp_path):
    with upgraded(tmp_path, f"UPDATE channels SET learning_since = 0 WHERE id = {GENERAL}") as db:
        assert channels.get(Session(db).store(GUILD), GENERAL).choice == "off"


def test_an_upgrade_leaves_out_the_secrets_that_were_stored(tmp_path):
    number = "-".join(["415", "555", "0134"])
    with upgraded(tmp_path, f"UPDATE tokens SET key = '{number}' WHERE key = 'scones'") as db:
        assert exported(Session(db), GUILD)[2] == "staff eat"
    assert number.encode() not in (tmp_path / "babble.db").read_bytes()


@pytest.mark.parametrize(
    ("audience", "share", "heard"), [("unknown", 1, 4), ("everyone", 0, 4), ("unknown", 0, 2)]
)
def test_an_upgrade_keeps_what_an_import_shared(tmp_path, audience, share, heard):
    with upgraded(
        tmp_path,
        f"INSERT INTO channels VALUES ({GUILD}, 99, 0, '{audience}', {share}, 0, 0, 0, 0)",
        "UPDATE messages SET channel = 99 WHERE import",
    ) as db:
        session = Session(db)
        sources = session.call(explore.hearing.names, GUILD, Place(GENERAL))
        stats = [
            session.call(explore.stats, GUILD, Place(GENERAL), name)
            for name in {SERVER, "songs"} & {*sources}
        ]
        assert sum(each.messages for each in stats) == heard


def test_an_upgraded_opt_out_outlasts_forgetting_everything(tmp_path):
    with upgraded(
        tmp_path, f"REPLACE INTO forget_rules VALUES ({GUILD}, 55, 0, {EARLIEST}, {LATEST}, 0)"
    ) as db:
        Session(db).call(forget.forget_everything, GUILD, FIRST)
        assert Session(db).call(privacy.standing, GUILD, 55).opted_out


def test_an_encrypted_database_is_upgraded_and_tells_its_progress(tmp_path, monkeypatch):
    import sqlcipher3

    location = Location(tmp_path / "locked.db", "open sesame")
    with closing(sqlcipher3.connect(str(copy_of(1, tmp_path)), isolation_level=None)) as db:
        db.execute("ATTACH ? AS locked KEY ?", (str(location.path), location.key))
        db.execute("SELECT sqlcipher_export('locked')")
        db.execute("PRAGMA locked.user_version = 1")
        db.execute(f"PRAGMA locked.application_id = {files.APPLICATION_ID}")
    monkeypatch.setattr(format_1, "_WORTH_TELLING", 1)
    told = []
    with closing(connect(location, told.append)) as db:
        assert exported(Session(db), GUILD) == TEXTS
    assert told == sorted(told) and told[-1] == 100
    assert b"kettle" not in location.path.read_bytes()


def test_an_upgrade_that_fails_changes_nothing(tmp_path, monkeypatch):
    def stop(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(format_1, "_WORTH_TELLING", 1)
    location = Location(copy_of(1, tmp_path))
    with closing(sqlite3.connect(location.path)) as db:
        db.execute("PRAGMA journal_mode = WAL")  # or it would be marked as a backup
    with pytest.raises(KeyboardInterrupt):
        connect(location, stop)
    with (
        closing(sqlite3.connect(location.path)) as db,
        closing(sqlite3.connect(f"file:{FIXTURES}/format-1.db?immutable=1", uri=True)) as original,
    ):
        assert list(db.iterdump()) == list(original.iterdump())
