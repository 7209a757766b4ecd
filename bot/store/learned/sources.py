"""A server's sources: its own talk, and its corpora."""

from bot.store.database.connection import number
from bot.store.learned import ledger
from bot.store.scope import Store


def find(store: Store, name: str) -> int:
    """A source's id, or zero."""
    query = "SELECT id FROM sources WHERE server = ? AND name = ?"
    return number(store.db, query, store.server, name)


def ensure(store: Store, name: str) -> int:
    if found := find(store, name):
        return found
    store.db.execute("INSERT INTO sources (server, name) VALUES (?, ?)", (store.server, name))
    return find(store, name)


def named(store: Store) -> dict[str, int]:
    query = "SELECT name, id FROM sources WHERE server = ? ORDER BY name"
    return dict(store.db.execute(query, (store.server,)))


def drop(store: Store, source: int) -> None:
    """Remove a source with its text and its imports."""
    ledger.discard_source(store, source)
    db, values = store.db, {"server": store.server, "source": source}
    its_imports = "FROM imports WHERE server = :server AND source = :source"
    db.execute(
        f"""DELETE FROM import_shares
            WHERE server = :server AND import_id IN (SELECT id {its_imports})""",
        values,
    )
    db.execute(f"DELETE {its_imports}", values)
    db.execute("DELETE FROM sources WHERE server = :server AND id = :source", values)
