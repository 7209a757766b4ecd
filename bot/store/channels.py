"""Each channel's settings, and who can read it."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from bot.model import SHARED_ROOM, Audience
from bot.store.connection import Db, listed


@dataclass(frozen=True)
class Channel:
    """A channel or a private thread. Public threads follow their parent."""

    server: int
    id: int
    parent: int = 0
    audience: Audience = Audience.UNKNOWN
    share: bool = False
    learning_since: int = 0
    heard_until: int = 0
    chance: float = 0.0
    moving: bool = False

    @property
    def ever_learning(self) -> bool:
        return bool(self.heard_until)

    @property
    def room(self) -> int:
        """Where its text may be spoken: in the whole server, or only here."""
        if self.audience is Audience.AGE_RESTRICTED:
            return self.id
        return SHARED_ROOM if self.share or self.audience is Audience.EVERYONE else self.id


def _select(db: Db, condition: str, *values: object) -> list[Channel]:
    rows = db.execute(f"SELECT * FROM channels WHERE {condition}", values)
    return [
        Channel(server, channel, parent, Audience(audience), *rest)
        for server, channel, parent, audience, *rest in rows
    ]


def of_server(db: Db, server: int) -> dict[int, Channel]:
    return {channel.id: channel for channel in _select(db, "server = ?", server)}


def among(db: Db, server: int, ids: Iterable[int]) -> dict[int, Channel]:
    found = _select(
        db, "server = ? AND id IN (SELECT value FROM json_each(?))", server, listed(ids)
    )
    return {channel.id: channel for channel in found}


def active(db: Db) -> list[Channel]:
    """The channels, of all servers, whose messages the bot acts on."""
    return _select(db, "learning_since OR chance")


def moving(db: Db, server: int | None = None) -> list[Channel]:
    if server is None:
        return _select(db, "moving")
    return _select(db, "moving AND server = ?", server)


def save(db: Db, channel: Channel) -> None:
    db.execute("REPLACE INTO channels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(channel))


def mark_heard(db: Db, server: int, channel: int, message: int) -> None:
    db.execute(
        "UPDATE channels SET heard_until = max(heard_until, ?) WHERE server = ? AND id = ?",
        (message, server, channel),
    )


def drop(db: Db, server: int, channel: int) -> None:
    """Remove a channel together with its private threads."""
    db.execute("DELETE FROM channels WHERE server = ?1 AND ?2 IN (id, parent)", (server, channel))
