"""Unlearning. It takes effect in one short transaction, however much it covers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import numpy as np

from bot.engine.learning import admission
from bot.engine.learning.moments import moment_id
from bot.engine.usecase import erases, reads
from bot.errors import BabbleError
from bot.model import EARLIEST, ID_SECOND, LATEST
from bot.store import scans
from bot.store.chosen import channels, consent, defaults, schedules, speaking_places
from bot.store.chosen.consent import Rule
from bot.store.learned import imports, ledger, shelf, sources
from bot.store.scope import Store
from bot.volumes.records import Headers
from bot.volumes.vocabulary import Mask, Numbers


@dataclass
class Selection:
    """Some stored messages, held by their ids alone."""

    ids: set[int] = field(default_factory=set)
    twins: set[Rule] = field(default_factory=set)  # cover Discord's own ids for the timed ones

    def add(self, headers: Headers, chosen: Numbers) -> None:
        self.ids.update(headers.id[chosen].tolist())
        for message in map(headers.message, chosen[headers.timed[chosen]].tolist()):
            first = message.id - message.id % ID_SECOND
            place = message.thread or message.channel
            self.twins.add(Rule(message.author, place, first, first + ID_SECOND - 1))


def rule_for(author: int, channel: int, since: str | None, until: str | None, now: int) -> Rule:
    """A rule for messages up to now. Those of unknown age belong to no period."""
    if not (since or until):
        return Rule(author, channel, last=now)
    first = moment_id(since, now) if since else 0
    last = min(moment_id(until, now), now) if until else now
    if first > last:
        raise BabbleError("That period ends before it starts.")
    return Rule(author, channel, first, last)


@reads
def count(store: Store, rule: Rule) -> int:
    """How many messages a rule would unlearn."""
    rule = rule.of_stored()
    return sum(
        int(np.count_nonzero(rule.covers(stored.headers) & stored.present))
        for stored in shelf.holding(store, None, rule.first, rule.last)
    )


@erases
def forget(store: Store, rule: Rule, *, lasting: bool = False) -> int:
    """Unlearn what the rule covers, for good. A member's own wish is `lasting`."""
    consent.add_rule(store, rule, lasting=lasting)
    rule = rule.of_stored()
    return unlearn(store, rule.covers, rule.first, rule.last)


@erases
def forget_messages(store: Store, ids: Collection[int], *, lasting: bool = False) -> int:
    """Unlearn these messages, and keep them from being learned later."""
    consent.mark_forgotten(store, ids, lasting=lasting)
    return _unlearn_messages(store, ids)


@erases
def forget_selection(store: Store, selection: Selection, *, lasting: bool = False) -> int:
    """Unlearn just these messages, for good."""
    if not selection.ids:
        return 0
    ids = np.sort(np.fromiter(selection.ids, np.int64))
    consent.mark_forgotten(store, ids.tolist(), lasting=lasting)
    for rule in selection.twins:
        consent.add_rule(store, rule, lasting=lasting)
    return unlearn(store, lambda headers: np.isin(headers.id, ids), int(ids[0]), int(ids[-1]))


@erases
def messages_deleted(store: Store, ids: Collection[int], learning: bool) -> None:
    """As `forget_messages`, but leaves no trace of messages that were never Babble's business."""
    if _unlearn_messages(store, ids) or learning:
        consent.mark_forgotten(store, ids, lasting=True)


@erases
def place_deleted(store: Store, place: int, parent: int = 0) -> None:
    """Unlearn a deleted channel, with its threads, or a deleted thread."""
    if _may_have_learned_in(store, place, parent):
        forget(store, Rule(channel=place), lasting=True)
    channels.drop(store, place)
    defaults.drop_within(store, place)
    schedules.drop_within(store, place)
    speaking_places.mark_deleted(store, place)
    for scan in scans.every(store):
        if place in (scan.channel, scan.thread):
            scans.drop(store, scan)


def _may_have_learned_in(store: Store, place: int, parent: int) -> bool:
    """Or in its private threads, which go with a channel without an event of their own."""
    homes = [channels.get(store, parent), *channels.with_private_threads(store, place)]
    return any(home and home.ever_learning for home in homes) or imports.exist(store)


@erases
def forget_everything(store: Store, now: int) -> int:
    """Start afresh. Settings, the blocklist, pauses and what members chose themselves stay."""
    forgotten = count(store, Rule())
    for source in sources.named(store).values():
        sources.drop(store, source)
    consent.start_afresh(store)
    scans.skip_to(store, now)
    return forgotten


def unlearn(
    store: Store, unwanted: Callable[[Headers], Mask], first: int = EARLIEST, last: int = LATEST
) -> int:
    """Drop messages from every source, and from the files that are being read. Returns how many."""
    holding = ledger.to_unlearn_from(store, first, last)
    return sum(ledger.drop(store, stored, unwanted(stored.headers)) for stored in holding)


def _unlearn_messages(store: Store, ids: Collection[int]) -> int:
    if not ids:
        return 0
    wanted = np.array(list(ids), np.int64)
    span = admission.span(min(ids), max(ids))
    return unlearn(store, lambda headers: headers.among(wanted), *span)
