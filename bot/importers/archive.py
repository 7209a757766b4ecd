"""A ZIP, which is what an EPUB and a Word document are, and the XML in it."""

import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from xml.parsers import expat

from bot.importers.inputs import BLOCK, MAX_LINE, Input, WholeFile

MAX_UNPACKED = 256_000_000  # bytes; pictures are never unpacked
MAX_MEMBERS = 50_000  # the list of them is held in memory

_MEMBER_MARK = b"PK\x01\x02"
# RuntimeError is for a password.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_DAMAGED = "this ZIP, EPUB or Word document is cut short, damaged or has a password."
_MOST_NAMES = 5000  # of XML elements, either different ones or open at once

# An element's start, with its attributes; its end, as "/" and its name; or text, without a name.
Event = tuple[str, dict[str, str], str]


class Archive:
    def __init__(self, file: WholeFile) -> None:
        self.file = file
        with file.open() as stream:
            blocks = iter(partial(stream.read, BLOCK), b"")
            if sum(block.count(_MEMBER_MARK) for block in blocks) > MAX_MEMBERS:
                raise file.bad(f"this ZIP holds more than {MAX_MEMBERS:,} files. Unpack it.")
        try:
            self._zip = zipfile.ZipFile(file.open())
        except _DAMAGE:
            raise file.bad(_DAMAGED) from None
        self.names = self._zip.namelist()
        self._taken = 0  # bytes, of the members handed out so far

    def members(self, names: Iterable[str]) -> list["Member"]:
        """These members, in the order in which they will be read, if they are within the limit."""
        members = []
        limit = min(self.file.most_bytes, MAX_UNPACKED)
        for name in names:
            try:
                info = self._zip.getinfo(name)
            except KeyError:
                raise self.file.bad("this part is missing.", name[:200]) from None
            # Other methods unpack without regard to the stated size.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise self.file.bad("this part is packed in an unusual way.", name[:200])
            blocks = partial(self._blocks, info, self._taken)
            members.append(Member(self.file, name[-200:], blocks))
            self._taken += info.file_size
            if self._taken > limit:
                raise self.file.too_large(limit)
        return members

    def member(self, name: str) -> "Member":
        return self.members([name])[0]

    def _blocks(self, info: zipfile.ZipInfo, done: int) -> Iterator[bytes]:
        try:
            with self._zip.open(info) as stream:
                while block := stream.read(BLOCK):
                    done += len(block)
                    self.file.progress = done / self._taken
                    yield block
        except _DAMAGE:
            raise self.file.bad(_DAMAGED) from None


class Member(Input):
    not_text = "this part is not text. If it is of a book, the book may have DRM."

    def __init__(self, file: WholeFile, name: str, blocks: Callable[[], Iterator[bytes]]) -> None:
        super().__init__(f"{file.name}, {name}", file.skipped)
        self._blocks = blocks

    def blocks(self) -> Iterator[bytes]:
        return self._blocks()

    def xml(self) -> Iterator[Event]:
        """The member as XML, without building a tree."""
        events: list[Event] = []
        depth = 0

        def start(name: str, attributes: dict[str, str]) -> None:
            nonlocal depth
            depth += 1
            events.append((name, attributes, ""))

        def end(name: str) -> None:
            nonlocal depth
            depth -= 1
            events.append((f"/{name}", {}, ""))

        def entity(*_: object) -> None:
            raise expat.ExpatError  # an entity could unpack to any size

        names: dict[str, str] = {}
        parser = expat.ParserCreate(intern=names)
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = lambda text: events.append(("", {}, text))
        parser.EntityDeclHandler = entity
        unfinished = 0  # bytes since the last event
        try:
            for block in self.blocks():
                parser.Parse(block)
                unfinished = 0 if events else unfinished + len(block)
                if unfinished > MAX_LINE or max(depth, len(names)) > _MOST_NAMES:
                    raise self.bad("a tag is too long, or the XML too intricate.")
                yield from events
                events.clear()
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError):
            raise self.bad("not valid XML.") from None
        yield from events
