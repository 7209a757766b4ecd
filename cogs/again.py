"""Fitting a whole request into a button's id, so that the button works after a restart."""

import re
from zlib import crc32

from bot.engine.speaking.speak import Request
from bot.errors import BabbleError
from bot.model import Length, Wildness

PATTERN = re.compile(
    r"A(?P<lines>[1-8])(?P<wildness>[tnw])(?P<manner>[0-5])"
    r"(?P<source>[0-9a-f]{6})(?P<mix>[0-9a-f]{6})(?P<user>[0-9a-f]*):(?P<seed>.*)"
)
_LONGEST = 100
_LENGTHS = (Length.USUAL, Length.SHORT, Length.LONG)


def pack(request: Request) -> str:
    manner = request.anywhere + 2 * _LENGTHS.index(request.length)
    head = f"A{request.lines}{request.wildness[0]}{manner}"
    head += f"{_tag(request.source)}{_tag(request.mix)}{request.user:x}:"
    whole = head + request.seed
    # A seed of some 70 characters or more loses its last words.
    return whole if len(whole) <= _LONGEST else whole[: _LONGEST + 1].rsplit(" ", 1)[0][:_LONGEST]


def unpack(found: re.Match[str], sources: list[str]) -> Request:
    names = {_tag(name): name for name in ("", *sources)}
    if found["source"] not in names or found["mix"] not in names:
        raise BabbleError("That corpus has been removed.")
    length, anywhere = divmod(int(found["manner"]), 2)
    return Request(
        found["seed"],
        names[found["source"]],
        names[found["mix"]],
        int(found["user"], 16),
        int(found["lines"]),
        next(wildness for wildness in Wildness if wildness[0] == found["wildness"]),
        bool(anywhere),
        _LENGTHS[length],
    )


def _tag(name: str) -> str:
    return f"{crc32(name.encode()) >> 8:06x}"
