"""The last few changes of a server's settings."""

from dataclasses import dataclass
from enum import StrEnum

import msgspec

from bot.model import Place
from bot.store.scope import Store

MOST_KEPT = 20


class Setting(StrEnum):
    LEARNING = "learning"
    SHARING = "sharing"
    CHATTER = "chatter"
    SPEAKING = "speaking"
    MUTE = "mute"
    DEFAULT = "default"
    SCHEDULES = "schedules"
    BLOCKLIST = "blocklist"
    FORGETTING = "forgetting"


@dataclass(frozen=True)
class Change:
    """schema.sql explains the fields."""

    moment: int
    member: int
    setting: Setting
    value: str
    places: list[Place]


def latest(store: Store) -> list[Change]:
    """The newest first."""
    rows = store.db.execute(
        """SELECT moment, member, setting, value, places FROM changes WHERE server = ?
           ORDER BY moment DESC, setting DESC, value DESC""",
        (store.server,),
    )
    return [
        Change(moment, member, Setting(setting), value, msgspec.json.decode(at, type=list[Place]))
        for moment, member, setting, value, at in rows
    ]


def add(store: Store, change: Change) -> None:
    places = msgspec.json.encode(change.places).decode()
    store.db.execute(
        "REPLACE INTO changes VALUES (?, ?, ?, ?, ?, ?)",
        (store.server, change.moment, change.member, change.setting, change.value, places),
    )
    store.db.execute(
        """DELETE FROM changes WHERE server = :server AND moment NOT IN
           (SELECT moment FROM changes WHERE server = :server ORDER BY moment DESC LIMIT :most)""",
        {"server": store.server, "most": MOST_KEPT},
    )
