"""Tells the formats apart: by what a file holds, and by its name where that leaves a doubt."""

import re

from bot.importers import chat_exporter, json_document, json_lines, lrc, plain_text, table
from bot.importers.source import Contents, Source
from bot.model import Style

_HTML = re.compile(
    r"(<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(!doctype html|html|head|body|meta|div|h1|p)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
# "[Chorus]" and "[00:12.50]" open with a bracket too.
_JSON = re.compile(r'(\[\s*)?\{\s*"|\[\s*"([^"\\\n]|\\.)*+"\s*[,\]]|(\[\s*\]|\{\s*\})\s*\Z')
_DOCUMENT_START = re.compile(r'"(messages|guild)"\s*:\s*[\[{]|[{\[,]\s*$', re.IGNORECASE)
_UNSUPPORTED = {
    "PDF": re.compile(r"%PDF-"),
    "RTF": re.compile(r"\{\\rtf"),
    "XML": re.compile(r"<\?xml"),
    "subtitles": re.compile(r"WEBVTT|\d+\s+\d\d:\d\d:\d\d,\d+ -->"),
}


def contents_of(source: Source, layout: Style | None) -> Contents:
    # The readers of ZIP and HTML are imported when met, so that others start sooner.
    if source.magic == b"PK\x03\x04":
        from bot.importers import epub

        return epub.read(source)
    head = source.head.lstrip()
    if not head and not any(map(str.strip, source.lines())):
        raise source.bad("the file is empty.")
    if _JSON.match(head) or source.suffix in (".json", ".jsonl", ".ndjson"):
        return json_document.read(source) if _is_document(head) else json_lines.read(source)
    is_html = _HTML.match(head) or source.suffix in (".html", ".htm", ".xhtml")
    if chat_exporter.wrote_html(head) if is_html else chat_exporter.wrote_text(head):
        raise source.bad(
            "DiscordChatExporter's HTML and TXT do not say who wrote what. "
            "Export the channel again as JSON."
        )
    if is_html:
        from bot.importers import web_page

        return web_page.read(source)
    for kind, start in _UNSUPPORTED.items():
        if start.match(head):
            raise source.bad(f"Babble cannot read {kind}. Save it as plain text.")
    if source.suffix == ".epub":
        raise source.bad("this is not an EPUB, despite its name.")
    next(source.batches())  # an endless first line is refused as that, not as a strange table
    if found := table.named_table(source, exports_only=layout is not None):
        return table.read(source, found)
    if source.suffix in table.SUFFIXES and layout is None:
        return table.read(source, table.unnamed_table(source))
    return lrc.read(source) if lrc.recognises(source) else plain_text.read(source, layout)


def _is_document(head: str) -> bool:
    """Whether this is one JSON value, and not one a line."""
    return head.startswith("[") or bool(_DOCUMENT_START.search(head.partition("\n")[0]))
