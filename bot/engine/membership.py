"""The servers that the bot is in, and those that it has been removed from."""

from bot.engine.usecase import reads, writes
from bot.model import id_at
from bot.store import scans, servers
from bot.store.scope import Store

GRACE_DAYS = 7


@writes
def arrive(store: Store, now: int) -> None:
    if servers.left_at(store):
        scans.skip_to(store, id_at(now))  # what was said in its absence is not its own
    servers.mark_present(store)


@writes
def absent(store: Store, now: int) -> None:
    """The bot is not in the server: start the grace period, or end it by deleting everything."""
    left_at = servers.left_at(store)
    if not left_at:
        servers.mark_left(store, now)
    elif now - left_at >= GRACE_DAYS * 86_400:
        servers.drop(store)


@reads
def joined(store: Store) -> list[int]:
    """The servers that the bot has been in: not those that only the command line has used."""
    return servers.joined(store.db)
