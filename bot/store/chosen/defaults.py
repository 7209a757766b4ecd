"""The sources that speak where none is named."""

from bot.model import Place
from bot.store.scope import Store


def every(store: Store) -> dict[Place, str]:
    """The place without a channel is the whole server."""
    query = "SELECT channel, thread, source FROM default_sources WHERE server = ?"
    rows = store.db.execute(query, (store.server,))
    return {Place(channel, thread): source for channel, thread, source in rows}


def save(store: Store, place: Place, source: str) -> None:
    store.db.execute(
        "REPLACE INTO default_sources VALUES (?, ?, ?, ?)",
        (store.server, place.channel, place.thread, source),
    )


def drop(store: Store, place: Place) -> None:
    store.db.execute(
        "DELETE FROM default_sources WHERE server = ? AND channel = ? AND thread = ?",
        (store.server, place.channel, place.thread),
    )


def drop_within(store: Store, place: int) -> None:
    """Those of a thread, or of a channel and its threads."""
    store.db.execute(
        "DELETE FROM default_sources WHERE server = ? AND ? IN (channel, thread)",
        (store.server, place),
    )
