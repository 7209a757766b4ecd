"""Damage to the file costs only what it has hit, and keeps no unlearned text."""

from contextlib import closing

import pytest

from bot.engine import operate, privacy
from bot.engine.learning import forget, learn
from bot.engine.running.session import Session
from bot.engine.usecase import writes
from bot.model import Message
from bot.store.database.connection import Location, number, writing
from bot.store.learned import ledger
from bot.store.opening import connect
from tests.engine.helpers import exported, small_talk, teach

SERVER_ID, MEMBER = 5, 2


@pytest.fixture
def session(tmp_path):
    with closing(connect(Location(tmp_path / "babble.db"))) as db:
        yield Session(db)


@pytest.fixture
def in_the_file(tmp_path):
    return lambda word: any(word in path.read_bytes() for path in tmp_path.iterdir())


@pytest.fixture
def secret(session):
    """The id of a member's message, which lies in a volume."""
    teach(session, [*small_talk(1000), ("my secret", MEMBER)], server=SERVER_ID)
    return number(session.db, "SELECT last_id FROM volumes")


def ruin(session, part):
    session.db.execute("UPDATE parts SET data = x'00' WHERE name = ?", (part,))


@pytest.mark.parametrize("part", ["Text", "Headers"])
@pytest.mark.parametrize("set_aside", [False, True], ids=["unnoticed", "set aside"])
@pytest.mark.parametrize("event", ["opt-out", "delete", "edit"])
def test_words_that_are_taken_back_do_not_stay_in_a_damaged_volume(
    session, secret, in_the_file, part, set_aside, event
):
    ruin(session, part)
    if set_aside:
        assert exported(session, SERVER_ID) == []
    assert in_the_file(b"secret")
    if event == "opt-out":
        session.call(privacy.opt_out, SERVER_ID, MEMBER)
    elif event == "delete":
        session.call(forget.messages_deleted, SERVER_ID, [secret], True)
    else:
        session.call(writes(learn.hear), SERVER_ID, [Message(secret, "oops", MEMBER, edited=1)])
    assert not in_the_file(b"secret") and not ledger.unwiped_servers(session.db)


def test_a_changed_letter_is_noticed_and_not_spoken(session, secret):
    query = "SELECT data FROM parts WHERE name = 'Vocabulary'"
    changed = session.db.execute(query).fetchone()[0].replace(b"secret", b"secrex")
    session.db.execute("UPDATE parts SET data = ? WHERE name = 'Vocabulary'", (changed,))
    assert exported(session, SERVER_ID) == []
    assert session.call(operate.check_counts, SERVER_ID).set_aside == 1001


def test_a_tail_that_has_been_mended_meanwhile_keeps_its_new_messages(session):
    teach(session, ["lost to the damage"], server=SERVER_ID)
    session.db.execute("UPDATE tails SET data = x'00'")
    (damage,) = session.call(operate.check_counts, SERVER_ID).damage
    teach(session, ["said afterwards"], server=SERVER_ID)
    session.call(writes(ledger.mend), SERVER_ID, damage)
    assert exported(session, SERVER_ID) == ["said afterwards"]


def test_words_lie_only_in_pages_that_sqlite_never_rearranges(session, tmp_path):
    for server in range(20):
        teach(session, ["my secret " * (1 + 30 * server)], server=server)
    session.wipe(0)
    data, size = (tmp_path / "babble.db").read_bytes(), number(session.db, "PRAGMA page_size")
    pages = [data[start : start + size] for start in range(0, len(data), size)]
    # A table's page starts with its type, and an overflow page with the high byte of a number.
    assert {page[0] for page in pages if b"secret" in page} == {0}


def test_counting_anew_does_not_bring_back_what_waits_to_be_wiped(session, secret):
    with writing(session.db):
        forget.messages_deleted(session.store(SERVER_ID), [secret], True)
    ruin(session, "Uses")
    assert operate.rebuild_counts(session, SERVER_ID) == 0
    assert exported(session, SERVER_ID) == small_talk(1000)
