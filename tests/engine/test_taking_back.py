"""Edits and deletes reach a message however it came in, and it is never there twice."""

import json

import pytest

from bot.engine import audiences, privacy
from bot.engine.learning import checking, corpora, forget, importing, learn
from bot.engine.speaking import explore
from bot.engine.usecase import writes
from bot.errors import BadFile
from bot.model import SERVER, TERMINAL, Message, id_at, timed_id
from bot.readers import Grant, Readers
from bot.store.chosen import channels
from bot.store.chosen.channels import Kind
from bot.store.database.connection import writing
from bot.volumes import making
from tests.engine.helpers import assert_counted_rightly, exported, in_memory, small_talk

GUILD, CHANNEL, THREAD, MEMBER = 5, 7, 8, 9
NOON = 1_700_000_000.25
FIRST = id_at(NOON)
hear = writes(learn.hear)


@pytest.fixture
def session():
    session = in_memory()
    session.call(audiences.turn_on, GUILD, audiences.Sighting(CHANNEL, Readers()), None, 1)
    yield session
    assert_counted_rightly(session)


def said(at, text, **more):
    return Message(FIRST + at, text, MEMBER, CHANNEL, **more)


def record(at, text, **more):
    return {"id": str(FIRST + at), "text": text, "channel": str(CHANNEL), **more}


def add(session, records, on_progress=lambda _: None):
    file = importing.File("\n".join(map(json.dumps, records)).encode(), "chat.jsonl")
    return importing.import_file(session, GUILD, file, on_progress=on_progress)


def heard(session):
    return session.call(explore.stats, GUILD, TERMINAL, SERVER).messages


@pytest.fixture
def filler(monkeypatch):
    """Records that put those before and after them into different volumes."""
    monkeypatch.setattr(making, "_MOST_MESSAGES", 100)
    return [record(1000 + at, "filler", author="1") for at in range(100)]


def test_a_long_file_with_later_versions_replaces_each_of_the_newest_messages(session, filler):
    session.call(hear, GUILD, [said(0, "old one"), said(1, "old two")])
    add(session, [record(0, "new one", edited=1), *filler, record(1, "new two", edited=1)])
    assert [text for text in exported(session, GUILD) if text != "filler"] == ["new one", "new two"]


def test_a_file_counts_a_message_once_though_it_has_two_versions_far_apart(session, filler):
    report = add(session, [record(0, "old"), *filler, record(0, "new", edited=1)])
    (listed,) = session.call(corpora.imported, GUILD)
    assert report.learned == listed.messages == heard(session) == 101
    assert report.skipped == {"already learned": 1}


def test_a_file_does_not_count_what_was_forgotten_while_it_was_read(session, filler):
    report = add(
        session, [*filler, record(0, "stays")], lambda _: session.call(privacy.opt_out, GUILD, 1)
    )
    assert report.learned == heard(session) == 1
    assert report.skipped == {"forgotten or opted out": 100}


def test_an_edit_is_its_authors_though_a_file_named_none(session):
    add(session, [record(0, "old one"), record(1, "old two")])
    session.call(hear, GUILD, [said(0, "new one", edited=1)])
    assert exported(session, GUILD) == ["new one", "old two"]
    session.call(privacy.opt_out, GUILD, MEMBER)
    session.call(hear, GUILD, [said(1, "new two", edited=1)])
    assert exported(session, GUILD) == []


def test_an_edit_is_not_learned_into_the_channel_that_a_file_claimed_for_it(session):
    add(session, [record(0, "old")])
    elsewhere = said(0, "for staff only", thread=THREAD, private_thread=True, edited=1)
    session.call(hear, GUILD, [elsewhere])
    assert exported(session, GUILD) == []


@pytest.mark.parametrize("is_learning", [True, False])
def test_an_edit_reaches_a_message_that_a_file_gave_only_the_time_of(session, is_learning):
    add(
        session,
        [
            record(timed_id(NOON, text) - FIRST, text, author=str(author))
            for text, author in [("my old address", MEMBER), ("same instant", 1)]
        ],
    )
    if not is_learning:
        session.call(audiences.turn_off, GUILD, CHANNEL, FIRST + (1 << 30))
    for time, text in enumerate(["oops", "never mind"], 1):
        session.call(hear, GUILD, [said(0, text, edited=time)])
    assert sorted(exported(session, GUILD)) == ["never mind"] * is_learning + ["same instant"]


def test_a_deleted_channel_takes_along_a_private_thread_that_learned_by_itself():
    session = in_memory()
    session.call(audiences.observe, GUILD, [audiences.Sighting(CHANNEL, Readers())])
    thread = audiences.Sighting(THREAD, kind=Kind.PRIVATE_THREAD, parent=CHANNEL)
    session.call(audiences.turn_on, GUILD, thread, None, 1)
    session.call(hear, GUILD, [said(0, "between us", thread=THREAD, private_thread=True)])
    assert exported(session, GUILD) == ["between us"]
    session.call(forget.place_deleted, GUILD, CHANNEL)
    assert exported(session, GUILD) == []


def test_an_edit_does_not_hide_how_far_a_channel_has_been_heard(session):
    session.call(hear, GUILD, [said(0, "one"), said(1, "two"), said(0, "One", edited=1)])
    assert channels.get(session.store(GUILD), CHANNEL).heard_until == FIRST + 1


def test_each_delete_is_heard_of_before_any_wipe(session):
    session.call(hear, GUILD, [said(at, text) for at, text in enumerate(small_talk(1000))])
    for at in range(3):
        with writing(session.db):  # as another program would, so that nothing kept is given up
            forget.messages_deleted(session.store(GUILD), [FIRST + at], True)
        assert heard(session) == 999 - at


def test_an_edit_reaches_a_file_that_is_still_being_read(session, filler):
    session.call(audiences.turn_off, GUILD, CHANNEL, FIRST + 5000)
    add(
        session,
        [record(0, "old"), *filler],
        lambda _: session.call(hear, GUILD, [said(0, "new", edited=1)]),
    )
    assert set(exported(session, GUILD)) == {"filler"}


def test_a_files_word_that_a_channel_is_shared_holds_only_until_the_channel_is_known():
    session = in_memory()
    add(session, [record(0, "for staff only", shared=True)])
    assert heard(session) == 1
    session.call(audiences.observe, GUILD, [audiences.Sighting(CHANNEL, Readers(Grant()))])
    assert heard(session) == 0


def test_a_file_that_does_not_name_its_private_thread_is_refused(session):
    with pytest.raises(BadFile, match="private thread"):
        add(session, [record(0, "in the open"), record(1, "between us", private_thread=True)])
    assert exported(session, GUILD) == []


def test_of_two_copies_of_an_edit_the_one_with_its_words_counts(session):
    session.call(hear, GUILD, [said(0, "old")])
    session.call(writes(learn.follow_edits), GUILD, [said(0, text, edited=1) for text in ("a", "")])
    assert exported(session, GUILD) == ["a"]


def test_an_export_of_this_server_is_checked_for_what_was_deleted_since_it_was_made(session):
    add(session, [record(0, "from elsewhere", channel=str(CHANNEL + 100))])
    assert not session.call(checking.servers_in_turn, GUILD)
    add(session, [record(1, "deleted since")])
    span = session.call(checking.next_in_lap, GUILD, ())
    session.call(checking.follow, GUILD, checking.Page(span, ()))
    assert exported(session, GUILD) == ["from elsewhere"]
