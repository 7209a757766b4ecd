"""Walks a JSON document of any size, holding one record of it at a time.

ijson would do, but its memory grows with the square of the nesting: 20 KB of "[" take 1 GB.
"""

import json
import re
from collections.abc import Iterator

from bot.errors import BadFile
from bot.importers.source import MAX_LINE, Source

TOO_DEEP = "a number is too long, or the nesting too deep."

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")
_MARGIN = 32  # this near the buffer's end, a token may only seem finished or broken


def invalid(error: json.JSONDecodeError) -> str:
    return f"not valid JSON ({re.sub(r'( starting)? at$', '', error.msg).lower()})."


class JsonStream:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._chunks = source.chunks()
        self._buffer = ""
        self._at = 0
        self._line = 1  # of the buffer's start

    def bad(self, cause: str, record: int = 0) -> BadFile:
        line = self._line + self._buffer.count("\n", 0, self._at)
        return self._source.bad(cause, f"line {line}" + (f", record {record}" if record else ""))

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._at = space.end()
            if self._at < len(self._buffer) or not self._refill():
                return self._buffer[self._at : self._at + 1]

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut = error.pos + _MARGIN > len(self._buffer) or "Unterminated" in error.msg
                if not (cut and self._refill()):
                    self._at = error.pos
                    hint = " The file may be cut short." if cut else ""
                    raise self.bad(invalid(error) + hint) from None
            except (ValueError, RecursionError):
                raise self.bad(TOO_DEEP) from None
            else:
                length = end - self._at
                if end + _MARGIN <= len(self._buffer) or not self._refill():
                    self._at += length
                    return value

    def items(self) -> Iterator[object]:
        return (self.value() for _ in self._members("[", "]"))

    def keys(self) -> Iterator[str]:
        """An object's keys. The caller takes or skips each one's value."""
        for _ in self._members("{", "}"):
            key = str(self.value())
            self._expect(":")
            yield key

    def skip(self) -> None:
        for _ in self.items() if self.peek() == "[" else [self.value()]:
            pass

    def end(self) -> None:
        if self.peek():
            raise self.bad("not valid JSON (more follows the end of the document).")

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        while self.peek() != closing:
            yield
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
