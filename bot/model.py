"""The values that every layer shares."""

from dataclasses import dataclass
from enum import StrEnum
from hashlib import blake2b
from typing import NamedTuple

import msgspec

LOCAL_SERVER = 0  # the command line's own, which needs no Discord
SERVER, LYRICS = "server", "lyrics"  # the two sources that are always there
EARLIEST, LATEST = -(1 << 63), (1 << 63) - 1  # the range of ids
_DISCORD_EPOCH = 1_420_070_400
TIME_SHIFT = 22  # a Discord id is its millisecond, followed by this many bits
ID_SECOND = 1000 << TIME_SHIFT  # a second, as a difference of ids
TIMED = 0x3FF000  # the bits that mark a timed id


class Style(StrEnum):
    """What kind of text a source holds, which decides how its lines are set."""

    CHAT = "chat"
    LINES = "lines"
    PROSE = "prose"


class Wildness(StrEnum):
    TAME = "tame"
    NORMAL = "normal"
    WILD = "wild"


class Length(StrEnum):
    SHORT = "short"
    USUAL = "usual"
    LONG = "long"


@dataclass(frozen=True)
class Place:
    """Where in a server something is asked or said. As in a message, `channel` is a thread's
    parent."""

    channel: int = 0
    thread: int = 0


TERMINAL = Place()  # it hears what is open to everyone


class Message(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """One thing to learn, from Discord or from a file. Zero means unknown or none.

    A Struct and not a dataclass, because an import makes millions of them. A tail stores
    these fields in this order, so a new one goes last.
    """

    id: int  # Discord's, or a negative number that stands in for one
    text: str
    author: int = 0
    channel: int = 0  # for a message in a thread, the thread's parent
    thread: int = 0
    private_thread: bool = False
    shared: bool = False  # Babble's own export says that the whole server could hear it
    edited: int = 0  # milliseconds since 1970
    reply_to: int = 0  # the id of the message that it answers
    past: bool = False  # from before learning began in its channel

    @property
    def home(self) -> int:
        """The channel or private thread whose settings apply."""
        return self.thread if self.private_thread else self.channel


class Origin(NamedTuple):
    """Where a stored message came from, which decides who may hear it."""

    channel: int = 0  # as in a message
    thread: int = 0
    private_thread: bool = False
    import_id: int = 0
    past: bool = False  # not heard as it was said: it is older, or came in a file

    @property
    def home(self) -> int:
        return self.thread if self.private_thread else self.channel

    @property
    def within(self) -> tuple[int, int]:
        """A message in a thread is within its channel too."""
        return self.channel, self.thread


class Token(NamedTuple):
    """A word, an emoji or a mark."""

    text: str  # as it was spelled, with its glue
    key: str  # the same for every spelling
    is_word: bool


EDGE = Token("", "", False)  # the start or the end of a line
Line = tuple[Token, ...]


def stand_in_id(name: str) -> int:
    """A stable negative id for something that has no Discord id."""
    digest = blake2b(name.encode(errors="replace"), digest_size=8).digest()
    return -(1 << 62) - (int.from_bytes(digest) >> 2)


def author_id(author: int | str | None) -> int:
    """The id of an author as a file or the command line gives it: a number or a name."""
    if author is None or author == "":
        return 0
    name = str(author)
    digits = name.removeprefix("-")
    if digits.isdecimal() and len(digits) < 20 and 0 < abs(int(name)) < 1 << 63:
        return int(name)
    return stand_in_id(name)


def id_at(seconds: float) -> int:
    """The Discord id of a moment, given in seconds since 1970."""
    return round((seconds - _DISCORD_EPOCH) * 1000) << TIME_SHIFT


def timed_id(seconds: float, name: str) -> int:
    """A stable id for a Discord message of which an export gives the time, but not the id.

    It sorts among Discord's ids. Where those number the worker and the process that made them,
    it has the highest numbers possible.
    """
    return id_at(seconds) | TIMED | stand_in_id(name) & 0xFFF
