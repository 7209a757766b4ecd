"""Adding, listing and removing schedules, and claiming those that are due."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count
from random import Random

from bot.engine.scheduling import times
from bot.engine.speaking import defaults, hearing, words, writing
from bot.engine.speaking.writing import Form, Order
from bot.engine.usecase import erases, reads, writes
from bot.errors import Advice, BabbleError, UnknownWord
from bot.model import SERVER, Place
from bot.store.chosen import schedules
from bot.store.chosen.schedules import Schedule, When
from bot.store.scope import Store

MOST_A_DAY = 4  # Discord forbids automated messages that only keep a server active
MOST_LATE = 3600  # seconds. That covers a restart, but no outage


class Failure(StrEnum):
    """Why a piece was not posted. An error's own text may hold learned words, so is not kept."""

    NONE = ""
    PERMISSION = "permission"
    DISCORD = "discord"
    UNWRITTEN = "unwritten"


_FAILURES: dict[str, str] = {
    Failure.PERMISSION: "Last time I was not allowed to post there.",
    Failure.DISCORD: "Last time Discord did not take the message.",
    Failure.UNWRITTEN: "Last time I could not write one from that source.",
}


@dataclass(frozen=True)
class Listed:
    schedule: Schedule  # without its seed, if that may no longer be said
    problem: str  # a sentence, or nothing


def order_of(schedule: Schedule) -> Order:
    return Order(Form(schedule.form), schedule.source, schedule.seed)


@reads
def plan(
    store: Store, place: Place, order: Order, time: str, zone: str, weekday: int | None, now: int
) -> Schedule:
    """A schedule to add. One piece is written for nothing, so that a mistake shows now."""
    when = When(times.zone_named(zone), times.minute_of(time), weekday)
    try:
        trial = writing.write(store, place, order, Random(now))
    except UnknownWord as error:  # its hints are that channel's words, and this may be another
        raise UnknownWord(error.word, [], "in that channel") from None
    if trial.seed_shortened:
        raise BabbleError("I have not seen the seed's words in that order. Give fewer.")
    source, due = hearing.normal_name(order.source), times.next_after(when, now)
    return Schedule(0, place, order.form, source, order.seed.strip(), when, due)


@writes
def add(store: Store, planned: Schedule) -> Schedule:
    others = schedules.every(store)
    if _most_on_a_day([*others, planned]) > MOST_A_DAY:
        raise Advice(
            f"I post at most {MOST_A_DAY} scheduled pieces a day in a server. "
            "Make it weekly, or remove another with `/schedule remove`."
        )
    taken = {each.number for each in others}
    added = replace(planned, number=next(number for number in count(1) if number not in taken))
    schedules.add(store, added)
    return added


def _most_on_a_day(every: Sequence[Schedule]) -> int:
    days = range(len(times.WEEKDAYS))
    return max(sum(each.when.weekday in (None, day) for each in every) for day in days)


@erases
def remove(store: Store, number: int) -> None:
    if number not in (each.number for each in schedules.every(store)):
        raise Advice(f"This server has no schedule {number}. `/schedule list` has the numbers.")
    schedules.drop(store, number)


@reads
def listed(store: Store) -> list[Listed]:
    return [_checked(store, each) for each in schedules.every(store)]


def _checked(store: Store, schedule: Schedule) -> Listed:
    place, name, unseeded = schedule.place, schedule.source, replace(schedule, seed="")
    if name not in ("", SERVER) and not hearing.has_text(store, place, name):
        return Listed(unseeded, "Its corpus has been removed, or may not be heard there.")
    if schedule.seed:
        sources = hearing.speaking(store, place, defaults.names_for(store, place, name))
        if not words.knows(hearing.together(sources), hearing.blocklist(store), schedule.seed):
            return Listed(unseeded, "Its seed has been forgotten or blocked there.")
    return Listed(schedule, _FAILURES.get(schedule.failure, ""))


@reads
def first_due(store: Store) -> int:
    return schedules.first_due(store)


@writes
def claim(store: Store, now: int) -> list[Schedule]:
    """Those to post now. Each is moved on first, so nobody else gets it, even after a kill."""
    due = [each for each in schedules.every(store) if each.due <= now]
    for each in due:
        schedules.move_on(store, each.number, times.next_after(each.when, now))
    return [each for each in due if times.next_after(each.when, now - MOST_LATE) <= now]


@writes
def note_outcome(store: Store, number: int, failure: Failure) -> None:
    schedules.note_failure(store, number, failure)
