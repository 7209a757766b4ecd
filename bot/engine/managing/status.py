"""All that is in force in a server."""

from dataclasses import dataclass

from bot.engine.learning import history
from bot.engine.scheduling import schedules
from bot.engine.speaking import defaults
from bot.engine.usecase import reads_at_length
from bot.store.chosen import changes, channels, consent, speaking_places
from bot.store.chosen.changes import Change
from bot.store.chosen.channels import Channel
from bot.store.learned import ledger
from bot.store.scope import Store


@dataclass(frozen=True)
class Status:
    channels: list[Channel]
    speaking_places: frozenset[int]
    defaults: list[defaults.Default]
    schedules: list[schedules.Listed]
    blocked: int
    size: int  # in bytes, as is the quota
    quota: float
    backfill: history.Progress | None
    changes: list[Change]


@reads_at_length
def in_force(store: Store) -> Status:
    return Status(
        list(channels.every(store).values()),
        speaking_places.every(store),
        defaults.listed(store),
        schedules.listed(store),
        len(consent.blocked(store)),
        ledger.size(store),
        store.quota,
        history.progress(store),
        changes.latest(store),
    )
