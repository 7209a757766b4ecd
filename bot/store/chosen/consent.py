"""What must not be learned or said: what was forgotten, opt-outs, pauses and blocked words."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace

import numpy as np

from bot.model import EARLIEST, LATEST, TIME_SHIFT
from bot.store.database.connection import number
from bot.store.scope import Store
from bot.volumes.records import Headers
from bot.volumes.vocabulary import Mask

_OPT_OUT = f"author AND channel = 0 AND first = {EARLIEST} AND last = {LATEST}"
_WITHIN_A_MILLISECOND = (1 << TIME_SHIFT) - 1


@dataclass(frozen=True)
class Rule:
    """Messages to forget and never learn again. A member's rule without an end is an opt-out."""

    author: int = 0
    channel: int = 0  # a thread, or a channel with its threads
    first: int = EARLIEST
    last: int = LATEST

    def covers(self, headers: Headers) -> Mask:
        covered = (self.first <= headers.id) & (headers.id <= self.last)
        if self.author:
            covered &= headers.author == self.author
        if self.channel:
            covered &= headers.having(lambda origin: self.channel in origin.within)
        return covered

    def of_stored(self) -> "Rule":
        """A rule for all so far takes every stored message, even one whose id is from later."""
        return replace(self, last=LATEST) if self.first == EARLIEST else self


def add_rule(store: Store, rule: Rule, *, lasting: bool) -> None:
    store.db.execute(
        """INSERT INTO forget_rules VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT (server, author, channel, first, last)
           DO UPDATE SET lasting = lasting OR excluded.lasting""",
        (store.server, *astuple(rule), lasting),
    )


def rules(store: Store, first: int = EARLIEST, last: int = LATEST) -> set[Rule]:
    """Those that may cover messages with ids in a range."""
    query = """SELECT author, channel, first, last FROM forget_rules
               WHERE server = ? AND last >= ? AND first <= ?"""
    return {Rule(*row) for row in store.db.execute(query, (store.server, first, last))}


def mark_forgotten(store: Store, ids: Iterable[int], *, lasting: bool) -> None:
    store.db.executemany(
        """INSERT INTO forgotten_messages VALUES (?, ?, ?)
           ON CONFLICT (server, id) DO UPDATE SET lasting = lasting OR excluded.lasting""",
        [(store.server, message, lasting) for message in ids],
    )


def forgotten(store: Store, headers: Headers) -> Mask:
    """The messages that were forgotten one by one, or that a rule covers."""
    first = int(headers.id.min()) & ~_WITHIN_A_MILLISECOND  # since an id may be timed
    last = int(headers.id.max()) | _WITHIN_A_MILLISECOND
    query = "SELECT id FROM forgotten_messages WHERE server = ? AND id BETWEEN ? AND ?"
    ids = store.db.execute(query, (store.server, first, last)).fetchall()
    found = headers.among(np.array(ids).ravel()) if ids else np.zeros(len(headers), np.bool_)

    if possible := rules(store, first, last):
        authors = {0, *headers.author.tolist()}
        places = {0, *(place for origin in headers.origins for place in origin.within)}
        for rule in possible:
            if rule.author in authors and rule.channel in places:
                found |= rule.covers(headers)
    return found


def add_pause(store: Store, home: int, first: int, last: int) -> None:
    store.db.execute("REPLACE INTO pauses VALUES (?, ?, ?, ?)", (store.server, home, first, last))


def pauses(store: Store, since: int) -> list[tuple[int, int, int]]:
    """The channel, start and end of each pause that ended after a time."""
    query = "SELECT home, first, last FROM pauses WHERE server = ? AND last > ?"
    return store.db.execute(query, (store.server, since)).fetchall()


def opted_out(store: Store, member: int) -> bool:
    query = f"SELECT 1 FROM forget_rules WHERE server = ? AND author = ? AND {_OPT_OUT}"
    return bool(number(store.db, query, store.server, member))


def opt_in(store: Store, member: int, now: int) -> None:
    store.db.execute(
        f"""UPDATE OR REPLACE forget_rules SET last = ?
            WHERE server = ? AND author = ? AND {_OPT_OUT}""",
        (now, store.server, member),
    )


def start_afresh(store: Store) -> None:
    """Allow what admins had forgotten to be learned again."""
    for table in ("forgotten_messages", "forget_rules"):
        store.db.execute(f"DELETE FROM {table} WHERE server = ? AND NOT lasting", (store.server,))


def refuses_imitation(store: Store, member: int) -> bool:
    query = "SELECT 1 FROM imitation_refusals WHERE server = ? AND member = ?"
    return bool(number(store.db, query, store.server, member))


def allow_imitation(store: Store, member: int, allowed: bool) -> None:
    store.db.execute(
        "DELETE FROM imitation_refusals WHERE server = ? AND member = ?"
        if allowed
        else "INSERT OR IGNORE INTO imitation_refusals VALUES (?, ?)",
        (store.server, member),
    )


def blocked(store: Store) -> list[str]:
    rows = store.db.execute("SELECT phrase FROM blocklist WHERE server = ?", (store.server,))
    return [phrase for (phrase,) in rows.fetchall()]


def block(store: Store, phrase: str) -> None:
    store.db.execute("REPLACE INTO blocklist VALUES (?, ?)", (store.server, phrase))


def unblock(store: Store, phrase: str) -> None:
    query = "DELETE FROM blocklist WHERE server = ? AND phrase = ?"
    store.db.execute(query, (store.server, phrase))
