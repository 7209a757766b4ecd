"""The bot's way of running use cases: no server hurts another, and nothing overtakes an event."""

import asyncio
import json
import threading
from contextlib import aclosing, closing
from functools import partial

import pytest

from bot.engine import audiences, moderation, privacy
from bot.engine.learning import corpora, forget, history, importing, staging
from bot.engine.running import backlog
from bot.engine.running import service as service_module
from bot.engine.running.service import Service
from bot.engine.running.session import Session
from bot.engine.speaking import explore
from bot.engine.usecase import reads, writes
from bot.errors import BabbleError, StoreError, Unavailable
from bot.importers.inputs import Input
from bot.model import SERVER, TERMINAL, Message
from bot.readers import Grant, Readers
from bot.store.chosen.consent import Rule
from bot.store.database.connection import Location, number, reading, writing
from bot.store.learned.memory import Memory
from bot.store.opening import connect
from bot.volumes import making
from tests.engine.helpers import assert_counted_rightly, exported, small_talk, teach

A, B, CHANNEL, FIRST = 5, 6, 7, 1 << 50
PAGE = 4096


@pytest.fixture
def location(tmp_path):
    return Location(tmp_path / "babble.db")


@pytest.fixture
def session(location):
    """Another program on the same file."""
    with closing(connect(location)) as db:
        yield Session(db)
        assert_counted_rightly(Session(db))


@pytest.fixture
async def service(location, session):
    async with aclosing(Service(location, quota=10**9)) as service:
        await service.open()
        for server in (A, B):
            await service.call(
                audiences.turn_on, server, audiences.Sighting(CHANNEL, Readers()), None, 1
            )
        yield service


def send(service, server, texts, first=FIRST, author=1):
    for at, text in enumerate(texts):
        service.backlog.add_message(server, Message(first + at, text, author, CHANNEL))


async def heard(service, server, source=SERVER):
    return (await service.call(explore.stats, server, TERMINAL, source)).messages


def in_the_file(location):
    return b"".join(path.read_bytes() for path in location.path.parent.iterdir())


def zero_a_page(location, part):
    """Of a volume in server A. Returns the id of a message in it, which is dropped already."""
    with closing(connect(location)) as db:
        session = Session(db)
        teach(session, small_talk(3000), server=A, author=1)
        teach(session, [*small_talk(3000, 2), ("my secret", 2)], server=B, author=1)
        first = number(db, "SELECT first_id FROM volumes WHERE server = ?", A)
        with writing(db):
            forget.messages_deleted(session.store(A), [first], True)
            forget.forget(session.store(B), Rule(2))
        query = "SELECT data FROM parts JOIN volumes ON id = volume WHERE server = ? AND name = ?"
        (blob,) = db.execute(query, (A, part)).fetchone()
    data = bytearray(location.path.read_bytes())
    at = data.index(blob[PAGE : PAGE + 60]) // PAGE * PAGE
    data[at : at + PAGE] = bytes(PAGE)
    location.path.write_bytes(data)
    return first


@writes
def bug(store):
    moderation.block(store, "half done")
    raise KeyError


async def test_an_event_or_a_message_that_trips_a_bug_costs_no_other(service, session, caplog):
    send(service, A, ["before it"])
    service.post(bug, A)
    send(service, A, ["after it", None, "and more"], FIRST + 1)
    send(service, B, ["next door"])
    assert (await heard(service, A), await heard(service, B)) == (3, 1)
    assert caplog.text.count("Dropped") == 2 and not await service.call(moderation.blocked, A)


async def test_a_command_comes_after_the_events_before_it(service):
    send(service, A, small_talk(5000))
    assert await service.call(privacy.forget_own, A, 1, FIRST + 5000) == 5000


async def test_a_flood_and_heavy_requests_in_one_server_do_not_keep_another_waiting(service):
    order = []
    note = reads(lambda store: order.append(store.server))
    await asyncio.gather(*(service.call(note, A) for _ in range(20)), service.call(note, B))
    assert order.index(B) <= 1

    send(service, A, small_talk(9000))
    await service.call(privacy.allow_imitation, B, 1, False)
    assert len(service.backlog) > 0


async def test_messages_that_a_full_queue_turns_away_are_noted_for_fetching(service):
    service.backlog.MOST_OF_A_SERVER = 3
    send(service, A, small_talk(10))
    send(service, B, small_talk(2))
    assert (await heard(service, A), await heard(service, B)) == (3, 2)
    assert [scan.oldest for scan in await service.call(history.waiting, A)] == [FIRST + 2]


