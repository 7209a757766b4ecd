"""A file as text: unpacked, decoded, and within the limits."""

import codecs
import gzip
import hashlib
import io
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice, pairwise
from pathlib import Path, PurePath
from typing import IO

from bot.errors import BadFile
from bot.model import Message, Style

MAX_LINE = 2_000_000  # characters in a line, or in a record
BLOCK = 1 << 16
HEAD_BLOCKS = 4
_LONGEST_MATCH = 100

# Reasons for skipping that several formats give.
NO_TEXT = "without text"
NOTICES = "notices and placeholders"
HEADINGS = "headings"


def encoding_of(sample: bytes) -> str | None:
    """The codec for these bytes, or None if they are not text."""
    import chardet

    # With every era in the running, a few curly quotes are often taken for a rare code page.
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, max_bytes=len(sample), compat_names=False)
    return found["encoding"]


@dataclass(frozen=True)
class Contents:
    """What a format makes of a file."""

    format: str
    style: Style
    messages: Iterator[Message]
    channel_export: bool = False


class Input:
    """Bytes being read. Each pass over them starts from the beginning."""

    not_text = "this is binary data, not text."

    def __init__(self, name: str, skipped: Counter[str], path: Path | None = None) -> None:
        self.name = name
        self.path = path
        self.suffix = PurePath(name.lower().removesuffix(".gz")).suffix
        self.skipped = skipped
        self._encoding: str | None = None

    def blocks(self) -> Iterator[bytes]:
        raise NotImplementedError

    def bad(self, cause: str, place: str = "") -> BadFile:
        return BadFile(f"{self.name}, {place}: {cause}" if place else f"{self.name}: {cause}")

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for block in self._saved_blocks():
            digest.update(block)
        return digest.hexdigest()

    @cached_property
    def first_id(self) -> int:
        """Where messages without ids are numbered from: above stand-in ids, far below zero."""
        return -(1 << 62) + (int(self.digest[:16], 16) >> 3)

    def numbered(self, texts: Iterable[str]) -> Iterator[Message]:
        """An empty text keeps its number, so that leaving one out moves no other's id."""
        return (Message(id_, text) for id_, text in zip(count(self.first_id), texts) if text)

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format."""
        return "".join(islice(self.chunks(), HEAD_BLOCKS))

    def sampled(self, lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
        """The first of a document's lines, to guess from, and then all of them."""
        head, size = [], 0
        for line in lines:
            head.append(line)
            size += len(line) + 1
            if size > HEAD_BLOCKS * BLOCK:
                break
        if not head:
            raise self.bad("there is no text in it.")
        return head, chain(head, lines)

    def chunks(self) -> Iterator[str]:
        """The text in pieces, with every line ending as a line feed."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        decoder = None
        line = 1
        try:
            for block, following in pairwise(chain(self.blocks(), [b""])):
                # ASCII says nothing about the encoding, so the question waits for other bytes.
                if decoder is None and (not block.isascii() or b"\0" in block):
                    self._encoding = self._encoding or encoding_of(block + following)
                    if self._encoding is None:
                        raise self.bad(self.not_text, f"line {line}")
                    decoder = codecs.getincrementaldecoder(self._encoding)()
                text = decoder.decode(block, not following) if decoder else block.decode()
                if "\0" in text:
                    line += text.count("\n", 0, text.index("\0"))
                    raise self.bad(self.not_text, f"line {line}")
                text = newlines.decode(text, not following)
                line += text.count("\n")
                yield text
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            cause = f"this is not {self._encoding} like the text before it. Save the file as UTF-8."
            raise self.bad(cause, f"line {line}") from None

    def holds(self, pattern: re.Pattern[str]) -> bool:
        """Whether this short pattern is anywhere in the text."""
        pairs = pairwise(chain([""], self.chunks()))
        return any(pattern.search(before[-_LONGEST_MATCH:] + chunk) for before, chunk in pairs)

    def batches(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines without the last line feed, each with its first line's number."""
        line, rest = 1, ""
        for chunk in self.chunks():
            if len(rest) + len(chunk.partition("\n")[0]) > MAX_LINE:
                raise self.bad(f"longer than the limit of {MAX_LINE:,} characters.", f"line {line}")
            whole, newline, tail = chunk.rpartition("\n")
            if newline:
                yield line, rest + whole
                line += chunk.count("\n")
                rest = ""
            rest += tail
        if rest:
            yield line, rest

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(batch.split("\n") for _, batch in self.batches())

    def _saved_blocks(self) -> Iterator[bytes]:
        """The bytes that the digest is of."""
        return self.blocks()


class WholeFile(Input):
    """The file that was given, which may be gzipped."""

    def __init__(
        self, name: str, path: Path | None, opener: Callable[[], IO[bytes]], most_bytes: float
    ) -> None:
        super().__init__(name, Counter(), path)
        self.open = opener
        self.most_bytes = most_bytes
        self.progress = 0.0
        with opener() as file:
            self.magic = file.read(8)
            self.size = file.seek(0, io.SEEK_END)

    def blocks(self) -> Iterator[bytes]:
        unpacked = 0
        try:
            with self.open() as file:
                stream = gzip.GzipFile(fileobj=file) if self.magic[:2] == b"\x1f\x8b" else file
                while block := stream.read(BLOCK):
                    unpacked += len(block)
                    if unpacked > self.most_bytes:
                        raise self.too_large(self.most_bytes)
                    self.progress = file.tell() / self.size
                    yield block
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise self.bad("the gzip data is cut short or damaged.") from None
        except OSError as error:
            raise unreadable(self.name, error) from None

    def too_large(self, limit: float) -> BadFile:
        return self.bad(f"unpacked, this is larger than the limit of {limit:,.0f} bytes.")

    def _saved_blocks(self) -> Iterator[bytes]:
        with self.open() as file:
            while block := file.read(BLOCK):
                yield block


def unreadable(name: str, error: OSError) -> BadFile:
    return BadFile(f"{name}: cannot be read ({error.strerror}).")
