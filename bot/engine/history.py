"""Learning from history: backfills that admins ask for, and catching up after downtime."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from bot.engine import audiences, forget
from bot.engine.learn import learn
from bot.model import LATEST, SERVER, Message
from bot.store import channels, records, scans, sources
from bot.store.channels import Channel
from bot.store.connection import Db
from bot.store.ledger import Ledger
from bot.store.scans import Scan


@dataclass(frozen=True)
class Progress:
    channels: int  # still to be read
    seen: int
    share: float  # of the time that the channels have existed


@dataclass(frozen=True)
class Findings:
    """What was found between a scan's cursor and the cursor of `reached`."""

    scan: Scan
    reached: Scan
    messages: Sequence[Message]
    present: set[int]  # the id of every message there, a person's or not
    threads: set[int]  # to be read as well


def begin_backfill(ledger: Ledger, server: int, channel_ids: Collection[int], now: int) -> Progress:
    """Plan to read these channels' whole history; one that is being read goes on where it is."""
    db = ledger.db
    planned = _backfill(db, server)
    under_way = {scan.channel for scan in planned if not scan.done}
    for scan in planned:
        if scan.channel not in under_way:
            scans.drop(db, scan)
    for channel in audiences.learning(db, server):
        if channel.id in channel_ids and channel.id not in under_way:
            scans.save(db, Scan(server, channel.id, 0, True, 0, now, now))
    return progress(db, server) or Progress(0, 0, 1.0)


def cancel_backfill(ledger: Ledger, server: int) -> bool:
    planned = _backfill(ledger.db, server)
    for scan in planned:
        scans.drop(ledger.db, scan)
    return not all(scan.done for scan in planned)


def note_gap(ledger: Ledger, server: int) -> None:
    """Plan to catch up on the server's learning channels, from the last that was heard in each."""
    for channel in audiences.learning(ledger.db, server):
        _plan_catch_up(ledger.db, channel, channel.heard_until)


def note_missed(ledger: Ledger, server: int, channel_id: int, message_id: int) -> None:
    """Plan to catch up on a channel from a message that could not be kept."""
    for channel in channels.among(ledger.db, server, [channel_id]).values():
        if channel.learning_since:
            _plan_catch_up(ledger.db, channel, max(message_id - 1, channel.learning_since))


def _plan_catch_up(db: Db, channel: Channel, after: int) -> None:
    scans.save(db, Scan(channel.server, channel.id, 0, False, after, LATEST, LATEST))


def waiting(db: Db, server: int) -> list[Scan]:
    return [scan for scan in scans.of_server(db, server) if not scan.done]


def servers_waiting(db: Db) -> list[int]:
    return scans.servers_waiting(db)


def is_wanted(db: Db, scan: Scan) -> bool:
    return scans.is_current(db, scan)


def known_threads(db: Db, scan: Scan) -> set[int]:
    """The public threads of a channel that messages were learned from."""
    threads = records.threads_of(db, sources.find(db, scan.server, SERVER), scan.channel)
    return threads - channels.among(db, scan.server, threads).keys()


def vanished(db: Db, stretch: Findings) -> set[int]:
    """The learned messages that belong in a stretch and were not found there."""
    scan = stretch.scan
    # Nothing in a place is older than the place, which bounds the search.
    after = max(stretch.reached.cursor, scan.place) - 1
    source = sources.find(db, scan.server, SERVER)
    return records.ids_in(db, source, scan.place, after, scan.cursor) - stretch.present


def record(ledger: Ledger, server: int, stretch: Findings) -> None:
    """Learn a stretch and note that it has been read, unless its scan was cancelled meanwhile."""
    db, scan, reached = ledger.db, stretch.scan, stretch.reached
    if not scans.is_current(db, scan):
        return
    for thread in stretch.threads:
        scans.save(db, replace(scan, thread=thread))
    source = sources.ensure(db, server, SERVER)
    learn(ledger, server, source, stretch.messages)
    scans.save(db, reached)
    if scan.backfill:
        forget.forget_messages(ledger, server, vanished(db, stretch))
    else:
        channels.mark_heard(db, server, scan.channel, max(stretch.present, default=0))
        if reached.done:
            scans.drop(db, scan)


def give_up(ledger: Ledger, _server: int, scan: Scan) -> None:
    scans.drop(ledger.db, scan)


def progress(db: Db, server: int) -> Progress | None:
    """How far the server's latest backfill is."""
    planned = _backfill(db, server)
    if not planned:
        return None
    spans = [max(1, scan.newest - scan.place) for scan in planned]
    left = sum(
        min(span, max(0, scan.cursor - scan.place))
        for scan, span in zip(planned, spans, strict=True)
    )
    return Progress(
        len({scan.channel for scan in planned if not scan.done}),
        sum(scan.seen for scan in planned),
        1 - left / sum(spans),
    )


def _backfill(db: Db, server: int) -> list[Scan]:
    return [scan for scan in scans.of_server(db, server) if scan.backfill]
