"""A server's corpora and imported files: naming, listing and removing them."""

import re
from dataclasses import dataclass

from bot.engine.learning import forget
from bot.engine.usecase import erases, reads
from bot.errors import BabbleError
from bot.model import LYRICS, SERVER, Style
from bot.store.learned import imports, shelf, sources
from bot.store.scope import Store

MOST_CORPORA = 100
_NAME = re.compile(r"\w[\w -]{0,31}")


@dataclass(frozen=True)
class Corpus:
    name: str
    style: Style
    messages: int


@dataclass(frozen=True)
class Imported:
    number: int
    source: str
    file: str
    messages: int


def corpus_name(name: str) -> str:
    name = name.strip().casefold()
    if name in (SERVER, LYRICS):
        raise BabbleError(f"“{name}” is a built-in source, and cannot be the name of a corpus.")
    if not _NAME.fullmatch(name):
        raise BabbleError("A corpus name is 1 to 32 letters, digits, spaces, - and _.")
    return name


def messages_in(store: Store, source: int) -> int:
    return sum(volume.messages for volume in shelf.heard(store, source))


def style_of(store: Store, source: int) -> Style:
    """The style of most of a source's messages."""
    for style, messages in imports.messages_by_style(store, source).items():
        if style is not Style.CHAT and 2 * messages > messages_in(store, source):
            return style
    return Style.CHAT


@reads
def corpora(store: Store) -> list[Corpus]:
    """The server's corpora that have anything in them."""
    return [
        Corpus(name, style_of(store, source), messages)
        for name, source in sources.named(store).items()
        if name != SERVER and (messages := messages_in(store, source))
    ]


@reads
def imported(store: Store) -> list[Imported]:
    names = {source: name for name, source in sources.named(store).items()}
    return [
        Imported(each.id, names[each.source], each.file, each.messages)
        for each in imports.finished(store)
    ]


@erases
def undo_import(store: Store, number: int) -> int:
    if number not in (earlier.id for earlier in imports.finished(store)):
        raise BabbleError(f"This server has no import {number}.")
    imports.drop(store, number)
    return forget.unlearn(
        store, lambda headers: headers.having(lambda origin: origin.import_id == number)
    )


def existing(store: Store, name: str) -> int:
    if not (source := sources.find(store, corpus_name(name))):
        raise BabbleError("This server has no corpus of that name.")
    return source


@erases
def remove_corpus(store: Store, name: str) -> int:
    source = existing(store, name)
    removed = messages_in(store, source)
    sources.drop(store, source)
    return removed