@pytest.fixture
def impatient(monkeypatch):
    for name in ("_MESSAGES_PATIENCE", "_URGENT_PATIENCE", "_WRITE_PATIENCE"):
        monkeypatch.setattr(service_module, name, 0.2)
    monkeypatch.setattr(backlog, "_RETRY_SECONDS", 0.05)
    return monkeypatch


@pytest.mark.parametrize("event", ["delete", "edit", "hide"])
async def test_nothing_is_spoken_while_text_waits_to_be_taken_back(
    service, session, impatient, event
):
    for server in (A, B):
        send(service, server, ["walnut cake"])
        assert await heard(service, server) == 1
    session.db.execute("BEGIN IMMEDIATE")
    send(service, B, ["only news"], FIRST + 1)
    if event == "delete":
        service.post(forget.messages_deleted, A, [FIRST], True)
    elif event == "edit":
        service.backlog.add_message(A, Message(FIRST, "", 1, CHANNEL, edited=1))
    else:
        service.post(audiences.observe, A, [audiences.Sighting(CHANNEL, Readers(Grant()))])
    with pytest.raises(Unavailable):
        await heard(service, A)
    assert await heard(service, B) == 1
    session.db.rollback()
    impatient.undo()
    assert await heard(service, A) == 0


async def test_an_opt_out_outlasts_a_lock_and_another_write_is_withdrawn(
    service, session, impatient
):
    session.db.execute("BEGIN IMMEDIATE")
    with pytest.raises(Unavailable, match="as soon as I can"):
        await service.call(privacy.opt_out, A, 1)
    with pytest.raises(Unavailable, match="Nothing has changed"):
        await service.call(moderation.block, A, "walnut")
    session.db.rollback()
    impatient.undo()
    assert (await service.call(privacy.standing, A, 1)).opted_out
    assert not await service.call(moderation.blocked, A)


@pytest.mark.parametrize("meets_it", ["a read", "a write"])
async def test_damaged_counts_are_made_anew_by_themselves(service, session, caplog, meets_it):
    teach(session, small_talk(2000), server=A, author=1)
    teach(session, ["stays"], server=A, author=2)
    session.db.execute("UPDATE parts SET data = x'00' WHERE name IN ('Uses', 'Transitions')")
    if meets_it == "a write":
        await service.call(forget.forget, A, Rule(1))
    assert await heard(service, A) == (2001 if meets_it == "a read" else 1)


async def test_forgetting_is_confirmed_only_when_every_volume_is_wiped(
    service, session, location, monkeypatch
):
    monkeypatch.setattr(making, "MOST_TOKENS", 1000)
    for turn in range(8):
        said = [
            (f"{n * 7919 % 1000}{('keep', 'secret')[n % 2]}{turn} x", n % 2 + 1) for n in range(700)
        ]
        teach(session, said, server=A)
        teach(session, [f"{n * 6007 % 1000}secret{turn}" for n in range(40)], server=A, author=2)
        teach(session, small_talk(30 * turn), server=B)
    assert b"secret" in in_the_file(location)
    await service.call(privacy.opt_out, A, 2)
    assert b"keep" in in_the_file(location) and b"secret" not in in_the_file(location)


async def test_rows_that_have_moved_between_pages_leave_no_words(service, session, location):
    servers = range(100, 400)
    for turn in range(3):
        for server in servers:
            text = f"{('keep', 'secret')[server % 2]} " * (server * (turn + 7) % 41 + 1)
            teach(session, [text], server=server, author=2)
    for server in servers[1::2]:
        session.call(privacy.opt_out, server, 2)
    assert b"keep" in in_the_file(location) and b"secret" not in in_the_file(location)


async def test_forgetting_says_so_when_a_long_read_keeps_the_bytes(
    service, session, location, monkeypatch
):
    monkeypatch.setattr(service_module, "_LOG_TRIES", 2)
    teach(session, ["my secret"], server=A, author=2)
    with reading(session.db):
        assert number(session.db, "SELECT count(*) FROM tails") == 1
        with pytest.raises(StoreError, match="next wipe"):
            await service.call(privacy.opt_out, A, 2)
    assert await heard(service, A) == 0
    await service.wipe_all()
    assert b"secret" not in in_the_file(location)


@pytest.fixture
def half_uploaded(service, monkeypatch):
    """Starts an upload, and gives a way to let it go on once its first volume is staged."""
    monkeypatch.setattr(making, "_MOST_MESSAGES", 100)
    staged, go_on = threading.Event(), threading.Event()
    records = [
        {"id": str(FIRST + at), "text": text, "author": str(at % 2 + 1), "channel": str(CHANNEL)}
        for at, text in enumerate(small_talk(300))
    ]
    file = importing.File("\n".join(map(json.dumps, records)).encode(), "chat.jsonl")

    def pause(_):
        staged.set()
        go_on.wait()

    async def upload():
        async with service.long_job(A) as run:
            options = {"file": file, "uploader": importing.Uploader(), "on_progress": pause}
            return await run(partial(importing.import_file, server=A, **options))

    async def start():
        task = asyncio.create_task(upload())
        await asyncio.to_thread(staged.wait)
        return lambda: (go_on.set(), task)[1]

    yield start
    go_on.set()


