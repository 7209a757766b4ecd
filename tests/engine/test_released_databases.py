"""A database of each released format opens whole. The files in tests/fixtures never change."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from bot.engine import (
    audiences,
    chores,
    corpora,
    explore,
    export,
    forget,
    history,
    learn,
    moderation,
    operate,
    privacy,
)
from bot.model import SERVER, Message, Place, Style
from bot.store import servers
from bot.store.connection import MIGRATIONS, Location, connect
from bot.store.consent import Rule

FIXTURES = Path(__file__).parents[1] / "fixtures"
GUILD, GENERAL, STAFF, FIRST = 7, 21, 22, 1 << 50


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1))
def db(request, tmp_path):
    path = shutil.copyfile(FIXTURES / f"format-{request.param}.db", tmp_path / "babble.db")
    with closing(connect(Location(path))) as db:
        yield db


def texts(db, source=SERVER):
    lines = b"".join(export.export_source(db, GUILD, source)).splitlines()
    return [json.loads(line)["text"] for line in lines]


def test_its_text_and_counts_are_whole(db):
    assert texts(db) == [
        "The kettle sang while the cat slept on the mat.",
        "猫が好きです。\nNASA’s “iPhone” 👩🏽‍🎤",
        "staff eat scones",
    ]
    assert texts(db, "songs") == ["Row me home", "Row me away"]
    chart = explore.following(db, Place(GUILD, GENERAL), SERVER, "the")
    assert {each.word: each.count for each in chart.followers} == {"cat": 1, "kettle": 1, "mat": 1}
    assert not operate.integrity_problems(db)
    assert not operate.miscounted_servers(db)


def test_its_settings_and_audiences_hold(db):
    learning = {each.id: (each.room, each.chance) for each in audiences.learning(db, GUILD)}
    assert learning == {GENERAL: (0, 0.5), STAFF: (STAFF, 0)}
    assert explore.stats(db, Place(GUILD, GENERAL), SERVER).messages == 2
    assert explore.stats(db, Place(GUILD, STAFF), SERVER).messages == 3
    assert corpora.corpora(db, GUILD) == [corpora.Corpus("songs", Style.LINES, 2)]
    assert [each.file for each in corpora.imports(db, GUILD)] == ["song.txt"]
    assert moderation.blocked(db, GUILD) == ["wet sock"]
    assert servers.muted_until(db) == {GUILD: 1_800_000_600}
    assert chores.joined(db) == [GUILD]
    assert [scan.channel for scan in history.waiting(db, GUILD)] == [GENERAL]
    assert not privacy.imitable(db, GUILD, 12)


def test_what_it_forgot_stays_forgotten_and_the_rest_can_be_forgotten(db):
    barred = [(FIRST + 4, 11), (FIRST + 6, 14), (FIRST + 99, 13)]
    messages = [Message(id_, "back again", author, GENERAL) for id_, author in barred]
    chores.transact(db, learn.hear, GUILD, messages)
    assert len(texts(db)) == 3
    chores.erase(db, forget.forget, GUILD, Rule())
    assert not texts(db)
    assert not operate.miscounted_servers(db)
