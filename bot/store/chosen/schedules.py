"""What is posted at fixed times, and when each is next due."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.model import Place
from bot.store.database.connection import number
from bot.store.learned import blobs
from bot.store.scope import Store


class When(NamedTuple):
    zone: str
    minute: int  # of the day
    weekday: int | None = None  # Monday is zero, and None is every day


@dataclass(frozen=True)
class Schedule:
    """schema.sql explains the fields."""

    number: int
    place: Place
    form: str
    source: str
    seed: str
    when: When
    due: int
    failure: str = ""


def _schedule(row: tuple[Any, ...]) -> Schedule:
    _, its_number, channel, thread, form, source, zone, minute, weekday, due, failure, blob = row
    try:
        seed = str(blobs.unwrap(blob), "utf-8") if blob else ""
    except blobs.Unreadable:
        seed = ""
    when = When(zone, minute, weekday)
    return Schedule(its_number, Place(channel, thread), form, source, seed, when, due, failure)


def every(store: Store) -> list[Schedule]:
    query = "SELECT * FROM schedules WHERE server = ? ORDER BY number"
    return list(map(_schedule, store.db.execute(query, (store.server,)).fetchall()))


def first_due(store: Store) -> int:
    """Zero if there is no schedule."""
    query = "SELECT due FROM schedules WHERE server = ? ORDER BY due LIMIT 1"
    return number(store.db, query, store.server)


def add(store: Store, new: Schedule) -> None:
    seed = blobs.wrap(store.db, new.seed.encode()) if new.seed else None
    where = store.server, new.number, new.place.channel, new.place.thread
    row = *where, new.form, new.source, *new.when, new.due, new.failure, seed
    store.db.execute(f"INSERT INTO schedules VALUES ({','.join('?' * len(row))})", row)


def move_on(store: Store, schedule: int, due: int) -> None:
    query = "UPDATE schedules SET due = ? WHERE server = ? AND number = ?"
    store.db.execute(query, (due, store.server, schedule))


def note_failure(store: Store, schedule: int, failure: str) -> None:
    query = "UPDATE schedules SET failure = ? WHERE server = ? AND number = ?"
    store.db.execute(query, (failure, store.server, schedule))


def drop(store: Store, schedule: int) -> None:
    query = "DELETE FROM schedules WHERE server = ? AND number = ?"
    store.db.execute(query, (store.server, schedule))


def drop_within(store: Store, place: int) -> None:
    """Those of a thread, or of a channel and its threads."""
    query = "DELETE FROM schedules WHERE server = ? AND ? IN (channel, thread)"
    store.db.execute(query, (store.server, place))
