"""What may be heard at a place. Everything that shows learned text gets its chains from here."""

from dataclasses import dataclass, replace

from bot.engine import lyrics
from bot.errors import BabbleError
from bot.generate.voice import Voice
from bot.model import LOCAL_SERVER, LYRICS, SERVER, SHARED_ROOM, Place, Style
from bot.store import channels, consent, sources
from bot.store.connection import Db
from bot.store.counts import AuthorCounts, Counts
from bot.text.blocklist import Blocklist


@dataclass(frozen=True)
class Source:
    name: str
    style: Style
    voice: Voice

    def by(self, author: int) -> "Source":
        theirs = [AuthorCounts(counts.db, counts.chain, author) for counts in self.voice.chains]
        return replace(self, voice=Voice([counts for counts in theirs if counts.lines]))


def normal_name(name: str) -> str:
    return name.strip().casefold() or SERVER


def source(db: Db, place: Place, name: str) -> Source:
    name = normal_name(name)
    if name == LYRICS:
        db = lyrics.database()
        found = sources.chains(db, sources.find(db, LOCAL_SERVER, LYRICS))
        return Source(name, Style.LINES, Voice([Counts(db, chain) for chain in found]))
    if any(channel.room != SHARED_ROOM for channel in channels.moving(db, place.server)):
        raise BabbleError(
            "A channel has become private and I am taking its words back. Try again soon."
        )
    source_id = sources.find(db, place.server, name)
    found = sources.chains(db, source_id, place.rooms)
    if not found and name != SERVER:
        raise BabbleError(
            f"There is no such source here. Choose from: {', '.join(names(db, place))}"
        )
    return Source(name, sources.style(db, source_id), Voice([Counts(db, chain) for chain in found]))


def speaking(db: Db, place: Place, wanted: list[str], *, or_lyrics: bool = True) -> list[Source]:
    """The named sources, once each. Lyrics stand in for a server that has taught nothing yet."""
    found = [source(db, place, name) for name in wanted if name]
    if or_lyrics:
        found = [each if each.voice.lines else source(db, place, LYRICS) for each in found]
    return list({each.name: each for each in found}.values())


def together(found: list[Source]) -> Voice:
    return Voice.of([each.voice for each in found])


def names(db: Db, place: Place) -> list[str]:
    corpora = [
        name
        for name, source_id in sources.named(db, place.server).items()
        if name != SERVER and sources.chains(db, source_id, place.rooms)
    ]
    return [SERVER, LYRICS, *corpora]


def blocklist(db: Db, server: int) -> Blocklist:
    return Blocklist(consent.blocked(db, server))
