"""Learning from history: backfills that admins ask for, and catching up after downtime."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec

from bot.engine import audiences
from bot.engine.learning import checking, forget, learn
from bot.engine.learning.checking import Page, Span
from bot.engine.usecase import reads, writes
from bot.model import LATEST, SERVER, Message, Place
from bot.store import scans
from bot.store.chosen import channels
from bot.store.chosen.channels import Channel
from bot.store.learned import shelf, sources
from bot.store.scans import Scan
from bot.store.scope import Store


@dataclass(frozen=True)
class Progress:
    channels: int  # still to be read
    seen: int
    share: float  # of the time that the channels have existed
    is_full: bool = False  # the server has used up its quota, so nothing more is read


@dataclass(frozen=True)
class Findings:
    """What was found between a scan's cursor and the cursor of `reached`."""

    scan: Scan
    reached: Scan
    messages: Sequence[Message]
    present: set[int]  # the id of every message there, a person's or not
    threads: set[int]  # to be read as well
    last: int = 0  # the place's last message according to Discord, even if it has been deleted


@writes
def begin_backfill(store: Store, channel_ids: Collection[int], now: int) -> Progress:
    """Plan to read these channels' whole history; one that is being read goes on where it is."""
    planned = _backfill(store)
    under_way = {scan.channel for scan in planned if not scan.done}
    for scan in planned:
        if scan.channel not in under_way:
            scans.drop(store, scan)
    for channel in audiences.learning(store):
        if channel.id in channel_ids and channel.id not in under_way:
            scans.save(store, Scan(channel.id, 0, True, 0, now, now))
    return progress(store) or Progress(0, 0, 1.0)


@writes
def cancel_backfill(store: Store) -> bool:
    planned = _backfill(store)
    for scan in planned:
        scans.drop(store, scan)
    return not all(scan.done for scan in planned)


@writes
def note_gap(store: Store, latest: Mapping[int, int]) -> None:
    """The bot has been away: plan to check what it has stored, and to catch up.

    `latest` has the last message of each channel that may be ahead, or zero if that is not known.
    """
    checking.plan(store)
    for channel in audiences.learning(store) if latest else ():
        if channel.id in latest and not 0 < latest[channel.id] <= channel.heard_until:
            _plan_catch_up(store, channel, channel.heard_until)


def note_missed(store: Store, message: Message) -> None:
    """Plan to catch up on a channel from a message that could not be kept."""
    if (channel := channels.get(store, message.home)) and channel.learning_since:
        _plan_catch_up(store, channel, max(message.id - 1, channel.learning_since))


def _plan_catch_up(store: Store, channel: Channel, after: int) -> None:
    scans.save(store, Scan(channel.id, 0, False, after, LATEST, LATEST))


@reads
def waiting(store: Store) -> list[Scan]:
    """Nothing while the server is full, since what was read then would be skipped."""
    return [] if learn.is_full(store) else [scan for scan in scans.every(store) if not scan.done]


@reads
def servers_waiting(store: Store) -> list[int]:
    return scans.servers_waiting(store.db)


@reads
def is_wanted(store: Store, scan: Scan) -> bool:
    return scans.is_current(store, scan) and not learn.is_full(store)


@reads
def known_threads(store: Store, scan: Scan) -> set[int]:
    """The public threads of a channel that messages were learned from."""
    return {
        origin.thread
        for stored in shelf.holding(store, sources.find(store, SERVER))
        for origin in stored.origins
        if origin.channel == scan.channel and origin.thread and not origin.private_thread
    }


@reads
def vanished(store: Store, findings: Findings) -> set[int]:
    """The learned messages that belong among the findings and are not there."""
    scan = findings.scan
    span = Span(Place(scan.channel, scan.thread), findings.reached.cursor, scan.cursor)
    return checking.vanished(store, Page(span, findings.present), sources.find(store, SERVER))


@writes
def record(store: Store, findings: Findings) -> None:
    """Learn the findings and note how far the scan is, unless it must stop or pause by now."""
    scan, reached = findings.scan, findings.reached
    channel = channels.get(store, scan.channel)
    if not (channel and is_wanted(store, scan)):
        return
    for thread in findings.threads:
        scans.save(store, replace(scan, thread=thread))
    if edits := [message for message in findings.messages if message.edited]:
        learn.follow_edits(store, edits)
    learn.learn(
        store,
        [
            msgspec.structs.replace(message, past=message.id < channel.learning_since)
            for message in reversed(findings.messages)
        ],
    )
    scans.save(store, reached)
    if scan.backfill:
        forget.forget_messages(store, vanished(store, findings), lasting=True)
    else:
        channels.mark_heard(store, scan.channel, max([findings.last, *findings.present]))
        if reached.done:
            scans.drop(store, scan)


@writes
def give_up(store: Store, scan: Scan) -> None:
    scans.drop(store, scan)


@reads
def progress(store: Store) -> Progress | None:
    """How far the server's latest backfill is."""
    planned = _backfill(store)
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
        learn.is_full(store),
    )


def _backfill(store: Store) -> list[Scan]:
    return [scan for scan in scans.every(store) if scan.backfill]
