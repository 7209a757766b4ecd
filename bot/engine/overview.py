"""The servers in the database, for the owner to choose from or look over."""

from dataclasses import dataclass

from bot.engine.usecase import reads
from bot.store import roster, scans, servers
from bot.store.chosen import channels
from bot.store.learned import ledger, shelf
from bot.store.scope import Store


@dataclass(frozen=True)
class Known:
    name: str  # empty until the bot has seen it
    joined: bool  # or else only the terminal has used it


@dataclass(frozen=True)
class Holdings:
    messages: int
    size: int  # in bytes, as the quota counts them
    learning: int  # channels
    reading: int  # channels whose history is still to be read
    left_at: int


@reads
def known_servers(store: Store) -> dict[int, Known]:
    names, joined = roster.names(store.db), set(servers.joined(store.db))
    return {
        server: Known(names.get(server, ""), server in joined)
        for server in sorted(servers.with_data(store.db))
    }


@reads
def holdings(store: Store) -> Holdings:
    return Holdings(
        sum(stored.present_messages for stored in shelf.holding(store)),
        ledger.size(store),
        sum(bool(channel.learning_since) for channel in channels.active(store).values()),
        len({scan.channel for scan in scans.every(store) if not scan.done}),
        servers.left_at(store),
    )
