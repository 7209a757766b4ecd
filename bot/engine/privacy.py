"""What a member can see and decide about their own words."""

from dataclasses import dataclass

from bot.engine import audiences, forget
from bot.store import consent
from bot.store.connection import Db
from bot.store.consent import Rule
from bot.store.ledger import Ledger


@dataclass(frozen=True)
class Standing:
    messages: int
    opted_out: bool
    imitable: bool
    learning: list[int]  # channels


def standing(db: Db, server: int, member: int) -> Standing:
    return Standing(
        forget.count(db, server, Rule(member)),
        consent.opted_out(db, server, member),
        imitable(db, server, member),
        [channel.id for channel in audiences.learning(db, server)],
    )


def imitable(db: Db, server: int, member: int) -> bool:
    return not (
        consent.opted_out(db, server, member) or consent.refuses_imitation(db, server, member)
    )


def opt_out(ledger: Ledger, server: int, member: int) -> int:
    return forget.forget(ledger, server, Rule(member))


def opt_in(ledger: Ledger, server: int, member: int, now: int) -> None:
    consent.opt_in(ledger.db, server, member, now)


def allow_imitation(ledger: Ledger, server: int, member: int, allowed: bool) -> None:
    consent.allow_imitation(ledger.db, server, member, allowed)
