"""Which source speaks when none is named, and choosing that for a channel or a server."""

from dataclasses import dataclass

from bot.engine.speaking import hearing, lyrics
from bot.engine.usecase import reads, writes
from bot.errors import BabbleError
from bot.model import SERVER, Place
from bot.store.chosen import defaults
from bot.store.learned import sources
from bot.store.scope import Store

WHOLE_SERVER = Place()


@dataclass(frozen=True)
class Default:
    place: Place
    source: str
    problem: str  # a sentence, or nothing


def names_for(store: Store, place: Place, name: str) -> list[str]:
    """The source that is named, or else those that may stand in. Only corpora come as several."""
    if name := hearing.normal_name(name):
        return [name]
    chosen = defaults.every(store)
    wanted = [chosen.get(each) for each in (place, Place(place.channel), WHOLE_SERVER)]
    for name in filter(None, [*wanted, SERVER]):
        if hearing.has_text(store, place, name):
            return [name]
    return hearing.corpus_names(store, place) or [SERVER]


@writes
def choose(store: Store, place: Place, name: str) -> None:
    name = hearing.normal_name(name)
    if not _exists(store, name):
        raise BabbleError(
            "There is no such source. Choose one from the list that comes up as you type."
        )
    defaults.save(store, place, name)


@writes
def clear(store: Store, place: Place) -> None:
    if place not in defaults.every(store):
        raise BabbleError("No default was chosen there.")
    defaults.drop(store, place)


@reads
def listed(store: Store) -> list[Default]:
    return [_described(store, place, name) for place, name in defaults.every(store).items()]


def _exists(store: Store, name: str) -> bool:
    return name in (SERVER, *lyrics.NAMES) or bool(sources.find(store, name))


def _described(store: Store, place: Place, name: str) -> Default:
    if hearing.has_text(store, place, name):
        problem = ""
    elif not _exists(store, name):
        problem = "That corpus has been removed."
    elif place == WHOLE_SERVER:
        problem = "It has nothing that the whole server may hear."
    else:
        problem = "It has nothing that may be heard there."
    return Default(place, name, problem)
