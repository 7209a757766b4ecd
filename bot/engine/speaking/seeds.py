"""A typed seed: which source knows it, and how much of it may be said."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from bot.engine.speaking import defaults, hearing, words
from bot.engine.speaking.hearing import Source
from bot.errors import BabbleError, UnknownWord
from bot.generate.gate import Gate
from bot.generate.lines import substance
from bot.model import LYRICS, SERVER, Line, Place
from bot.store.scope import Store
from bot.volumes import search
from bot.volumes.volume import Volume

_SOURCES_NAMED = 5


class Seed(NamedTuple):
    line: Line = ()
    is_shortened: bool = False


def source_for(store: Store, place: Place, name: str, typed: str, rng: Random) -> str:
    """Of several corpora that may stand in, one that knows the seed: each is a voice of its own."""
    names = defaults.names_for(store, place, name)
    if len(names) == 1:
        return names[0]
    if typed.strip():  # an unknown word gets the nearest of them all
        _look_up(store, place, hearing.together(hearing.speaking(store, place, names)), typed)
    return rng.choice(_knowing(store, place, names, typed) or names)


def understood(
    store: Store, place: Place, sources: Sequence[Source], gate: Gate, typed: str, user: int = 0
) -> Seed:
    """With a `user`, the sources hold only that member's messages."""
    if not typed.strip():
        return Seed()
    volumes = hearing.together(sources)
    if user:
        whole = words.look_up(volumes, gate.blocklist, typed, "from that member")
    else:
        whole = _look_up(store, place, volumes, typed)
    if not substance(whole):
        raise BabbleError("Give me a word or an emoji.")
    part = _usable_part(volumes, gate, whole)
    return Seed(part, substance(part) < substance(whole))


def _look_up(store: Store, place: Place, volumes: Sequence[Volume], typed: str) -> Line:
    try:
        return words.look_up(volumes, hearing.blocklist(store), typed)
    except UnknownWord as error:
        every = [SERVER, *hearing.corpus_names(store, place), LYRICS]
        if not (others := _knowing(store, place, every, typed)):
            raise
        choices = " or ".join(f"source:{name}" for name in others[:_SOURCES_NAMED])
        raise UnknownWord(error.word, error.nearest, f"here, but I do in {choices}") from None


def _knowing(store: Store, place: Place, names: Iterable[str], typed: str) -> list[str]:
    blocklist = hearing.blocklist(store)
    return [
        name
        for name in names
        if words.knows(hearing.source(store, place, name).volumes, blocklist, typed)
    ]


def _usable_part(volumes: Sequence[Volume], gate: Gate, seed: Line) -> Line:
    """The longest stretch whose neighbours were learned together, short of a whole message.

    Saying known words in an order that nobody used would let a member speak through the bot.
    """
    stretches = [seed[:1]]
    for before, token in pairwise(seed):
        if any(len(search.positions(volume, (before.key, token.key))) for volume in volumes):
            stretches[-1] += (token,)
        else:
            stretches.append((token,))
    part = max(stretches, key=substance)
    while gate.quotes(part):
        part = part[:-1]
    return part