async def test_an_upload_holds_up_no_write_and_obeys_what_came_meanwhile(
    service, session, half_uploaded
):
    finish = await half_uploaded()
    assert await heard(service, A) == 0
    await service.call(privacy.opt_out, A, 2)
    service.post(forget.messages_deleted, A, [FIRST], True)
    send(service, A, ["heard live too"], FIRST + 2)
    assert await heard(service, A) == 1
    await finish()
    assert exported(session, A) == ["heard live too", *small_talk(300)[4::2]]


async def test_an_upload_whose_source_goes_meanwhile_leaves_nothing(
    service, location, half_uploaded
):
    finish = await half_uploaded()
    await service.call(forget.forget_everything, A, FIRST)
    with pytest.raises(BabbleError, match="not learned"):
        await finish()
    assert await heard(service, A) == 0 and b"plumber" not in in_the_file(location)


async def test_what_a_killed_upload_has_staged_goes_at_the_next_start(
    service, session, location, half_uploaded
):
    finish = await half_uploaded()
    session.call(staging.discard_abandoned, A)
    assert b"plumber" in in_the_file(location)
    session.call(staging.discard_abandoned, A, uploads=True)
    assert b"plumber" not in in_the_file(location) and not session.call(corpora.imported, A)
    with pytest.raises(BabbleError, match="not learned"):
        await finish()


async def test_what_another_program_forgets_is_not_spoken_from_memory(service, session):
    teach(session, small_talk(2000), server=A, author=1)
    teach(session, ["in the tail"], server=A, author=1)
    assert await heard(service, A) == 2001
    session.call(forget.forget, A, Rule(1, first=0, last=1 << 40))
    assert await heard(service, A) == 0


async def test_a_delete_empties_its_servers_share_of_the_memory(service):
    kept = reads(lambda store, value: store.recall("slot", 1, lambda: (value, 0)))
    send(service, A, ["walnut cake"])
    for server in (A, B):
        await service.call(kept, server, "old")
    service.post(forget.messages_deleted, A, [FIRST], True)
    assert [await service.call(kept, server, "new") for server in (A, B)] == ["new", "old"]


def test_memory_stays_within_its_bound_and_keeps_nothing_that_was_forgotten():
    memory = Memory(100_000)
    for slot in range(50):
        memory.recall(slot % 2, memory.era, slot, 1, lambda: ("old", 8_000))
    assert 50_000 < memory.size <= 100_000
    assert memory.recall(1, memory.era, 49, 1, lambda: ("new", 0)) == "old"
    assert memory.recall(1, memory.era, 49, 2, lambda: ("new", 0)) == "new"
    era = memory.era
    memory.forget(0)
    memory.forget(1)
    memory.recall(1, era, 49, 1, lambda: ("read before the delete", 0))
    assert memory.size == 0


def test_a_file_that_is_read_differently_the_second_time_adds_nothing(session, monkeypatch):
    file = importing.File(b"one line\nand another", "lines.txt")
    assert importing.import_file(session, A, file).learned == 2
    monkeypatch.setattr(Input, "first_id", -1000)
    assert importing.import_file(session, A, file).learned == 0


def test_an_upload_from_too_many_channels_is_refused(session):
    records = (json.dumps({"text": "hello", "channel": str(FIRST + n)}) for n in range(4))
    file = importing.File("\n".join(records).encode(), "chat.jsonl")
    with pytest.raises(BabbleError, match="3 channels"):
        importing.import_file(session, A, file, importing.Uploader(most_places=3))
    assert importing.import_file(session, A, file).learned == 4


async def test_a_delete_that_meets_a_damaged_page_silences_its_server_and_no_other(location):
    first = zero_a_page(location, "Headers")
    async with aclosing(Service(location, quota=10**9)) as service:
        await service.open()
        service.post(forget.messages_deleted, A, [first + 1], True)
        await service.call(privacy.opt_out, B, 1)
        assert await heard(service, B) == 0
        with pytest.raises(StoreError, match="damaged"):
            await service.call(privacy.imitable, A, 1)


async def test_a_wipe_goes_on_past_a_server_with_a_damaged_page(location):
    zero_a_page(location, "Text")
    assert b"secret" in in_the_file(location)
    async with aclosing(Service(location, quota=10**9)) as service:
        await service.open()
        await service.wipe_all()
        assert b"secret" not in in_the_file(location)
