"""Unlearning. Large jobs are first written down as a rule, so that they finish after a kill."""

from collections.abc import Collection

from bot.engine.moments import moment_id
from bot.errors import BabbleError
from bot.model import EARLIEST, LATEST
from bot.store import channels, consent, records, scans, sources
from bot.store.connection import Db
from bot.store.consent import Rule
from bot.store.ledger import Ledger
from bot.store.records import Selection


def rule_for(author: int, channel: int, since: str | None, until: str | None, now: int) -> Rule:
    """A rule for messages up to now. Those of unknown age belong to no period."""
    if not (since or until):
        return Rule(author, channel, last=now)
    first = moment_id(since, now) if since else 0
    last = min(moment_id(until, now), now) if until else now
    if first > last:
        raise BabbleError("That period ends before it starts.")
    return Rule(author, channel, first, last)


def count(db: Db, server: int, rule: Rule) -> int:
    """How many messages a rule would unlearn."""
    return records.count(db, _stored(server, rule))


def forget(ledger: Ledger, server: int, rule: Rule) -> int:
    """Begin to unlearn what the rule covers, for good. Returns how many messages that is."""
    consent.add_rule(ledger.db, server, rule)
    return count(ledger.db, server, rule)


def sweep(ledger: Ledger, server: int, rule: Rule, limit: int) -> None:
    if ledger.remove(_stored(server, rule), limit) < limit:
        consent.add_rule(ledger.db, server, rule, sweeping=False)


def _stored(server: int, rule: Rule) -> Selection:
    # "All so far" takes every stored message, even if its id or this clock says it is from later.
    last = LATEST if rule.first == EARLIEST else rule.last
    return Selection(server, author=rule.author, channel=rule.channel, first=rule.first, last=last)


def forget_messages(ledger: Ledger, server: int, ids: Collection[int]) -> int:
    """Unlearn these messages, and keep them from being learned later."""
    consent.mark_forgotten(ledger.db, server, ids)
    return ledger.remove(Selection(server, ids=ids))


def messages_deleted(ledger: Ledger, server: int, ids: Collection[int], learning: bool) -> None:
    """As `forget_messages`, but leaves no trace of messages that were never Babble's business."""
    if learning or records.count(ledger.db, Selection(server, ids=ids)):
        forget_messages(ledger, server, ids)


def place_deleted(ledger: Ledger, server: int, place: int, parent: int = 0) -> None:
    """Unlearn a deleted channel, with its threads, or a deleted thread."""
    settings = channels.among(ledger.db, server, [place, parent]).values()
    if any(each.ever_learning for each in settings) or sources.imports(ledger.db, server):
        consent.add_rule(ledger.db, server, Rule(channel=place))
    channels.drop(ledger.db, server, place)
    for scan in scans.of_server(ledger.db, server):
        if place in (scan.channel, scan.thread):
            scans.drop(ledger.db, scan)


def forget_everything(ledger: Ledger, server: int, now: int) -> int:
    """Start afresh. Settings, the blocklist and opt-outs stay."""
    db = ledger.db
    forgotten = count(db, server, Rule())
    for source in sources.named(db, server).values():
        sources.drop(db, source)
    consent.start_afresh(db, server)
    scans.skip_to(db, server, now)
    return forgotten
