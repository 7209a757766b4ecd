"""Channels: where learning is on, and taking note of who can read each."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from bot.engine.usecase import erases, reads, writes
from bot.readers import Readers
from bot.store import channels, consent, imports, scans
from bot.store.channels import Channel, Kind, Seal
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
    for sighting in sightings:
        before = known.get(sighting.id)
        if (channel := _as_seen(sighting, before)) != before:
            _save(store, channel)
            # Discord says nothing about the threads of a channel that changes.
            for thread in known.values() if before and channel.seal != before.seal else ():
                if thread.kind is Kind.PRIVATE_THREAD and thread.parent == channel.id:
                    _save(store, replace(thread, seal=channel.seal))


@writes
def lose_sight(store: Store, listed: Collection[int]) -> None:
    """Nothing is known of who reads a channel that has left Discord's list, as a hidden one may."""
    for channel in channels.every(store).values():
        if channel.readers and channel.id not in listed:
            _save(store, replace(channel, readers=None))


@writes
def turn_on(store: Store, seen: Sighting, share: bool | None, now: int) -> tuple[Channel, bool]:
    """Start learning in a channel. If it is learning already, no `share` means no change.

    Returns its settings, and whether they are news to its members.
    """
    channel = before = _as_seen(seen, channels.get(store, seen.id))
    if not channel.learning_since:
        if channel.ever_learning:
            consent.add_pause(store, channel.id, channel.heard_until, now)
        channel = replace(channel, learning_since=now, heard_until=now, share=False)
    if share is not None:
        channel = replace(channel, share=share)
    channel = _save(store, channel)
    return channel, channel != before


@erases
def turn_off(store: Store, channel_id: int, now: int) -> bool:
    """Stop learning in a channel; False if it was not learning."""
    channel = channels.get(store, channel_id)
    if channel is None or not channel.learning_since:
        return False
    _save(store, replace(channel, learning_since=0, heard_until=max(now, channel.heard_until)))
    for scan in scans.every(store):
        if scan.channel == channel_id:
            scans.drop(store, scan)
    return True


@writes
def set_chance(store: Store, seen: Sighting, percent: float) -> None:
    _save(store, replace(_as_seen(seen, channels.get(store, seen.id)), chance=percent))


@reads
def learning(store: Store) -> list[Channel]:
    return [channel for channel in channels.active(store).values() if channel.learning_since]


@reads
def in_force(store: Store) -> list[Channel]:
    """The channels that are learning, or whose words an admin has shared."""
    return [each for each in channels.every(store).values() if each.learning_since or each.share]


def _as_seen(seen: Sighting, known: Channel | None) -> Channel:
    known = known or Channel(seen.id)
    seal = known.seal if seen.seal is None else seen.seal
    return replace(known, kind=seen.kind, parent=seen.parent, readers=seen.readers, seal=seal)


def _save(store: Store, channel: Channel) -> Channel:
    """Sharing is kept only where it is a choice, so that it cannot come into force later."""
    if not channel.can_be_shared:
        channel = replace(channel, share=False)
        imports.unshare(store, channel.id)
    channels.save(store, channel)
    return channel
