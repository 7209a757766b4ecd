"""Channels: where learning is on, and keeping each one's text with the people who can read it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from bot.model import Audience
from bot.store import channels, records, scans, sources
from bot.store.channels import Channel
from bot.store.connection import Db
from bot.store.ledger import Ledger
from bot.store.records import Selection


@dataclass(frozen=True)
class Sighting:
    """A channel or private thread as Discord shows it now."""

    id: int
    parent: int
    audience: Audience


def observe(ledger: Ledger, server: int, sightings: Iterable[Sighting]) -> None:
    """Take note of who can read these channels."""
    known = channels.of_server(ledger.db, server)
    for sighting in sightings:
        save(ledger, _as_seen(server, sighting, known), known.get(sighting.id))
        # Discord says nothing about the threads of a channel that changes, nor about archived ones.
        restricted = sighting.audience is Audience.AGE_RESTRICTED
        audience = Audience.AGE_RESTRICTED if restricted else Audience.PRIVATE_THREAD
        for thread in known.values():
            if thread.parent == sighting.id:
                save(
                    ledger,
                    _as_seen(server, Sighting(thread.id, thread.parent, audience), known),
                    thread,
                )


def unlisted(db: Db, server: int, listed: Collection[int]) -> list[Channel]:
    """The places that the bot has learned in and that Discord's list now leaves out."""
    return [
        channel
        for channel in channels.of_server(db, server).values()
        if channel.ever_learning and channel.id not in listed
    ]


def lose_sight(ledger: Ledger, server: int, listed: Collection[int]) -> None:
    """Take back the text of public channels that have left Discord's list, as hidden ones may."""
    for channel in unlisted(ledger.db, server, listed):
        if channel.audience is Audience.EVERYONE:
            save(ledger, replace(channel, audience=Audience.UNKNOWN), channel)


def turn_on(ledger: Ledger, server: int, seen: Sighting, share: bool | None, now: int) -> Channel:
    """Start learning in a channel. If it is learning already, no `share` means no change."""
    known = channels.among(ledger.db, server, [seen.id])
    channel = _as_seen(server, seen, known)
    if not channel.learning_since:
        channel = replace(channel, learning_since=now, heard_until=now, share=False)
    if share is not None:
        channel = with_share(channel, share)
    save(ledger, channel, known.get(seen.id))
    return channel


def with_share(channel: Channel, share: bool) -> Channel:
    """Sharing is kept only where it is a choice, so that it cannot come into force later."""
    no_choice = channel.audience in (Audience.EVERYONE, Audience.AGE_RESTRICTED)
    return replace(channel, share=share and not no_choice)


def turn_off(ledger: Ledger, server: int, channel_id: int) -> bool:
    """Stop learning in a channel; False if it was not learning."""
    channel = channels.among(ledger.db, server, [channel_id]).get(channel_id)
    if channel is None or not channel.learning_since:
        return False
    channels.save(ledger.db, replace(channel, learning_since=0))
    for scan in scans.of_server(ledger.db, server):
        if scan.channel == channel_id:
            scans.drop(ledger.db, scan)
    return True


def set_chance(ledger: Ledger, server: int, seen: Sighting, percent: float) -> None:
    known = channels.among(ledger.db, server, [seen.id])
    save(ledger, replace(_as_seen(server, seen, known), chance=percent), known.get(seen.id))


def learning(db: Db, server: int) -> list[Channel]:
    return [
        channel for channel in channels.of_server(db, server).values() if channel.learning_since
    ]


def _as_seen(server: int, seen: Sighting, known: dict[int, Channel]) -> Channel:
    channel = known.get(seen.id, Channel(server, seen.id))
    return with_share(replace(channel, parent=seen.parent, audience=seen.audience), channel.share)


def save(ledger: Ledger, channel: Channel, before: Channel | None) -> None:
    """Store a channel's settings. If its room has changed, `move` has work to do."""
    if before and before.room != channel.room:
        channel = replace(channel, moving=True)
    if channel != before:
        channels.save(ledger.db, channel)


def move(ledger: Ledger, channel: Channel, limit: int) -> None:
    """Take up to `limit` of a channel's messages to the chain of its present room."""
    db = ledger.db
    misplaced = Selection(channel.server, channel=channel.id, outside_room=channel.room)
    moved = 0
    for source, found in records.batches(db, misplaced, limit):
        ledger.move(found, sources.ensure_chain(db, source, channel.room))
        moved += len(found)
    if moved < limit:
        channels.save(db, replace(channel, moving=False))
