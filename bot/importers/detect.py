"""Tells the formats apart: by what a file holds, and by its name where that leaves a doubt."""

import math
import re
from collections import deque

from bot.importers import plain_text
from bot.importers.folders import MEDIA
from bot.importers.inputs import Contents, Input, WholeFile
from bot.importers.lines import subtitles
from bot.importers.lists import json_file, table
from bot.model import Style

_ZIP = b"PK\x03\x04"
_REFUSED_BYTES = {
    b"%PDF-": "Babble cannot read a PDF. Save it as plain text or as a Word document.",
    b"\xd0\xcf\x11\xe0": "this Office file is old or has a password. Save it as .docx or CSV.",
}
_REFUSED_TEXT = {
    r"\{\\rtf": "Babble cannot read RTF. Save it as plain text or as a Word document.",
    r"<\?xml": "Babble cannot read XML. Save it as plain text, CSV or JSON.",
    r"={20,}\s+Guild: .*\s+Channel: ": (
        "Babble cannot read DiscordChatExporter's TXT. Export the channel again as JSON."
    ),
}
_EXPORTED_PAGE = re.compile(r'chatlog__|class="message (default clearfix|service)')
_HTML = re.compile(
    r"(<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(!doctype html|html|head|body|meta|div|h1|p)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def contents_of(file: WholeFile, layout: Style | None, field: str) -> Contents:
    if file.magic.startswith(_ZIP):
        return _of_zip(file, layout, field)
    for magic, cause in _REFUSED_BYTES.items():
        if file.magic.startswith(magic):
            raise file.bad(cause)
    if file.most_bytes < math.inf:
        deque(file.blocks(), maxlen=0)  # unpacking alone meets the limit far sooner than parsing
    if file.suffix in (".epub", ".docx"):
        raise file.bad("this is not an EPUB or a Word document, despite its name.")
    return _of_text(file, layout, field)


def _of_zip(file: WholeFile, layout: Style | None, field: str) -> Contents:
    # The readers of ZIP and HTML are imported when met, so that others start sooner.
    from bot.importers.archive import Archive
    from bot.importers.prose import epub, word

    archive = Archive(file)
    if "content.xml" in archive.names or "xl/workbook.xml" in archive.names:
        raise file.bad("Babble cannot read this office document. Save it as .docx or CSV.")
    if epub.CONTAINER in archive.names:
        return epub.read(archive)
    if document := next(filter(word.DOCUMENT.fullmatch, archive.names), None):
        return word.read(archive, document, layout)
    if any(name.endswith(("/channel.json", "/user.json")) for name in archive.names):
        raise file.bad(
            "this is a whole Discord data package, with direct messages and account data. "
            "Unpack it, and import the messages.json of each channel that you want."
        )
    # WhatsApp zips a chat with its attachments.
    files = (name for name in archive.names if not (name.endswith("/") or "__MACOSX" in name))
    kept = [name for name in files if not MEDIA.search(name)]
    if "_chat.txt" in kept or len(kept) == 1:
        return _of_text(archive.member("_chat.txt" if len(kept) > 1 else kept[0]), layout, field)
    raise file.bad("this ZIP holds no one text. Unpack it, and import the files that you want.")


def _of_text(given: Input, layout: Style | None, field: str) -> Contents:
    head = given.head.lstrip()
    if not head and not any(map(str.strip, given.chunks())):
        if given.suffix in json_file.LINES_SUFFIXES:
            return Contents("JSON Lines", Style.CHAT, iter(()))
        raise given.bad("the file is empty.")
    if json_file.recognises(given):
        return json_file.read(given, field)
    if _HTML.match(head) or given.suffix in (".html", ".htm", ".xhtml"):
        from bot.importers.prose import web_page

        if _EXPORTED_PAGE.search(head):
            raise given.bad("Babble cannot read a chat saved as HTML. Export it again as JSON.")
        return web_page.read(given)
    for start, cause in _REFUSED_TEXT.items():
        if re.match(start, head):
            raise given.bad(cause)
    next(given.batches())  # an endless first line is refused as that, not as a strange table
    if kind := subtitles.kind_of(head):
        return subtitles.read(given, kind)
    if found := table.find(given, field, exports_only=layout is not None):
        return table.read(given, found)
    return plain_text.read(given, layout)
