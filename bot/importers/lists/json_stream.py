"""Walks a JSON document of any size, holding one record of it at a time.

ijson would do, but its memory grows with the square of the nesting: 20 KB of "[" take 1 GB.
"""

import json
import re
from collections.abc import Iterator
from itertools import count

from bot.errors import BadFile
from bot.importers.inputs import BLOCK, MAX_LINE, Input

TOO_DEEP = "a number is too long, or the nesting too deep."

Route = tuple[str | None, ...]  # the keys that lead to a value; None for each member

# A Twitter archive is JavaScript, but all that it does is give the JSON a name.
ASSIGNMENT = re.compile(r"\s*(var )?[\w.]{1,100} ?=\s*(?=\[\s*(\{\s*\"|\]))")

DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")  # files that were joined keep their byte-order marks
_MARGIN = 32  # this near the buffer's end, a token may only seem finished or broken
_SMALL = 2 * BLOCK  # characters: a value that is larger is sampled, and not held whole
_DEEPEST = 12  # large values within each other
_LARGE = object()
_LARGEST_OUTLINE = 8 * _SMALL
_EXPORT_KEYS = ("channel", "messages")


def invalid(error: json.JSONDecodeError) -> str:
    return f"not valid JSON ({re.sub(r'( starting)? at$', '', error.msg).lower()})."


class JsonStream:
    def __init__(self, given: Input) -> None:
        self._given = given
        self._chunks = given.chunks()
        self._buffer = ""
        self._at = 0
        self._line = 1  # of the buffer's start
        self._length = 0  # of the last value
        self._kept = 0  # characters, in outlines
        if assignment := ASSIGNMENT.match(given.head):
            while len(self._buffer) < assignment.end():
                self._refill()
            self._at = assignment.end()

    def bad(self, cause: str, record: int = 0) -> BadFile:
        line = self._line + self._buffer.count("\n", 0, self._at)
        return self._given.bad(cause, f"line {line}" + (f", record {record}" if record else ""))

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._at = space.end()
            if self._at < len(self._buffer) or not self._refill():
                return self._buffer[self._at : self._at + 1]

    def more(self) -> bool:
        """Whether another document follows."""
        if self.peek() == ";":
            self._at += 1
        return bool(self.peek())

    def values_at(self, route: Route) -> Iterator[object]:
        """The values in the next document to which the route leads."""
        if not route:
            yield self._value()
        elif self.peek() not in ("[", "{"):
            self._value()
        else:
            step, rest = route[0], route[1:]
            for key in self._members():
                if step is not None and step != key:
                    self._outline(keep=False)
                elif rest:
                    yield from self.values_at(rest)
                else:
                    yield self._value()

    def outlines(self, most: int) -> list[object]:
        """The first documents, with only the first members of each large list or object."""
        found: list[object] = []
        while len(found) < most and self._kept < _SMALL and self.more():
            found.append(self._outline(is_last=True))
        return found

    def _outline(self, depth: int = 0, *, keep: bool = True, is_last: bool = False) -> object:
        """The next value. If it is the last one wanted, its end need not be looked for."""
        opening, kept_before = self.peek(), self._kept
        value = self._value(may_be_large=opening in ("[", "{"))
        if value is not _LARGE:
            self._kept += self._length if keep else 0
            return value
        if depth > _DEEPEST:
            raise self.bad(TOO_DEEP)
        members: dict[str | int, object] = {}
        for key in self._members():
            name = str(key).lower() if not depth else ""
            if opening == "[":
                wanted = keep and self._kept - kept_before < _SMALL
                if is_last and not wanted:
                    break
            else:  # an export's header may follow its messages
                wanted = keep and (self._kept < _LARGEST_OUTLINE or name in _EXPORT_KEYS)
            ends_export = is_last and name == "messages" and "channel" in members
            member = self._outline(depth + 1, keep=wanted, is_last=ends_export)
            if wanted:
                members[key] = member
                self._kept += len(str(key))
            if ends_export:
                break
        if is_last:
            self._kept = max(self._kept, _SMALL)
        return list(members.values()) if opening == "[" else members

    def _value(self, *, may_be_large: bool = False) -> object:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut = error.pos + _MARGIN > len(self._buffer) or "Unterminated" in error.msg
                if cut and may_be_large and len(self._buffer) - self._at > _SMALL:
                    return _LARGE
                if not (cut and self._refill()):
                    self._at = error.pos
                    is_open = cut and not self._buffer.rstrip().endswith(("]", "}"))
                    hint = " The file may be cut short." if is_open else ""
                    raise self.bad(invalid(error) + hint) from None
            except (ValueError, RecursionError):
                raise self.bad(TOO_DEEP) from None
            else:
                self._length = end - self._at
                if end + _MARGIN <= len(self._buffer) or not self._refill():
                    self._at += self._length
                    return value

    def _members(self) -> Iterator[str | int]:
        """The keys of an object, or the places of a list. The caller takes each one's value."""
        closing = "]" if self.peek() == "[" else "}"
        self._at += 1
        for place in count():
            if self.peek() == closing:
                break
            if closing == "]":
                yield place
            else:
                key = str(self._value())
                self._expect(":")
                yield key
            if self.peek() != closing:
                self._expect(",")
        self._at += 1

    def _expect(self, mark: str) -> None:
        if not (found := self.peek()):
            raise self.bad("the JSON stops before its end. The file may be cut short.")
        if found != mark:
            raise self.bad(f"not valid JSON (expecting '{mark}').")
        self._at += 1

    def _refill(self) -> bool:
        if len(self._buffer) - self._at > MAX_LINE:
            raise self.bad(f"a record is longer than the limit of {MAX_LINE:,} characters.")
        chunk = next(self._chunks, None)
        if chunk is not None:
            self._line += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = self._buffer[self._at :] + chunk, 0
        return chunk is not None
