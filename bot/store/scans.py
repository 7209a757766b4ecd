"""History that is still to be read, kept so that reading survives a restart."""

from dataclasses import astuple, dataclass

from bot.store.database.connection import Db, number
from bot.store.scope import Store

_SAME = "server = ? AND channel = ? AND thread = ? AND backfill = ? AND oldest = ? AND newest = ?"


@dataclass(frozen=True)
class Scan:
    """The messages of a channel or thread with ids between `oldest` and `newest`, both left out."""

    channel: int
    thread: int
    backfill: bool
    oldest: int
    newest: int
    cursor: int
    seen: int = 0

    @property
    def key(self) -> tuple[int, ...]:
        """What stays the same while it is read."""
        return self.channel, self.thread, self.backfill, self.oldest, self.newest

    @property
    def place(self) -> int:
        return self.thread or self.channel

    @property
    def done(self) -> bool:
        return self.cursor <= self.oldest


def save(store: Store, scan: Scan) -> None:
    store.db.execute(
        "REPLACE INTO scans VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (store.server, *astuple(scan))
    )


def is_current(store: Store, scan: Scan) -> bool:
    """False if the scan has been cancelled or planned anew since it was read."""
    query = f"SELECT 1 FROM scans WHERE {_SAME} AND cursor = ?"
    return bool(number(store.db, query, store.server, *scan.key, scan.cursor))


def every(store: Store) -> list[Scan]:
    """Catching up comes before a backfill, and a channel before its threads."""
    rows = store.db.execute(
        "SELECT * FROM scans WHERE server = ? ORDER BY backfill, channel, thread", (store.server,)
    )
    return [Scan(*row[1:]) for row in rows]


def backfilling(store: Store) -> set[int]:
    """The channels whose backfill is not done."""
    query = "SELECT DISTINCT channel FROM scans WHERE server = ? AND backfill AND cursor > oldest"
    return {channel for (channel,) in store.db.execute(query, (store.server,))}


def servers_waiting(db: Db) -> list[int]:
    return [row[0] for row in db.execute("SELECT DISTINCT server FROM scans WHERE cursor > oldest")]


def drop(store: Store, scan: Scan) -> None:
    store.db.execute(f"DELETE FROM scans WHERE {_SAME}", (store.server, *scan.key))


def skip_to(store: Store, now: int) -> None:
    """Read nothing from before now, unless a backfill is asked for again."""
    store.db.execute("DELETE FROM scans WHERE server = ?", (store.server,))
    store.db.execute(
        """UPDATE channels SET learning_since = :now, heard_until = :now
           WHERE server = :server AND learning_since""",
        {"now": now, "server": store.server},
    )
