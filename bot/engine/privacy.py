"""What a member can see and decide about their own words."""

from dataclasses import dataclass

from bot.engine import audiences
from bot.engine.learning import forget
from bot.engine.usecase import erases, reads, writes
from bot.store.chosen import consent
from bot.store.chosen.consent import Rule
from bot.store.scope import Store


@dataclass(frozen=True)
class Standing:
    messages: int
    opted_out: bool
    imitable: bool
    learning: list[int]  # channels


@reads
def standing(store: Store, member: int) -> Standing:
    return Standing(
        forget.count(store, Rule(member)),
        consent.opted_out(store, member),
        imitable(store, member),
        [channel.id for channel in audiences.learning(store)],
    )


@reads
def imitable(store: Store, member: int) -> bool:
    return not (consent.opted_out(store, member) or consent.refuses_imitation(store, member))


@erases
def opt_out(store: Store, member: int) -> int:
    return forget.forget(store, Rule(member), lasting=True)


@erases
def forget_own(store: Store, member: int, now: int) -> int:
    return forget.forget(store, Rule(member, last=now), lasting=True)


@writes
def opt_in(store: Store, member: int, now: int) -> None:
    consent.opt_in(store, member, now)


@erases
def allow_imitation(store: Store, member: int, allowed: bool) -> None:
    consent.allow_imitation(store, member, allowed)
