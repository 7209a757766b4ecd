"""How far each server's stored messages have been compared with Discord's."""

from dataclasses import dataclass

from bot.model import LATEST
from bot.store.database.connection import Db
from bot.store.scope import Store

_LAST_TURN = "(SELECT coalesce(max(turn), 0) + 1 FROM checks)"


@dataclass(frozen=True)
class Lap:
    """schema.sql explains the fields."""

    place: int
    cursor: int
    heard_until: int


def get(store: Store) -> Lap | None:
    query = "SELECT place, cursor, heard_until FROM checks WHERE server = ?"
    row = store.db.execute(query, (store.server,)).fetchone()
    return Lap(*row) if row else None


def plan(store: Store, heard_until: int) -> None:
    """Begin a lap. One that is under way goes on where it is, and another follows it."""
    store.db.execute(
        f"""INSERT INTO checks VALUES (?, {LATEST}, {LATEST}, 0, ?, {_LAST_TURN})
            ON CONFLICT (server) DO UPDATE SET again = 1, heard_until = excluded.heard_until""",
        (store.server, heard_until),
    )


def advance(store: Store, place: int, cursor: int, *, again: bool) -> None:
    store.db.execute(
        f"""UPDATE checks SET place = ?, cursor = ?, again = again OR ?, turn = {_LAST_TURN}
            WHERE server = ?""",
        (place, cursor, again, store.server),
    )


def end_lap(store: Store) -> None:
    store.db.execute("DELETE FROM checks WHERE server = ? AND NOT again", (store.server,))
    store.db.execute(
        f"UPDATE checks SET place = {LATEST}, cursor = {LATEST}, again = 0 WHERE server = ?",
        (store.server,),
    )


def servers_in_turn(db: Db) -> list[int]:
    return [server for (server,) in db.execute("SELECT server FROM checks ORDER BY turn")]
