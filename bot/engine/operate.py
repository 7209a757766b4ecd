"""What the owner does with the database as a whole."""

import json
from contextlib import closing
from dataclasses import dataclass

from bot.engine import copies, membership
from bot.engine.running.session import Session
from bot.engine.usecase import erases, reads, reads_at_length, writes
from bot.errors import BabbleError
from bot.model import LOCAL_SERVER
from bot.store import roster, servers
from bot.store.database import files, notes
from bot.store.database.connection import Location, writing
from bot.store.learned import ledger, shelf
from bot.store.learned.stored import Damaged, State
from bot.store.opening import connect
from bot.store.scope import Store


@dataclass(frozen=True)
class Diagnosis:
    """Of checking a server's text."""

    damage: list[Damaged]
    set_aside: int  # messages


@reads
def synced_commands(store: Store, digest: str) -> dict[str, int] | None:
    """The commands' ids by name, unless Discord was last sent other commands than these."""
    ids = notes.get(store.db, "command ids")
    return json.loads(ids) if ids and digest == notes.get(store.db, "commands") else None


@writes
def note_synced_commands(store: Store, digest: str, ids: dict[str, int]) -> None:
    notes.put(store.db, "commands", digest)
    notes.put(store.db, "command ids", json.dumps(ids))


@reads
def all_servers(store: Store) -> list[int]:
    return servers.with_data(store.db)


def shard_of(server: int, shard_count: int) -> int:
    return (server >> 22) % shard_count


@reads
def servers_of_shard(store: Store, shard: int, shard_count: int) -> list[int]:
    return [
        server
        for server in all_servers(store)
        if server != LOCAL_SERVER and shard_of(server, shard_count) == shard
    ]


@reads_at_length
def integrity_problems(store: Store) -> list[str]:
    return files.integrity_problems(store.db)


@reads_at_length
def check_counts(store: Store) -> Diagnosis:
    """Count a server's records again, and compare. It writes nothing, so it holds nobody up."""
    set_aside = sum(volume.messages for volume in shelf.volumes(store, None, State.DAMAGED))
    return Diagnosis(list(filter(None, map(ledger.damage_in, shelf.holding(store)))), set_aside)


def rebuild_counts(session: Session, server: int) -> int:
    """Mend what is damaged. Returns how many messages were past mending, and are now deleted."""
    for damage in session.call(check_counts, server).damage:
        session.call(_mend, server, damage)
    return session.call(_discard_set_aside, server)


_mend = writes(ledger.mend)


@writes
def _discard_set_aside(store: Store) -> int:
    ledger.discard(store, set_aside := shelf.volumes(store, None, State.DAMAGED))
    return sum(volume.messages for volume in set_aside)


@erases
def move_server(store: Store, source: Location, target: Location) -> None:
    """Hand a server over to another database. It is safe there before it is deleted here."""
    if store.server not in all_servers(store):
        raise BabbleError(f"This database holds nothing of server {store.server}.")
    with closing(connect(target)) as db, writing(db):
        other = Session(db).store(store.server)
        if shelf.holding(other):
            raise BabbleError(
                f"The other database already holds text of server {store.server}. Clear it there "
                f"with `babble forget --everything --server {store.server}` if it is not needed."
            )
        copies.adopt(store, source.path)
        copies.adopt(other, target.path)
        servers.copy(store, other)
        roster.mark_returned(other)
    membership.depart(store)
