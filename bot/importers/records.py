"""A record of a list or table, whatever its fields are called, and the message made from it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

import msgspec

from bot.importers.source import Source
from bot.model import Message, Style, author_id, stand_in_id

NO_TEXT = "without text"

_LINE_NAMES = ("lyrics", "lyric", "line", "title", "videotitle", "headline")
_NAMES = {  # in order of preference
    "text": (
        *("text", "content", "contents", "message", "messagetext", "msg", "body", "fulltext"),
        *("comment", "tweet", "quote", "sentence", "caption", "dialogue", *_LINE_NAMES),
    ),
    "author": ("authorid", "author", "userid", "user", "username", "sender", "speaker"),
    "id": ("id", "messageid"),
    "channel": ("channel", "channelid"),
    "thread": ("thread", "threadid"),
    "private_thread": ("privatethread",),
    "shared": ("shared",),
    "edited": ("edited",),
    "style": ("style",),
}
_INTEGER = re.compile(r"-?[0-9]{1,19}")
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?e\+?1[6-8]", re.IGNORECASE)
_author_id = lru_cache(maxsize=1 << 14)(author_id)


class BadRecord(ValueError):
    """What is wrong with a record. The reader that catches it knows the place."""


class Record(msgspec.Struct, gc=False):
    """A line of Babble's own JSON Lines, which every other list is brought to."""

    text: str
    author: int | str | None = None
    id: int | str | None = None
    channel: int | str | None = None
    thread: int | str | None = None
    private_thread: bool = False
    shared: bool = False
    edited: int = 0


def fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def integer(value: object) -> int:
    """A number that fits the database, given as one or as digits; otherwise 0."""
    if isinstance(value, str) and _INTEGER.fullmatch(value):
        value = int(value)
    return value if isinstance(value, int) and -(1 << 63) <= value < 1 << 63 else 0


class Fields:
    """Which of a file's keys or columns holds what."""

    def __init__(self, names: Iterable[str]) -> None:
        self.spelled = {fold(name): name for name in reversed(list(names))}
        self.keys = {
            field: next((self.spelled[name] for name in known if name in self.spelled), field)
            for field, known in _NAMES.items()
        }
        self.has_text = fold(self.keys["text"]) in self.spelled
        self.are_native = all(field == key for field, key in self.keys.items())

    def has(self, *names: str) -> bool:
        return all(name in self.spelled for name in names)

    def style(self, first: Mapping[str, Any]) -> Style:
        stated = str(first.get(self.keys["style"])).lower()
        if stated in list(Style):
            return Style(stated)
        return Style.LINES if fold(self.keys["text"]) in _LINE_NAMES else Style.CHAT

    def record(self, item: object) -> Record:
        if isinstance(item, str):
            return Record(as_text(item))
        if not isinstance(item, dict):
            raise BadRecord("expected a text, or an object with a text.")
        keys = self.keys
        if keys["text"] not in item:
            raise BadRecord(f"“{fold(keys['text'])}” is missing.")
        return Record(
            as_text(item[keys["text"]]),
            _name(item.get(keys["author"])),
            _name(item.get(keys["id"])),
            _name(item.get(keys["channel"])),
            _name(item.get(keys["thread"])),
            _flag(item.get(keys["private_thread"])),
            _flag(item.get(keys["shared"])),
            integer(item.get(keys["edited"])),
        )


def messages(source: Source, records: Iterable[Record]) -> Iterator[Message]:
    for id_, record in enumerate(records, source.first_id):
        text = record.text
        if not text or text.isspace():
            source.skipped[NO_TEXT] += 1
            continue
        author = _author_id(record.author)
        if record.id is not None and record.id != "":
            id_ = integer(record.id)
            if 0 <= id_ < 1 << 40:
                id_ = stand_in_id(f"{record.id}\0{author}\0{text}")
        yield Message(
            id_,
            text,
            author,
            integer(record.channel) if record.channel else 0,
            integer(record.thread) if record.thread else 0,
            record.private_thread,
            record.shared,
            record.edited and integer(record.edited),
        )


def as_text(value: object) -> str:
    if isinstance(value, dict | list):
        raise BadRecord("the text is a list or an object, not a string.")
    # JSON can spell half an emoji, which no database can store.
    return "" if value is None else str(value).encode(errors="ignore").decode()


def _name(value: object) -> str | None:
    if isinstance(value, dict):
        value = value.get("id") or value.get("name")
    if value is None:
        return None
    name = str(value).strip()
    if _ROUNDED_ID.fullmatch(name):
        raise BadRecord("an id has been rounded, as spreadsheets do. Import the original file.")
    return name.removesuffix(".0") if name[:1].isdigit() else name


def _flag(value: object) -> bool:
    return value is not None and str(value).lower() in ("true", "1")
