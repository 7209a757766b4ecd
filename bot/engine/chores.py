"""Work that goes on after the request for it: sweeping, moving, and servers that have gone."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from bot.engine import audiences, forget
from bot.model import id_at
from bot.store import channels, consent, scans, servers, upkeep
from bot.store.connection import Db, reading
from bot.store.ledger import Ledger, changing

P = ParamSpec("P")
T = TypeVar("T")

GRACE_DAYS = 7
_SMALL_STEP, _LARGE_STEP = 200, 20_000  # messages


def transact(
    db: Db, work: Callable[Concatenate[Ledger, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Do some work as one transaction, with the chores that it leaves if they are small."""
    with changing(db) as ledger:
        result = work(ledger, *args, **kwargs)
        _advance(ledger, _SMALL_STEP)
    return result


def rehearse(
    db: Db, work: Callable[Concatenate[Ledger, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    with changing(db, keep=False) as ledger:
        return work(ledger, *args, **kwargs)


def erase(
    db: Db, work: Callable[Concatenate[Ledger, P], T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Do some unlearning to its end, and leave no trace of it in the file."""
    result = transact(db, work, *args, **kwargs)
    finish(db)
    upkeep.scrub(db)
    return result


def finish(db: Db) -> None:
    while step_if_pending(db):
        pass


def pending(db: Db) -> bool:
    with reading(db):
        return bool(consent.rules_to_sweep(db) or channels.moving(db))


def step_if_pending(db: Db) -> bool:
    """Do a part of the chores: enough to be efficient, and not so much that other writes starve."""
    if not pending(db):
        return False
    with changing(db) as ledger:
        _advance(ledger, _LARGE_STEP)
    if not pending(db):
        upkeep.scrub_if_free(db)
    return True


def _advance(ledger: Ledger, limit: int) -> None:
    for channel in channels.moving(ledger.db)[:10]:
        audiences.move(ledger, channel, limit)
    for server, rule in consent.rules_to_sweep(ledger.db)[:10]:
        forget.sweep(ledger, server, rule, limit)


def arrive(ledger: Ledger, server: int, now: int) -> None:
    if servers.left_at(ledger.db, server):
        scans.skip_to(ledger.db, server, id_at(now))  # what was said in its absence is not its own
    servers.mark_present(ledger.db, server)


def absent(ledger: Ledger, server: int, now: int) -> None:
    """The bot is not in the server: start the grace period, or end it by deleting everything."""
    left_at = servers.left_at(ledger.db, server)
    if not left_at:
        servers.mark_left(ledger.db, server, now)
    elif now - left_at >= GRACE_DAYS * 86_400:
        servers.drop(ledger.db, server)


def joined(db: Db) -> list[int]:
    """The servers that the bot has been in: not those that only the command line has used."""
    return servers.joined(db)
