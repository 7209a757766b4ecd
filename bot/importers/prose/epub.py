"""EPUB: a ZIP of pages, read in the order of its spine."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from urllib.parse import unquote

from bot.importers.archive import MAX_MEMBERS, Archive, Member
from bot.importers.inputs import Contents
from bot.importers.prose import web_page
from bot.importers.prose.markup import paragraphs

CONTAINER = "META-INF/container.xml"


def read(archive: Archive) -> Contents:
    pages = archive.members(list(_spine(archive)))
    return web_page.as_prose(archive.file, "EPUB", chain.from_iterable(map(paragraphs, pages)))


def _spine(archive: Archive) -> Iterator[str]:
    container = archive.member(CONTAINER)
    roots = _elements(container)["rootfile"]
    if not roots:
        raise container.bad("it names no package file.")
    path = roots[0].get("full-path", "")
    package = archive.member(path)
    elements = _elements(package)
    items = {item.get("id"): item for item in elements["item"]}
    for reference in elements["itemref"]:
        item = items.get(reference.get("idref"))
        if item is None:
            raise package.bad("the spine names a page that the manifest lacks.")
        if reference.get("linear") == "no" or "nav" in item.get("properties", "").split():
            archive.file.skipped["pages outside the story"] += 1
        elif "image" not in item.get("media-type", ""):
            page = unquote(item.get("href", ""))
            yield posixpath.normpath(posixpath.join(posixpath.dirname(path), page))


def _elements(member: Member) -> dict[str, list[dict[str, str]]]:
    """The attributes of each element that has any, by its name."""
    elements = defaultdict(list)
    starts = (event for event in member.xml() if event[1])
    for count, (name, attributes, _) in enumerate(starts):
        if count > MAX_MEMBERS:
            raise member.bad(f"it lists more than {MAX_MEMBERS:,} parts.")
        elements[name.rpartition(":")[2]].append(attributes)
    return elements
