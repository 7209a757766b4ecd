"""EPUB: a ZIP of pages, read in the order of its spine."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree import ElementTree

from bot.importers import web_page
from bot.importers.markup import paragraphs
from bot.importers.source import Contents, Source, encoding_of

MAX_UNPACKED = 64_000_000  # bytes of text; pictures are never unpacked

_CONTAINER = "META-INF/container.xml"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)
_UNSUPPORTED = (RuntimeError, NotImplementedError)  # a password, or a rare compression


def read(source: Source) -> Contents:
    try:
        with zipfile.ZipFile(source.file) as archive:
            _check_is_epub(source, archive.namelist())
            book = _Book(source, archive)
            texts = [
                text for name in book.pages() for text in paragraphs(source, book.text(name), name)
            ]
    except (*_DAMAGE, *_UNSUPPORTED):
        raise source.bad("this ZIP or EPUB is cut short, damaged or has a password.") from None
    return web_page.as_prose(source, "EPUB", texts)


def _check_is_epub(source: Source, names: list[str]) -> None:
    if _CONTAINER in names:
        return
    if any(name.endswith(("/channel.json", "/user.json")) for name in names):
        raise source.bad(
            "this is a whole Discord data package, with direct messages and account data. "
            "Unpack it, and import the messages.json of each channel that you want."
        )
    raise source.bad("this is a ZIP or an office document. Unpack it, or save it as text or CSV.")


class _Book:
    def __init__(self, source: Source, archive: zipfile.ZipFile) -> None:
        self._source = source
        self._archive = archive
        self._allowance = MAX_UNPACKED

    def pages(self) -> Iterator[str]:
        root = self._xml(_CONTAINER).find(".//{*}rootfile")
        if root is None:
            raise self._source.bad("it names no package file.", _CONTAINER)
        path = root.get("full-path", "")
        package = self._xml(path)
        items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        for reference in package.iterfind(".//{*}itemref"):
            item = items.get(reference.get("idref"))
            if item is None:
                raise self._source.bad("the spine names a page that the manifest lacks.", path)
            if reference.get("linear") == "no" or "nav" in item.get("properties", "").split():
                self._source.skipped["pages outside the story"] += 1
            elif "image" not in item.get("media-type", ""):
                page = unquote(item.get("href", ""))
                yield posixpath.normpath(posixpath.join(posixpath.dirname(path), page))

    def text(self, name: str) -> str:
        data = self._unpack(name)
        encoding = "ascii" if data.isascii() and b"\0" not in data else encoding_of(data)
        if encoding is None:
            raise self._source.bad("this page is not text. The book may have DRM.", name)
        return data.decode(encoding)

    def _xml(self, name: str) -> ElementTree.Element:
        try:
            return ElementTree.fromstring(self._unpack(name))
        except (ElementTree.ParseError, LookupError):
            raise self._source.bad("not valid XML.", name) from None

    def _unpack(self, name: str) -> bytes:
        try:
            member = self._archive.getinfo(name)
        except KeyError:
            raise self._source.bad("this part of the book is missing.", name[:200]) from None
        self._allowance -= member.file_size
        if self._allowance < 0:
            raise self._source.bad(f"unpacks to more than the limit of {MAX_UNPACKED:,} bytes.")
        # Other methods are not allowed in an EPUB, and unpack without regard to the stated size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self._source.bad("packed in a way that EPUB does not allow.", name)
        with self._archive.open(member) as stream:
            return stream.read(member.file_size)
