"""Channels: where learning is on, and taking note of who can read each."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from bot.engine.usecase import erases, reads, writes
from bot.readers import Readers
from bot.store import scans
from bot.store.chosen import channels, consent
from bot.store.chosen.channels import Channel, Choice, Kind, Seal
from bot.store.learned import imports
from bot.store.scope import Store


@dataclass(frozen=True)
class Sighting:
    """A channel, a category or a private thread as Discord shows it now."""

    id: int
    readers: Readers | None = None  # if Discord tells
    seal: Seal | None = Seal.NONE  # None keeps what was known
    kind: Kind = Kind.CHANNEL
    parent: int = 0


@writes
def observe(store: Store, sightings: Iterable[Sighting]) -> None:
    known = channels.every(store)
    seen = {each.id: _as_seen(each, known.get(each.id)) for each in sightings}
    for channel in seen.values():
        if channel == (before := known.get(channel.id)):
            continue
        save(store, _following(channel, seen.get(channel.parent) or known.get(channel.parent)))
        # Discord says nothing about the threads of a channel that changes.
        for thread in known.values() if before and channel.seal != before.seal else ():
            if thread.kind is Kind.PRIVATE_THREAD and thread.parent == channel.id:
                save(store, replace(thread, seal=channel.seal))


def _following(channel: Channel, category: Channel | None) -> Channel:
    """A channel that is new, has moved or has other readers may start or stop following."""
    if channel.choice in (Choice.ON, Choice.OFF):
        return channel
    if may_follow(channel, category):
        return replace(channel, choice=Choice.FOLLOWS)  # it learns once its notice is posted
    # It may have moved while the bot was away, so its pause starts at the last message heard.
    return switched(channel, Choice.NONE, channel.heard_until)


def may_follow(channel: Channel, category: Channel | None) -> bool:
    """Whoever chose the category did not choose what is more private than it, such as a ticket."""
    if channel.kind is not Kind.CHANNEL or category is None:
        return False
    return category.is_learning_category and channel.is_as_open_as(category)


@reads
def awaiting_notice(store: Store) -> list[Channel]:
    return channels.awaiting_notice(store)


@writes
def follow(store: Store, channel_id: int, notice: int) -> None:
    channel = channels.get(store, channel_id)
    if channel and channel.awaits_notice:
        save(store, switched(channel, Choice.FOLLOWS, notice))


@writes
def lose_sight(store: Store, listed: Collection[int]) -> None:
    """Nothing is known of who reads a channel that has left Discord's list, as a hidden one may."""
    for channel in channels.every(store).values():
        if channel.readers and channel.id not in listed:
            save(store, replace(channel, readers=None))


@writes
def turn_on(store: Store, seen: Sighting, share: bool | None, now: int) -> tuple[Channel, bool]:
    """Start learning in a channel. If it is learning already, no `share` means no change.

    Returns its settings, and whether they are news to its members.
    """
    before = _as_seen(seen, channels.get(store, seen.id))
    channel = switched(before, Choice.ON, now)
    channel = save(store, channel if share is None else replace(channel, share=share))
    return channel, not before.learning_since or channel.share != before.share


@erases
def turn_off(store: Store, channel_id: int, now: int) -> bool:
    """Stop learning in a channel, whatever its category does; False if it was not learning."""
    if channel := channels.get(store, channel_id):
        save(store, switched(channel, Choice.OFF, now))
    return bool(channel and channel.learning_since)


@writes
def set_chance(store: Store, seen: Sighting, percent: float) -> None:
    save(store, replace(_as_seen(seen, channels.get(store, seen.id)), chance=percent))


@reads
def learning(store: Store) -> list[Channel]:
    return [channel for channel in channels.active(store).values() if channel.learning_since]


def _as_seen(seen: Sighting, known: Channel | None) -> Channel:
    known = known or Channel(seen.id)
    seal = known.seal if seen.seal is None else seen.seal
    return replace(known, kind=seen.kind, parent=seen.parent, readers=seen.readers, seal=seal)


def switched(channel: Channel, choice: Choice, now: int) -> Channel:
    channel, learns = replace(channel, choice=choice), choice in (Choice.ON, Choice.FOLLOWS)
    if channel.kind is Kind.CATEGORY:  # it has no messages, but a restore asks when it was switched
        return replace(channel, heard_until=max(now, channel.heard_until))
    if learns == bool(channel.learning_since):
        return channel
    if learns:
        return replace(channel, learning_since=now, heard_until=now, share=False)
    return replace(channel, learning_since=0, heard_until=max(now, channel.heard_until))


def save(store: Store, channel: Channel) -> Channel:
    """Store a channel's settings, with all that follows from them."""
    before = channels.get(store, channel.id) or Channel(channel.id)
    if channel.learning_since and before.ever_learning and not before.learning_since:
        consent.add_pause(store, channel.id, before.heard_until, channel.learning_since)
    if before.learning_since and not channel.learning_since:
        for scan in scans.every(store):
            if scan.channel == channel.id:
                scans.drop(store, scan)
    # Sharing is kept only where it is a choice, so that it cannot come into force later.
    if not channel.can_be_shared:
        channel = replace(channel, share=False)
        imports.unshare(store, channel.id)
    channels.save(store, channel)
    return channel
