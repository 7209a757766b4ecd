"""The record that every list is brought to, and the message made from it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import msgspec

from bot.importers.inputs import NO_TEXT, Input
from bot.model import Message, author_id, stand_in_id

_LEAST_DISCORD_ID = 1 << 40
_LONGEST_INTEGER = 19  # digits
_ANSWERED_WITHIN = 50_000  # records

author_of = lru_cache(maxsize=1 << 14)(author_id)


class BadRecord(ValueError):
    """What is wrong with a record. The reader that catches it knows the place."""


class Record(msgspec.Struct, gc=False):
    """A line of Babble's own JSON Lines."""

    text: str
    author: int | str | None = None
    id: int | str | None = None
    channel: int | str | None = None
    thread: int | str | None = None
    private_thread: bool = False
    shared: bool = False
    edited: int = 0
    reply_to: int | str | None = None


class Labels:
    """The ids that were given to the latest records, by what the file calls them."""

    def __init__(self) -> None:
        self._newer: dict[str, int] = {}
        self._older: dict[str, int] = {}

    def add(self, label: str, id_: int) -> None:
        if len(self._newer) >= _ANSWERED_WITHIN:
            self._newer, self._older = {}, self._newer
        self._newer[label] = id_

    def id_of(self, label: str) -> int:
        return self._newer.get(label) or self._older.get(label, 0)


def integer(value: object) -> int:
    """A number that fits the database, given as one or as digits; otherwise 0."""
    if isinstance(value, str):
        digits = value.removeprefix("-")
        is_number = digits.isascii() and digits.isdigit() and len(digits) <= _LONGEST_INTEGER
        value = int(value) if is_number else 0
    return value if isinstance(value, int) and -(1 << 63) <= value < 1 << 63 else 0


def kept_id(given: object) -> int:
    """The id, if it is Discord's or one that Babble has made; otherwise 0."""
    if isinstance(given, int) and 0 <= given < _LEAST_DISCORD_ID:
        return 0
    id_ = integer(given)
    return 0 if 0 <= id_ < _LEAST_DISCORD_ID else id_


def hashed_id(given: object, author: int, text: str) -> int:
    """For an id such as 7, which other files use for other messages."""
    return stand_in_id(f"{given}\0{author}\0{text}")


def messages(
    records: Iterable[Record], first_id: int, given: Input, labels: Labels | None = None
) -> Iterator[Message]:
    """Without `labels`, an answer can name only an id that is kept."""
    place = lru_cache(maxsize=1 << 12)(integer)
    for id_, record in enumerate(records, first_id):
        text = record.text
        if not text or text.isspace():
            given.skipped[NO_TEXT] += 1
            continue
        if record.private_thread and not place(record.thread):  # it would pass for public text
            raise given.bad("a message is from a private thread, but gives no id as its thread.")
        author, own_id, answered = author_of(record.author), record.id, record.reply_to
        if own_id is not None and own_id != "" and not (id_ := kept_id(own_id)):
            id_ = hashed_id(own_id, author, text)
            if labels:
                labels.add(str(own_id), id_)
        reply_to = 0 if answered is None else kept_id(answered)
        if labels and answered is not None and not reply_to:
            reply_to = labels.id_of(str(answered))
        yield Message(
            id_,
            text,
            author,
            place(record.channel) if record.channel else 0,
            place(record.thread) if record.thread else 0,
            record.private_thread,
            record.shared,
            record.edited and integer(record.edited),
            reply_to,
        )
