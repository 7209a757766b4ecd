"""Stretches of history that are still to be read, kept so that reading survives a restart."""

from dataclasses import astuple, dataclass

from bot.store.connection import Db, number

_SAME = "server = ? AND channel = ? AND thread = ? AND backfill = ? AND oldest = ? AND newest = ?"


@dataclass(frozen=True)
class Scan:
    """The messages of a channel or thread with ids between `oldest` and `newest`, both left out."""

    server: int
    channel: int
    thread: int
    backfill: bool
    oldest: int
    newest: int
    cursor: int
    seen: int = 0

    @property
    def place(self) -> int:
        return self.thread or self.channel

    @property
    def done(self) -> bool:
        return self.cursor <= self.oldest


def save(db: Db, scan: Scan) -> None:
    db.execute("REPLACE INTO scans VALUES (?, ?, ?, ?, ?, ?, ?, ?)", astuple(scan))


def is_current(db: Db, scan: Scan) -> bool:
    """False if the scan has been cancelled or planned anew since it was read."""
    query = f"SELECT 1 FROM scans WHERE {_SAME} AND cursor = ?"
    return bool(number(db, query, *astuple(scan)[:7]))


def of_server(db: Db, server: int) -> list[Scan]:
    """Catching up comes before a backfill, and a channel before its threads."""
    rows = db.execute(
        "SELECT * FROM scans WHERE server = ? ORDER BY backfill, channel, thread", (server,)
    )
    return [Scan(*row) for row in rows]


def servers_waiting(db: Db) -> list[int]:
    return [row[0] for row in db.execute("SELECT DISTINCT server FROM scans WHERE cursor > oldest")]


def drop(db: Db, scan: Scan) -> None:
    db.execute(f"DELETE FROM scans WHERE {_SAME}", astuple(scan)[:6])


def skip_to(db: Db, server: int, now: int) -> None:
    """Read nothing from before now, unless a backfill is asked for again."""
    db.execute("DELETE FROM scans WHERE server = ?", (server,))
    db.execute(
        """UPDATE channels SET learning_since = ?1, heard_until = ?1
           WHERE server = ?2 AND learning_since""",
        (now, server),
    )
