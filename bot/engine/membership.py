"""The servers that the bot is in, and those that it has been removed from."""

from bot.engine import audiences
from bot.engine.usecase import reads, writes
from bot.model import id_at
from bot.store import channels, scans, servers
from bot.store.scope import Store

GRACE_DAYS = 7
_USE_NOTED_EVERY = 3600  # seconds, so that not every command is a write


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


@writes
def used_in_absence(store: Store, now: int) -> None:
    """A command came from a server that has the app without its bot user.

    Where the bot has never been, the grace period runs from the last such command.
    """
    audiences.lose_sight(store, ())
    left_at = servers.left_at(store)
    if not left_at or (now - left_at >= _USE_NOTED_EVERY and not channels.every(store)):
        servers.mark_present(store)
        servers.mark_left(store, now)


@reads
def joined(store: Store) -> list[int]:
    """The servers that the bot has been in: not those that only the command line has used."""
    return servers.joined(store.db)
