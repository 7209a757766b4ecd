"""HTML, of which a work from Archive of Our Own gives only its story."""

import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.importers import book, gutenberg
from bot.importers.plain_text import numbered
from bot.importers.source import Contents, Source
from bot.model import Style

MAX_SIZE = 32_000_000
MAX_DEPTH = 1000

_UNSEEN = "script, style, template, noscript, svg, math, rt, button, select, textarea, sup a"
_LEFT_OUT = {
    "menus and contents lists": "nav, footer, .toc, #toc, [role=navigation]",
    book.NOTES: "figure, aside, .caption, .figcenter, .footnote, .pagenum",
    book.HEADINGS: "h1, h2, h3, h4, h5, h6",
}
# Making the EPUB adds digits to the archive's class names.
_ARCHIVE = "[class*=userstuff], #preface .tags, #afterword a[href*=archiveofourown]"
_ARCHIVE_NOTES = (
    "#preface, #afterword, .preface, .meta, [id^=endnotes], blockquote[class*=userstuff]"
)
_ARCHIVE_STORY = "div[class*=userstuff]:not(#chapters)"
_BLOCKS = "p, div, li, dd, dt, td, th, tr, blockquote, section, article, header, pre, hr, center"

_BREAK = "\u2029"
_LINE_BREAK = "\u2028"
_PARAGRAPH_END = re.compile(f"{_BREAK}|{_LINE_BREAK}[ \t\n\xa0]*{_LINE_BREAK}")
_TAG = re.compile(r"<(/?)([a-z][\w:-]*+)([^<>]*+)>", re.IGNORECASE)
_NEEDS_NO_END = frozenset(
    "area base br col dd dt embed hr img input li link meta option p source td th tr wbr".split()  # noqa: SIM905
)


def read(source: Source) -> Contents:
    chunks, size = [], 0
    for chunk in source.chunks():
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_SIZE:
            raise source.bad(f"HTML is limited to {MAX_SIZE:,} characters. Split the file.")
    return as_prose(source, "HTML", paragraphs(source, "".join(chunks)))


def as_prose(source: Source, format_: str, texts: list[str]) -> Contents:
    lines = [line for text in texts for line in (text, "")]
    if header := gutenberg.header_length("\n".join(lines)):
        lines = list(gutenberg.body(lines, header, source.skipped))
    kept = filter(str.strip, book.without_asides(lines, source.skipped))
    return numbered(source, format_, Style.PROSE, book.prose(kept, source.skipped))


def paragraphs(source: Source, html: str, place: str = "") -> list[str]:
    body = LexborHTMLParser(_parsable(source, html, place)).body
    if body is None:
        return []
    _remove(body, _UNSEEN)
    is_archive = body.css_first(_ARCHIVE) is not None
    left_out = {"blocks of tags and author's notes": _ARCHIVE_NOTES} if is_archive else {}
    for reason, selector in (left_out | _LEFT_OUT).items():
        if removed := _remove(body, selector):
            source.skipped[reason] += removed
    for node in _outermost(body.css("pre")):
        node.replace_with(re.sub(r"\A|\n *\n|\Z", _BREAK, node.text()))
    for node in body.css("br"):
        node.insert_before(_LINE_BREAK)
    for node in body.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    parts = _outermost(body.css(_ARCHIVE_STORY)) or body.css("main")[:1] or [body]
    texts = (text for part in parts for text in _PARAGRAPH_END.split(part.text()))
    return [" ".join(text.split()) for text in texts if text.strip()]


def _parsable(source: Source, html: str, place: str) -> str:
    """Spell out XHTML's `<title/>`, which swallows a page, and refuse nesting that would hang."""
    unclosed: Counter[str] = Counter()
    depth = 0

    def tag(found: re.Match[str]) -> str:
        nonlocal depth
        name = found[2].lower()
        if name in _NEEDS_NO_END:
            return found[0]
        if found[3].endswith("/"):
            return f"{found[0]}</{name}>"
        step = -min(1, unclosed[name]) if found[1] else 1
        unclosed[name] += step
        depth += step
        if depth > MAX_DEPTH:
            raise source.bad(f"more than {MAX_DEPTH:,} tags are open at once.", place)
        return found[0]

    return _TAG.sub(tag, html)


def _remove(root: LexborNode, selector: str) -> int:
    nodes = _outermost([node for node in root.css(f":is({selector})") if node.tag != "body"])
    for node in nodes:
        node.decompose()
    return len(nodes)


def _outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    chosen = {node.mem_id for node in nodes}
    return [node for node in nodes if chosen.isdisjoint(_ancestors(node))]


def _ancestors(node: LexborNode) -> Iterator[int]:
    while parent := node.parent:
        node = parent
        yield node.mem_id
