"""What people have chosen in a server, as rows that can be taken to another database."""

from typing import Any

from bot.store import servers
from bot.store.scope import Store

Rows = list[tuple[Any, ...]]
Shares = dict[tuple[str, str], Rows]  # by the corpus and the digest of an imported file

# These are no choices: they tell how far one database has come with its own text.
_PROGRESS = ("scans", "checks")
# Each with the column that names the server
TABLES = {"servers": "id"} | {each: "server" for each in servers.SETTINGS if each not in _PROGRESS}
_FILES = """SELECT imports.id, name, digest FROM imports JOIN sources ON sources.id = source
            WHERE imports.server = ?"""


def are_sound(store: Store) -> bool:
    """In all servers. Damage can hide rows without an error. Before 3.33, SQLite checks it all."""
    return all(
        store.db.execute(f"PRAGMA integrity_check({table})").fetchall() == [("ok",)]
        for table in (*TABLES, "import_shares", "departures", "notes")
    )


def rows(store: Store, table: str) -> Rows:
    query = f"SELECT * FROM {table} WHERE {TABLES[table]} = ?"
    return store.db.execute(query, (store.server,)).fetchall()


def clear(store: Store, table: str) -> None:
    store.db.execute(f"DELETE FROM {table} WHERE {TABLES[table]} = ?", (store.server,))


def add(store: Store, table: str, new: Rows) -> None:
    """Each takes the place of a row with the same key."""
    known = set(rows(store, table))
    if missing := [row for row in new if row not in known]:
        marks = ",".join("?" * len(missing[0]))
        store.db.executemany(f"REPLACE INTO {table} VALUES ({marks})", missing)


def shares(store: Store) -> Shares:
    db = store.db
    query = "SELECT home, chosen FROM import_shares WHERE server = ? AND import_id = ?"
    return {
        (corpus, digest): db.execute(query, (store.server, import_id)).fetchall()
        for import_id, corpus, digest in db.execute(_FILES, (store.server,)).fetchall()
    }


def set_shares(store: Store, chosen: Shares) -> None:
    """Of the files that are named. The others keep theirs."""
    for import_id, corpus, digest in store.db.execute(_FILES, (store.server,)).fetchall():
        if (homes := chosen.get((corpus, digest))) is not None:
            key = store.server, import_id
            store.db.execute("DELETE FROM import_shares WHERE server = ? AND import_id = ?", key)
            store.db.executemany(
                "INSERT INTO import_shares VALUES (?, ?, ?, ?)", [key + home for home in homes]
            )
