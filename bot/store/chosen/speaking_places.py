"""The channels and categories that the bot is kept to."""

from collections.abc import Iterable

from bot.store.database.connection import Db
from bot.store.scope import Store

DELETED = 0


def every(store: Store) -> frozenset[int]:
    """Empty if it may speak anywhere."""
    rows = store.db.execute("SELECT place FROM speaking_places WHERE server = ?", (store.server,))
    return frozenset(place for (place,) in rows)


def allow(places: frozenset[int], channel: int, category: int) -> bool:
    return not places or bool({channel, category} & (places - {DELETED}))


def servers_with_any(db: Db) -> list[int]:
    return [server for (server,) in db.execute("SELECT DISTINCT server FROM speaking_places")]


def save(store: Store, places: Iterable[int]) -> None:
    store.db.execute("DELETE FROM speaking_places WHERE server = ?", (store.server,))
    rows = [(store.server, place) for place in places]
    store.db.executemany("INSERT INTO speaking_places VALUES (?, ?)", rows)


def mark_deleted(store: Store, place: int) -> None:
    query = "UPDATE OR REPLACE speaking_places SET place = ? WHERE server = ? AND place = ?"
    store.db.execute(query, (DELETED, store.server, place))
