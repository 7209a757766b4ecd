"""Budgets of requests to Discord. They are kept in the database, so a restart adds nothing."""

from dataclasses import dataclass

from bot.engine.usecase import writes
from bot.store.database import notes
from bot.store.scope import Store


@dataclass(frozen=True)
class Allowance:
    name: str
    a_minute: int
    most_saved: int


@writes
def draw(store: Store, allowance: Allowance, wanted: int, now: float) -> int:
    """Take up to so many requests, and return how many. `now` is in seconds since 1970."""
    note = notes.get(store.db, allowance.name)
    saved, then = map(float, note.split()) if note else (allowance.most_saved, now)
    earned = max(0, now - then) * allowance.a_minute / 60  # the clock may have been set back
    saved = min(saved + earned, allowance.most_saved)
    taken = min(wanted, int(saved))
    if taken or now < then:
        notes.put(store.db, allowance.name, f"{saved - taken} {now}")
    return taken
