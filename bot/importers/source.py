"""An open file as text: unpacked, decoded, and within the limits."""

import codecs
import gzip
import hashlib
import io
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise
from pathlib import Path, PurePath

from bot.errors import BadFile
from bot.model import Message, Style

MAX_LINE = 2_000_000  # characters in a line, or in a record of a JSON array
BLOCK = 1 << 16
HEAD_BLOCKS = 4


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


class Source:
    """One file being read. Each pass over its text starts from the beginning."""

    def __init__(self, path: Path, name: str, file: io.BufferedReader) -> None:
        self.path = path
        self.name = name
        self.file = file
        self.suffix = PurePath(name.lower().removesuffix(".gz")).suffix
        self.magic = file.read(4)
        self.size = file.seek(0, io.SEEK_END)
        self.progress = 0.0
        self.skipped: Counter[str] = Counter()
        self._encoding: str | None = None

    def bad(self, cause: str, place: str = "") -> BadFile:
        return BadFile(f"{self.name}, {place}: {cause}" if place else f"{self.name}: {cause}")

    @cached_property
    def digest(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def first_id(self) -> int:
        """Where messages without ids are numbered from: above stand-in ids, far below zero."""
        return -(1 << 62) + (int(self.digest[:16], 16) >> 3)

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format."""
        return "".join(islice(self.chunks(), HEAD_BLOCKS))

    def chunks(self) -> Iterator[str]:
        """The text in pieces, with every line ending as a line feed."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        decoder = None
        line = 1
        try:
            for block, following in pairwise(chain(self._blocks(), [b""])):
                # ASCII says nothing about the encoding, so the question waits for other bytes.
                if decoder is None and (not block.isascii() or b"\0" in block):
                    self._encoding = self._encoding or encoding_of(block + following)
                    if self._encoding is None:
                        raise self._binary(line)
                    decoder = codecs.getincrementaldecoder(self._encoding)()
                text = decoder.decode(block, not following) if decoder else block.decode()
                if "\0" in text:
                    raise self._binary(line + text.count("\n", 0, text.index("\0")))
                text = newlines.decode(text, not following)
                line += text.count("\n")
                yield text
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            cause = f"this is not {self._encoding} like the text before it. Save the file as UTF-8."
            raise self.bad(cause, f"line {line}") from None
        except (EOFError, zlib.error, gzip.BadGzipFile):
            cause = "the gzip data is cut short or damaged."
            raise self.bad(cause, f"after line {line - 1}") from None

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

    def _blocks(self) -> Iterator[bytes]:
        self.file.seek(0)
        stream = gzip.GzipFile(fileobj=self.file) if self.magic[:2] == b"\x1f\x8b" else self.file
        while block := stream.read(BLOCK):
            self.progress = self.file.tell() / self.size
            yield block

    def _binary(self, line: int) -> BadFile:
        return self.bad("this is binary data, not text.", f"line {line}")
