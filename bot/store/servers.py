"""Servers as wholes: whether the bot is in them, and deleting or copying all their data."""

from bot.store.database.connection import Db, number
from bot.store.learned import imports, ledger, shelf, sources
from bot.store.learned.stored import Tail
from bot.store.scope import Store
from bot.volumes import making

# The tables that have a `server` column, and no id that holds only within one database.
SETTINGS = (
    "channels",
    "forgotten_messages",
    "forget_rules",
    "pauses",
    "imitation_refusals",
    "blocklist",
    "scans",
    "checks",
    "roster",
    "default_sources",
    "schedules",
    "speaking_places",
    "changes",
)


def with_data(db: Db) -> list[int]:
    tables = " UNION ".join(f"SELECT server FROM {table}" for table in ("sources", *SETTINGS))
    return [server for (server,) in db.execute(f"SELECT id FROM servers UNION {tables}")]


def joined(db: Db) -> list[int]:
    return [server for (server,) in db.execute("SELECT id FROM servers WHERE joined")]


def ever_muted(db: Db) -> list[int]:
    return [server for (server,) in db.execute("SELECT id FROM servers WHERE muted_until")]


def left_at(store: Store) -> int:
    return number(store.db, "SELECT left_at FROM servers WHERE id = ?", store.server)


def mark_present(store: Store) -> None:
    store.db.execute(
        """INSERT INTO servers (id, joined) VALUES (?, 1)
           ON CONFLICT (id) DO UPDATE SET joined = 1, left_at = 0 WHERE left_at OR NOT joined""",
        (store.server,),
    )


def mark_left(store: Store, now: int) -> None:
    store.db.execute("UPDATE servers SET left_at = ? WHERE id = ?", (now, store.server))


def muted_until(store: Store) -> int:
    return number(store.db, "SELECT muted_until FROM servers WHERE id = ?", store.server)


def mute(store: Store, until: int) -> None:
    store.db.execute(
        """INSERT INTO servers (id, muted_until) VALUES (?, ?)
           ON CONFLICT (id) DO UPDATE SET muted_until = excluded.muted_until""",
        (store.server, until),
    )


def drop(store: Store) -> None:
    for source in sources.named(store).values():
        sources.drop(store, source)
    for table in SETTINGS:
        store.db.execute(f"DELETE FROM {table} WHERE server = ?", (store.server,))
    store.db.execute("DELETE FROM servers WHERE id = ?", (store.server,))


def copy(store: Store, target: Store) -> None:
    """Write a server into another database, in the place of any sources that it has there."""
    for source in sources.named(target).values():
        sources.drop(target, source)
    for table, column in {"servers": "id", **dict.fromkeys(SETTINGS, "server")}.items():
        rows = store.db.execute(f"SELECT * FROM {table} WHERE {column} = ?", (store.server,))
        marks = ",".join("?" * len(rows.description))
        target.db.executemany(f"REPLACE INTO {table} VALUES ({marks})", rows)

    new_sources = {old: sources.ensure(target, name) for name, old in sources.named(store).items()}
    new_imports = {}
    for old in imports.finished(store):
        source = new_sources[old.source]
        new = imports.begin(target, source, old.file, old.digest, old.style, False, 0)
        imports.end(target, new, old.messages)
        new_imports[old.id] = new.id
    for (import_id, home), chosen in imports.shares(store).items():
        imports.share(target, new_imports[import_id], [home], chosen=chosen)
    for old_source, source in new_sources.items():
        # One at a time, since a volume holds on to the parts that it has read.
        remaining = shelf.holding(store, old_source)
        while remaining:
            stored = remaining.pop(0)
            if isinstance(stored, Tail):
                ledger.add(target, source, stored.waiting)
            elif stored.present.any():
                volume = making.merged([making.excerpt(stored, stored.present)])
                ledger.shelve(target, source, making.imported(volume, new_imports))
