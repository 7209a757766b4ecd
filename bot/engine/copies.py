"""A database that is an older copy lacks the choices made since, so it must not catch up."""

from pathlib import Path

from bot.engine.usecase import reads, writes
from bot.store import roster, scans, servers
from bot.store.database import witness
from bot.store.scope import Store


@reads
def is_copy(store: Store, database: Path) -> bool:
    return witness.is_copy(store.db, database)


@writes
def adopt(store: Store, database: Path) -> None:
    """If it is a copy, note that of each server in it. It is the bot's own from here on."""
    if is_copy(store, database):
        roster.mark_all_choices_lost(store.db)
        witness.renew(store.db, database)


@writes
def renew_witness(store: Store, database: Path) -> None:
    witness.renew(store.db, database)


@writes
def remove_old_witnesses(store: Store, database: Path) -> None:
    """As a write, so that no other program is between making a witness and naming it."""
    witness.remove_old(store.db, database)


@reads
def servers_with_a_gap(store: Store) -> list[int]:
    return roster.with_choices_lost(store.db)


@reads
def has_gap(store: Store, database: Path) -> bool:
    is_unnoticed = is_copy(store, database) and servers.joined(store.db)
    return bool(is_unnoticed or servers_with_a_gap(store))


@writes
def skip_gap(store: Store, now: int) -> None:
    scans.skip_to(store, now)
    roster.begin_lineage(store)
