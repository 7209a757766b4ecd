"""Reading what was chosen after a backup, from a database that may be damaged."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

import numpy as np

from bot.engine.running import steps
from bot.engine.usecase import reads
from bot.model import Message
from bot.store import roster, scans
from bot.store.chosen import channels, choices, consent
from bot.store.chosen.consent import Rule
from bot.store.learned import shelf
from bot.store.learned.stored import State, Stored
from bot.store.scans import Scan
from bot.store.scope import Store

T = TypeVar("T")


@dataclass(frozen=True)
class Standpoint:
    """Where a backup stands in one server."""

    lineage: int | None
    edited: dict[int, int]  # when each edited message last was


@dataclass
class Later:
    """As much as can be read of one server in the database that is being replaced."""

    # It has gone on from the backup without a break and could be read, so a choice that it lacks
    # was taken back. Otherwise its choices are only added to the backup's.
    is_whole: bool = False
    is_damaged: bool = False
    rows: dict[str, choices.Rows] = field(default_factory=dict)
    rules: set[Rule] = field(default_factory=set)
    shares: choices.Shares = field(default_factory=dict)
    scans: list[Scan] = field(default_factory=list)
    edits: list[Message] = field(default_factory=list)
    has_all_edits: bool = True


def salvage(store: Store, read: Callable[[Store], T]) -> T | None:
    try:
        return steps.read(store, read)
    except Exception:  # a damaged file can give any error, SQLite's or a decoder's
        return None


@reads
def standpoint(store: Store) -> Standpoint:
    edited: dict[int, int] = {}
    for stored in shelf.holding(store):
        for _, message, time in _edited(stored):
            edited[message] = max(time, edited.get(message, 0))
    return Standpoint(roster.lineage(store), edited)


def _edited(stored: Stored) -> Iterator[tuple[int, int, int]]:
    """The place and the id of each edited message, and the time of its edit."""
    headers = stored.headers
    for at in np.flatnonzero(stored.present & (headers.edited > 0)).tolist():
        yield at, headers.id.item(at), headers.edited.item(at)


def gather(store: Store, backup: Standpoint, is_trusted: bool) -> Later:
    """Each part is read by itself, so that damage costs only what it has hit."""
    later = Later()

    def read(part: Callable[[Store], T], nothing: T) -> T:
        found = salvage(store, part)
        later.is_damaged |= found is None
        return nothing if found is None else found

    later.rows = {table: read(partial(choices.rows, table=table), []) for table in choices.TABLES}
    if salvage(store, channels.every) is None:
        later.rows["channels"], later.is_damaged = [], True
    later.rules = read(consent.rules, set())
    later.shares = read(choices.shares, {})
    later.scans = read(scans.every, [])
    goes_on = read(partial(_goes_on_from, backup=backup), False)
    later.is_whole = is_trusted and goes_on and not later.is_damaged

    holding = salvage(store, shelf.holding)
    edits = [salvage(store, partial(_edits, stored=each, backup=backup)) for each in holding or []]
    later.edits = [edit for some in edits for edit in some or []]
    set_aside = salvage(store, lambda store: shelf.volumes(store, None, State.DAMAGED))
    later.has_all_edits = holding is not None and None not in edits and not set_aside
    return later


def _goes_on_from(store: Store, backup: Standpoint) -> bool:
    lineage = roster.lineage(store)
    is_known = lineage is not None and store.server not in roster.with_choices_lost(store.db)
    return is_known and backup.lineage in (None, lineage)


def _edits(_: Store, stored: Stored, backup: Standpoint) -> list[Message]:
    return [
        stored.message(at)
        for at, message, time in _edited(stored)
        if time > backup.edited.get(message, 0)
    ]
