"""What may be heard at a place. Everything that shows learned text gets its volumes from here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from bot.engine.learning import corpora
from bot.engine.speaking import lyrics
from bot.engine.usecase import reads
from bot.errors import BabbleError
from bot.model import LOCAL_SERVER, LYRICS, SERVER, Origin, Place, Style
from bot.readers import covers
from bot.store.chosen import channels, consent
from bot.store.chosen.channels import Channel
from bot.store.learned import imports, shelf, sources
from bot.store.scope import Store
from bot.text.blocking.blocklist import Blocklist
from bot.volumes.volume import Volume

_BYTES_A_BLOCKED_PHRASE = 1_000
_NAMES_LISTED = 40  # that fit in one of Discord's messages


@dataclass(frozen=True)
class Source:
    name: str
    style: Style
    volumes: Sequence[Volume]


def audible(store: Store, place: Place) -> Callable[[Origin], bool]:
    """Whether text of some origin may be spoken at a place."""

    @cache
    def settings(channel: int) -> Channel | None:
        return channels.get(store, channel)

    @cache
    def import_shares() -> dict[tuple[int, int], bool]:
        return imports.shares(store)

    def is_shared(origin: Origin, home: Channel | None) -> bool:
        chosen = import_shares().get((origin.import_id, origin.home)) if origin.import_id else None
        return bool(chosen or home.share) if home else chosen is not None

    @cache
    def is_heard(origin: Origin) -> bool:
        if not origin.home or store.server == LOCAL_SERVER:
            return True
        home = settings(origin.home)
        channel = settings(origin.channel) or home  # a private thread is sealed with its channel
        is_sealed = bool(channel and channel.seal)
        if not is_sealed and is_shared(origin, home):
            return True
        readers = channel and channel.readers
        if origin.home in (place.channel, place.thread):
            return not (origin.past and readers) or covers(readers.history, readers.view)
        if origin.private_thread or not channel:
            return False
        # Whoever can view a thread can view its channel.
        here = settings(place.channel) or Channel(place.channel)
        return channel.is_open_to(here.viewers)

    return is_heard


def normal_name(name: str) -> str:
    return name.strip().casefold()


def source(store: Store, place: Place, name: str, author: int = 0) -> Source:
    """A source as far as it is heard here; with an author, only their messages."""
    name = normal_name(name)
    if name in lyrics.NAMES:
        return Source(name, Style.LINES, [] if author else [lyrics.volume(name)])
    source_id = sources.find(store, name)
    volumes = shelf.heard(store, source_id, audible(store, place), author)
    if not (volumes or author or name == SERVER):
        known = names(store, place)
        listed = ", ".join(known[:_NAMES_LISTED]) + (", …" if known[_NAMES_LISTED:] else "")
        raise BabbleError(f"There is no such source here. Choose from: {listed}")
    return Source(name, corpora.style_of(store, source_id), volumes)


def has_text(store: Store, place: Place, name: str) -> bool:
    """Whether a source has anything that may be spoken here."""
    if name in lyrics.NAMES:
        return True
    return shelf.any_heard(store, sources.find(store, name), audible(store, place))


def speaking(
    store: Store, place: Place, wanted: list[str], *, or_lyrics: bool = True
) -> list[Source]:
    """The named sources, once each. Lyrics stand in for a server that has taught nothing yet."""
    found = [source(store, place, name) for name in wanted if name.strip()]
    if or_lyrics:
        found = [each if each.volumes else source(store, place, LYRICS) for each in found]
    return list({each.name: each for each in found}.values())


def together(found: Sequence[Source]) -> list[Volume]:
    return [volume for each in found for volume in each.volumes]


def corpus_names(store: Store, place: Place) -> list[str]:
    is_heard = audible(store, place)
    return [
        name
        for name, source_id in sources.named(store).items()
        if name != SERVER and shelf.heard(store, source_id, is_heard)
    ]


@reads
def names(store: Store, place: Place) -> list[str]:
    return [SERVER, LYRICS, *corpus_names(store, place), *lyrics.GENRES]


def blocklist(store: Store) -> Blocklist:
    if not (phrases := consent.blocked(store)):
        return Blocklist(())
    return store.recall(
        "blocklist", phrases, lambda: (Blocklist(phrases), _BYTES_A_BLOCKED_PHRASE * len(phrases))
    )
