"""Servers' names, and the marks by which a restore relates a backup to the present database."""

import secrets

from bot.store.database.connection import Db, number
from bot.store.scope import Store


def _set(store: Store, column: str, value: object) -> None:
    store.db.execute(
        f"""INSERT INTO roster (server, {column}) VALUES (:server, :value)
            ON CONFLICT (server) DO UPDATE SET {column} = :value WHERE {column} != :value""",
        {"server": store.server, "value": value},
    )


def names(db: Db) -> dict[int, str]:
    return dict(db.execute("SELECT server, name FROM roster"))


def set_name(store: Store, name: str) -> None:
    _set(store, "name", name)


def lineage(store: Store) -> int | None:
    """Equal in two databases if one has gone on from the other. None if the bot never joined."""
    if not number(store.db, "SELECT joined FROM servers WHERE id = ?", store.server):
        return None
    return number(store.db, "SELECT lineage FROM roster WHERE server = ?", store.server)


def begin_lineage(store: Store) -> None:
    _set(store, "lineage", secrets.randbits(63))
    _set(store, "choices_lost", False)


def mark_choices_lost(store: Store) -> None:
    _set(store, "choices_lost", True)


def mark_all_choices_lost(db: Db) -> None:
    db.execute(
        """INSERT INTO roster (server, choices_lost) SELECT id, 1 FROM servers WHERE joined
           ON CONFLICT (server) DO UPDATE SET choices_lost = 1"""
    )


def with_choices_lost(db: Db) -> list[int]:
    return [server for (server,) in db.execute("SELECT server FROM roster WHERE choices_lost")]


def departures(db: Db) -> dict[int, int]:
    return dict(db.execute("SELECT server, stamp FROM departures"))


def mark_departed(store: Store, stamp: int = 0) -> None:
    values = store.server, stamp or secrets.randbits(63)
    store.db.execute("REPLACE INTO departures VALUES (?, ?)", values)


def mark_returned(store: Store) -> None:
    store.db.execute("DELETE FROM departures WHERE server = ?", (store.server,))
