"""Comparing stored messages with Discord's, for the deletes and edits that the bot has missed.

A lap takes all of a server's channels and threads in turn, each from its newest message down.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from bot.engine.learning import forget, learn
from bot.engine.usecase import reads, writes
from bot.model import LATEST, Message, Origin, Place
from bot.store import checks
from bot.store.chosen import channels
from bot.store.learned import shelf, sources
from bot.store.learned.stored import Shelved, Stored
from bot.store.scope import Store
from bot.volumes.vocabulary import Numbers

PAGE = 100  # messages, the most that Discord gives for one request


@dataclass(frozen=True)
class Span:
    """The messages of a channel or thread with ids from `first` up to, but not with, `before`."""

    place: Place
    first: int = 0
    before: int = LATEST


@dataclass(frozen=True)
class Page:
    """What Discord has in a span."""

    span: Span
    present: Collection[int]
    edits: Sequence[Message] = ()


@writes
def plan(store: Store) -> None:
    """Begin a lap. After an absence, call this before catching up, which needs no check."""
    if sources.named(store):
        heard = (channel.heard_until for channel in channels.active(store).values())
        checks.plan(store, max(heard, default=0))


@reads
def servers_in_turn(store: Store) -> list[int]:
    return checks.servers_in_turn(store.db)


@reads
def unchecked(store: Store) -> list[Span]:
    """For each place that text is stored from, what the bot had before it was away."""
    if not (lap := checks.get(store)):
        return []
    learning = {each.id for each in channels.active(store).values() if each.learning_since}
    return [
        Span(place, before=lap.heard_until + 1 if place.channel in learning else LATEST)
        for place in places(store)
    ]


def places(store: Store) -> set[Place]:
    """Where in this server the stored text is from. A file may name any other channel."""
    known = channels.every(store)
    return {
        Place(origin.channel, origin.thread)
        for stored in shelf.holding(store)
        for origin in stored.origins
        if origin.channel in known
    }


@reads
def next_in(store: Store, span: Span) -> Span | None:
    """The newest stored messages of a span, no more than fit on a page."""
    newest = np.empty(0, np.int64)
    for stored in sorted(_holding(store, None, span), key=_last_id, reverse=True):
        if len(newest) == PAGE and _last_id(stored) < newest[0]:
            break
        newest = np.union1d(newest, _ids(stored, span))[-PAGE:]
    return Span(span.place, int(newest[0]), int(newest[-1]) + 1) if len(newest) else None


@reads
def next_in_lap(store: Store, shut: Collection[int]) -> Span | None:
    """None at the end of the lap. It passes over the channels and threads that are `shut`."""
    if not (lap := checks.get(store)):
        return None
    for place in sorted(places(store), key=_id_of, reverse=True):
        if _id_of(place) <= lap.place and place.channel not in shut and place.thread not in shut:
            before = lap.cursor if _id_of(place) == lap.place else LATEST
            if span := next_in(store, Span(place, before=before)):
                return span
    return None


@writes
def advance(store: Store, span: Span, *, failed: bool = False) -> None:
    """Go on below a span. One that could not be read holds nothing up: another lap tries it."""
    checks.advance(store, _id_of(span.place), span.first, again=failed)


end_lap = writes(checks.end_lap)


@writes
def follow(store: Store, page: Page) -> None:
    """Unlearn what was deleted or edited. Nothing is learned that was not stored."""
    forget.forget_messages(store, vanished(store, page), lasting=True)
    if page.edits:
        learn.follow_edits(store, page.edits)


def vanished(store: Store, page: Page, source: int | None = None) -> set[int]:
    """The stored messages that belong on a page and are not there."""
    holding = _holding(store, source, page.span)
    ids = {each for stored in holding for each in _ids(stored, page.span).tolist()}
    return ids.difference(page.present)


def _holding(store: Store, source: int | None, span: Span) -> list[Stored]:
    return [
        stored
        for stored in shelf.holding(store, source, span.first, span.before - 1)
        if any(_id_of(origin) == _id_of(span.place) for origin in stored.origins)
    ]


def _ids(stored: Stored, span: Span) -> Numbers:
    """Those by which Discord knows the stored messages of a span."""
    headers, place = stored.headers, _id_of(span.place)
    there = headers.having(lambda origin: _id_of(origin) == place) & stored.present & ~headers.timed
    there &= (span.first <= headers.id) & (headers.id < span.before)
    # Nothing in a place is older than the place. A thread has the id of the message that it was
    # started from, which an export may count to the thread, while Discord has it in the channel.
    there &= headers.id >= place + headers.having(lambda origin: bool(origin.import_id))
    return headers.id[there]


def _id_of(place: Place | Origin) -> int:
    return place.thread or place.channel


def _last_id(stored: Stored) -> int:
    return stored.row.last_id if isinstance(stored, Shelved) else LATEST
