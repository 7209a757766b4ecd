"""What the owner does with the database as a whole."""

from contextlib import closing

from bot.errors import BabbleError
from bot.model import LOCAL_SERVER
from bot.store import audit, servers, upkeep
from bot.store.connection import Db, Location, connect, reading, writing
from bot.store.ledger import Ledger, changing


def synced_commands(db: Db) -> str:
    return upkeep.note(db, "commands")


def note_synced_commands(ledger: Ledger, _server: int, digest: str) -> None:
    upkeep.set_note(ledger.db, "commands", digest)


def all_servers(db: Db) -> list[int]:
    return servers.with_data(db)


def shard_of(server: int, shard_count: int) -> int:
    return (server >> 22) % shard_count


def servers_of_shard(db: Db, shard: int, shard_count: int) -> list[int]:
    return [
        server
        for server in servers.with_data(db)
        if server != LOCAL_SERVER and shard_of(server, shard_count) == shard
    ]


def integrity_problems(db: Db) -> list[str]:
    with reading(db):
        return upkeep.integrity_problems(db)


def miscounted_servers(db: Db) -> set[int]:
    """The servers whose counts are not what their records add up to."""
    wrong = set()
    for source in audit.all_sources(db):
        with changing(db, keep=False) as ledger:
            stored = audit.checksum(db, source)
            audit.recount(ledger, source)
            if stored != audit.checksum(db, source):
                wrong.add(source.server)
    return wrong


def rebuild_counts(db: Db) -> None:
    for source in audit.all_sources(db):
        with changing(db) as ledger:
            audit.recount(ledger, source)


def move_server(db: Db, server: int, target: Location) -> None:
    """Hand a server over to another database. It is safe there before it is deleted here."""
    with writing(db):
        if server not in servers.with_data(db):
            raise BabbleError(f"This database holds nothing of server {server}.")
        with closing(connect(target)) as other, writing(other):
            servers.copy(db, other, server)
        servers.drop(db, server)
