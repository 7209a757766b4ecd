"""What the bot's service and the terminal's session do alike."""

from collections.abc import Callable
from typing import TypeVar

from bot.errors import StoreError
from bot.store.database.connection import attempt, reading
from bot.store.learned import ledger
from bot.store.learned.stored import Damaged
from bot.store.scope import Store

T = TypeVar("T")


def read(store: Store, work: Callable[[Store], T]) -> T:
    with reading(store.db):
        return work(store)


def write(store: Store, work: Callable[[Store], T]) -> T:
    """One step of an open transaction, whole or not at all. Damage that it meets is mended."""
    mended = set()
    while True:
        try:
            with attempt(store.db):
                return work(store)
        except Damaged as damage:
            if (damage.source, damage.volume) in mended:
                raise
            mended.add((damage.source, damage.volume))
            with attempt(store.db):
                ledger.mend(store, damage)


def log_is_held() -> StoreError:
    return StoreError(
        "That is forgotten, but its bytes stay in the database while another program, such as a "
        "backup, has it open. The next wipe removes them."
    )
