"""The settings that the bot needs for every message, and so keeps a copy of."""

from dataclasses import dataclass, field

from bot.store import servers
from bot.store.chosen import channels, speaking_places
from bot.store.chosen.channels import Channel
from bot.store.database.connection import Db
from bot.store.scope import Store


@dataclass(frozen=True)
class Glance:
    active: dict[int, Channel] = field(default_factory=dict)  # where it learns or chatters
    muted_until: int = 0
    speaking_places: frozenset[int] = frozenset()

    def is_learning(self, home: int) -> bool:
        return home in self.active and bool(self.active[home].learning_since)


def glance(store: Store) -> Glance:
    return Glance(channels.active(store), servers.muted_until(store), speaking_places.every(store))


def servers_to_glance_at(db: Db) -> set[int]:
    """Those whose glance may be other than the default."""
    return {
        *channels.servers_active(db),
        *servers.ever_muted(db),
        *speaking_places.servers_with_any(db),
    }
