"""The servers that the bot is in, and those that it has been removed from."""

import logging

from bot.engine import audiences
from bot.engine.usecase import reads, writes
from bot.model import id_at
from bot.store import roster, scans, servers
from bot.store.chosen import channels
from bot.store.learned import sources
from bot.store.scope import Store

log = logging.getLogger(__name__)

GRACE_DAYS = 7
_USE_NOTED_EVERY = 3600  # seconds, so that not every command is a write


@writes
def arrive(store: Store, name: str, now: int) -> None:
    if roster.lineage(store) is None:
        roster.begin_lineage(store)
        log.info("Joined server %d", store.server)
    elif servers.left_at(store):
        scans.skip_to(store, id_at(now))  # what was said in its absence is not its own
        log.info("Joined server %d again, and kept its data", store.server)
    servers.mark_present(store)
    roster.set_name(store, name)


@writes
def absent(store: Store, now: int) -> None:
    """The bot is not in the server: start the grace period, or end it by deleting everything."""
    if roster.lineage(store) is None:
        return
    left_at = servers.left_at(store)
    if not left_at:
        servers.mark_left(store, now)
        log.info(
            "Left server %d. Its data is deleted unless the bot is back within %d days",
            *(store.server, GRACE_DAYS),
        )
    elif now - left_at >= GRACE_DAYS * 86_400:
        depart(store)
        log.info("Deleted the data of server %d", store.server)


def depart(store: Store) -> None:
    servers.drop(store)
    roster.mark_departed(store)


@writes
def used_in_absence(store: Store, now: int) -> None:
    """A command came from a server that has the app without its bot user.

    Where the bot has never been, the grace period runs from the last such command.
    """
    audiences.lose_sight(store, ())
    if roster.lineage(store) is None:
        roster.begin_lineage(store)
    left_at = servers.left_at(store)
    if not left_at or (now - left_at >= _USE_NOTED_EVERY and not channels.every(store)):
        servers.mark_present(store)
        servers.mark_left(store, now)


@reads
def joined(store: Store) -> list[int]:
    """The servers that the bot has been in: not those that only the command line has used."""
    return servers.joined(store.db)


@reads
def has_something_to_lose(store: Store) -> bool:
    return bool(sources.named(store) or channels.active(store))
