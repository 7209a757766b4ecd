"""What must not be learned or said: forgotten messages, opt-outs, refusals and the blocklist."""

from collections.abc import Collection, Iterable
from dataclasses import astuple, dataclass

from bot.model import EARLIEST, LATEST, Message
from bot.store.connection import Db, insert, listed, number

_OPT_OUT = f"author AND channel = 0 AND first = {EARLIEST} AND last = {LATEST}"


@dataclass(frozen=True)
class Rule:
    """Messages to forget and never learn again. A member's rule without an end is an opt-out."""

    author: int = 0
    channel: int = 0
    first: int = EARLIEST
    last: int = LATEST

    def covers(self, message: Message) -> bool:
        return (
            self.author in (0, message.author)
            and self.channel in (0, message.channel, message.thread)
            and self.first <= message.id <= self.last
        )


def add_rule(db: Db, server: int, rule: Rule, *, sweeping: bool = True) -> None:
    db.execute(
        "REPLACE INTO forget_rules VALUES (?, ?, ?, ?, ?, ?)", (server, *astuple(rule), sweeping)
    )


def rules_to_sweep(db: Db) -> list[tuple[int, Rule]]:
    rows = db.execute("SELECT * FROM forget_rules WHERE sweeping")
    return [(row[0], Rule(*row[1:-1])) for row in rows]


def rules_about(db: Db, server: int, messages: Collection[Message]) -> list[Rule]:
    """The rules that might cover any of the messages."""
    if not number(db, "SELECT 1 FROM forget_rules WHERE server = ? LIMIT 1", server):
        return []
    authors = {0, *(message.author for message in messages)}
    places = {0, *(place for message in messages for place in (message.channel, message.thread))}
    rows = db.execute(
        """SELECT * FROM forget_rules WHERE server = ?
           AND author IN (SELECT value FROM json_each(?))
           AND channel IN (SELECT value FROM json_each(?))""",
        (server, listed(authors), listed(places)),
    )
    return [Rule(*row[1:-1]) for row in rows]


def opted_out(db: Db, server: int, member: int) -> bool:
    query = f"SELECT 1 FROM forget_rules WHERE server = ? AND author = ? AND {_OPT_OUT}"
    return bool(number(db, query, server, member))


def opt_in(db: Db, server: int, member: int, now: int) -> None:
    db.execute(
        f"""UPDATE OR REPLACE forget_rules SET last = ?
            WHERE server = ? AND author = ? AND {_OPT_OUT}""",
        (now, server, member),
    )


def mark_forgotten(db: Db, server: int, ids: Iterable[int]) -> None:
    insert(db, "INSERT OR IGNORE INTO forgotten_messages VALUES {}", [(server, id_) for id_ in ids])


def forgotten_among(db: Db, server: int, ids: Collection[int]) -> set[int]:
    if not number(db, "SELECT 1 FROM forgotten_messages WHERE server = ? LIMIT 1", server):
        return set()
    rows = db.execute(
        """SELECT id FROM forgotten_messages
           WHERE server = ? AND id IN (SELECT value FROM json_each(?))""",
        (server, listed(ids)),
    )
    return {message for (message,) in rows}


def start_afresh(db: Db, server: int) -> None:
    """Allow everything to be learned again, except from members who are opted out."""
    db.execute("DELETE FROM forgotten_messages WHERE server = ?", (server,))
    db.execute(f"DELETE FROM forget_rules WHERE server = ? AND NOT ({_OPT_OUT})", (server,))


def refuses_imitation(db: Db, server: int, member: int) -> bool:
    query = "SELECT 1 FROM imitation_refusals WHERE server = ? AND member = ?"
    return bool(number(db, query, server, member))


def allow_imitation(db: Db, server: int, member: int, allowed: bool) -> None:
    db.execute(
        "DELETE FROM imitation_refusals WHERE server = ? AND member = ?"
        if allowed
        else "INSERT OR IGNORE INTO imitation_refusals VALUES (?, ?)",
        (server, member),
    )


def blocked(db: Db, server: int) -> dict[tuple[str, ...], str]:
    """The blocked phrases, by the pieces that they are matched with."""
    rows = db.execute("SELECT pieces, phrase FROM blocklist WHERE server = ?", (server,))
    return {tuple(pieces.split(" ")): phrase for pieces, phrase in rows.fetchall()}


def block(db: Db, server: int, pieces: tuple[str, ...], phrase: str) -> None:
    db.execute("REPLACE INTO blocklist VALUES (?, ?, ?)", (server, " ".join(pieces), phrase))


def unblock(db: Db, server: int, pieces: tuple[str, ...]) -> bool:
    query = "DELETE FROM blocklist WHERE server = ? AND pieces = ?"
    return db.execute(query, (server, " ".join(pieces))).rowcount > 0
