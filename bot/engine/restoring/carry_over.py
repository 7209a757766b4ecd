"""Carrying what was chosen after a backup into that backup, one server at a time."""

from collections.abc import Iterable
from dataclasses import replace

from bot.engine.learning import forget, learn
from bot.engine.restoring.later import Later
from bot.engine.usecase import erases
from bot.model import EARLIEST, LATEST
from bot.store import roster, scans, servers
from bot.store.chosen import channels, choices, consent
from bot.store.chosen.channels import Channel
from bot.store.chosen.consent import Rule
from bot.store.learned import imports
from bot.store.scans import Scan
from bot.store.scope import Store
from bot.volumes.records import Headers
from bot.volumes.vocabulary import Mask

# Forgetting everything takes rows out of these, and a restore is there to undo that.
_ONLY_ADDED_TO = ("forgotten_messages", "forget_rules", "pauses")


@erases
def apply(store: Store, later: Later) -> tuple[int, bool]:
    """Returns how many messages have been forgotten since, and whether choices may be lost."""
    if later.edits:  # first, since a channel that is off by now would not take the new wording
        learn.follow_edits(store, later.edits)
    old_rules, old_channels = consent.rules(store), channels.every(store)
    muted_until = servers.muted_until(store)
    for table, rows in later.rows.items():
        if later.is_whole and table not in _ONLY_ADDED_TO:
            choices.clear(store, table)
        choices.add(store, table, rows)

    if later.is_whole:
        _end_opt_outs(store, old_rules - later.rules, later.rules)
        _plan_reading(store, old_channels, later.scans)
        choices.set_shares(store, later.shares)
    else:
        _keep_later_switches(store, old_channels.values())
        if muted_until > servers.muted_until(store):
            servers.mute(store, muted_until)
    for channel in channels.every(store).values():
        if not channel.can_be_shared:
            imports.unshare(store, channel.id)
    if is_lost := not later.is_whole and roster.lineage(store) is not None:
        roster.mark_choices_lost(store)

    # These came after all that the backup holds, whatever the ids of its messages say.
    new_rules = [rule.of_stored() for rule in later.rules - old_rules]

    def is_forgotten(headers: Headers) -> Mask:
        found = consent.forgotten(store, headers)
        for rule in new_rules:
            found |= rule.covers(headers)
        return found

    return forget.unlearn(store, is_forgotten), is_lost


def _end_opt_outs(store: Store, gone: set[Rule], present: set[Rule]) -> None:
    """Opting in gives an opt-out an end."""
    ends = {
        rule.author: rule.last
        for rule in sorted(present, key=lambda rule: rule.last)
        if (rule.channel, rule.first) == (0, EARLIEST) and rule.last != LATEST
    }
    for member, end in ends.items():
        if Rule(member) in gone:
            consent.opt_in(store, member, end)


def _plan_reading(store: Store, old: dict[int, Channel], later_scans: list[Scan]) -> None:
    """Catch up from the backup, but not from before a break in learning, such as an absence."""
    unbroken = set()
    for channel in channels.active(store).values():
        before = old.get(channel.id, Channel(channel.id))
        if channel.learning_since:
            start = max(before.heard_until, channel.learning_since)
            channels.save(store, replace(channel, heard_until=start))
            if channel.learning_since == before.learning_since:
                unbroken.add(channel.id)
    not_cancelled = {scan.channel for scan in later_scans if scan.backfill}
    for scan in scans.every(store):
        if scan.channel not in unbroken or (scan.backfill and scan.channel not in not_cancelled):
            scans.drop(store, scan)


def _keep_later_switches(store: Store, old: Iterable[Channel]) -> None:
    """Where it is not known which database is the later, each channel tells by its last switch."""
    for before in old:
        now = channels.get(store, before.id) or before
        if _switched_at(before) > _switched_at(now):
            seen = replace(before, readers=now.readers, seal=now.seal)
            channels.save(store, replace(seen, share=before.share and seen.can_be_shared))
        elif _switched_at(before) == _switched_at(now):
            channels.save(store, replace(now, share=now.share and before.share))


def _switched_at(channel: Channel) -> int:
    return channel.learning_since or channel.heard_until
