"""Each channel's settings, and who can read it."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Any

import msgspec

from bot.model import Place
from bot.readers import EVERYONE, Grant, Readers, covers
from bot.store.database.connection import Db
from bot.store.scope import Store


class Kind(StrEnum):
    CHANNEL = "channel"
    CATEGORY = "category"
    PRIVATE_THREAD = "private thread"


class Seal(StrEnum):
    """Why a channel's words are never spoken outside it, whoever can read it."""

    NONE = ""
    AGE_RESTRICTED = "age-restricted"
    SPOILER = "spoiler"


class Choice(StrEnum):
    """What was decided about learning in a channel or a category."""

    NONE = ""
    ON = "on"
    OFF = "off"  # so its category does not turn it on
    FOLLOWS = "follows"  # its category


@dataclass(frozen=True)
class Channel:
    """schema.sql explains the fields."""

    id: int
    kind: Kind = Kind.CHANNEL
    parent: int = 0
    readers: Readers | None = None
    seal: Seal = Seal.NONE
    share: bool = False
    learning_since: int = 0
    heard_until: int = 0
    chance: float = 0.0
    choice: Choice = Choice.NONE

    @property
    def place(self) -> Place:
        is_thread = self.kind is Kind.PRIVATE_THREAD
        return Place(self.parent, self.id) if is_thread else Place(self.id)

    @property
    def viewers(self) -> Grant:
        """While they are not known, anyone may be among them."""
        return self.readers.view if self.readers else EVERYONE

    @property
    def is_learning_category(self) -> bool:
        return self.kind is Kind.CATEGORY and self.choice is Choice.ON

    @property
    def awaits_notice(self) -> bool:
        return self.choice is Choice.FOLLOWS and not self.learning_since

    @property
    def ever_learning(self) -> bool:
        return bool(self.heard_until)

    @property
    def is_open(self) -> bool:
        """Everyone can read it, and it has no seal."""
        return self.is_open_to(EVERYONE)

    def is_open_to(self, viewers: Grant) -> bool:
        return not self.seal and self.readers is not None and self.readers.include(viewers)

    def is_as_open_as(self, other: "Channel") -> bool:
        """All who can view the other can follow the talk here, and it has no seal."""
        if self.seal or not self.readers:
            return False
        return all(
            covers(each, other.viewers) for each in (self.readers.view, self.readers.connect)
        )

    @property
    def can_be_shared(self) -> bool:
        """Not while Discord hides it from the bot, since it may have a seal by now."""
        is_out_of_sight = self.kind is Kind.CHANNEL and self.readers is None
        return not (self.seal or self.is_open or is_out_of_sight)


_WITH_PRIVATE_THREADS = f"""server = :server
    AND (id = :channel OR (parent = :channel AND kind = '{Kind.PRIVATE_THREAD}'))"""


@lru_cache(maxsize=1024)
def _readers(stored: str) -> Readers:
    return msgspec.json.decode(stored, type=Readers)


def _channel(row: tuple[Any, ...]) -> Channel:
    _, channel, kind, parent, readers, seal, share, since, until, chance, choice = row
    audience = readers and _readers(readers), Seal(seal), bool(share)
    return Channel(channel, Kind(kind), parent, *audience, since, until, chance, Choice(choice))


def get(store: Store, channel: int) -> Channel | None:
    query = "SELECT * FROM channels WHERE server = ? AND id = ?"
    row = store.db.execute(query, (store.server, channel)).fetchone()
    return _channel(row) if row else None


def every(store: Store) -> dict[int, Channel]:
    rows = store.db.execute("SELECT * FROM channels WHERE server = ?", (store.server,))
    return {channel.id: channel for channel in map(_channel, rows.fetchall())}


def with_private_threads(store: Store, channel: int) -> list[Channel]:
    query = f"SELECT * FROM channels WHERE {_WITH_PRIVATE_THREADS}"
    rows = store.db.execute(query, {"server": store.server, "channel": channel})
    return list(map(_channel, rows.fetchall()))


def active(store: Store) -> dict[int, Channel]:
    """The channels whose messages the bot acts on."""
    query = "SELECT * FROM channels WHERE server = ? AND (learning_since OR chance)"
    rows = store.db.execute(query, (store.server,))
    return {channel.id: channel for channel in map(_channel, rows.fetchall())}


def awaiting_notice(store: Store) -> list[Channel]:
    query = "SELECT * FROM channels WHERE server = ? AND choice = ? AND NOT learning_since"
    return list(map(_channel, store.db.execute(query, (store.server, Choice.FOLLOWS)).fetchall()))


def servers_active(db: Db) -> list[int]:
    query = "SELECT DISTINCT server FROM channels WHERE learning_since OR chance"
    return [server for (server,) in db.execute(query)]


def save(store: Store, channel: Channel) -> None:
    readers = channel.readers and msgspec.json.encode(channel.readers).decode()
    row = store.server, *(vars(channel) | {"readers": readers}).values()
    store.db.execute(f"REPLACE INTO channels VALUES ({','.join('?' * len(row))})", row)


def mark_heard(store: Store, channel: int, message: int) -> None:
    store.db.execute(
        "UPDATE channels SET heard_until = max(heard_until, ?) WHERE server = ? AND id = ?",
        (message, store.server, channel),
    )


def drop(store: Store, channel: int) -> None:
    """Remove a channel together with its private threads."""
    query = f"DELETE FROM channels WHERE {_WITH_PRIVATE_THREADS}"
    store.db.execute(query, {"server": store.server, "channel": channel})
