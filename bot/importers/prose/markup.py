"""The paragraphs of an HTML page. A work from Archive of Our Own gives only its story.

No tree is built: an HTML5 parser's time grows with the square of the nesting.
"""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from itertools import chain
from string import digits

from bot.importers.inputs import HEADINGS, Input
from bot.importers.prose import book


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# An element goes by its tag, by "." and each class, and by "#" and its id.
_UNSEEN = _names("title script style template noscript svg math rt button select textarea .pagenum")
_LEFT_OUT = {
    "menus and contents lists": _names("nav footer .toc #toc"),
    book.NOTES: _names("figure aside .caption .figcenter .footnote"),
    HEADINGS: _names("h1 h2 h3 h4 h5 h6"),
}
_ARCHIVE = re.compile(r"""class=["']?userstuff|<dl class=["']?tags|archiveofourown\.org""")
_ARCHIVE_NOTES = _names("#preface #afterword .preface .meta #endnotes")
_BLOCKS = _names("p div li dd dt td th blockquote section article header main pre hr center")
_VOID = _names("area base br col embed hr img input link meta source wbr")
_INLINE_PICTURE = re.compile(r"(;base64,)[\w+/=]+")
_DEEPEST = 50_000  # open elements; those within are ignored
_LONGEST_END_TAG = 100
_LONGEST_TAG = 250_000  # the parser needs hundreds of bytes for each character of one


@dataclass(frozen=True, slots=True)
class _Element:
    tag: str = ""
    hidden: bool = False
    rank: int = 0  # a page with a story, or failing that a <main>, gives nothing else


def paragraphs(given: Input) -> Iterator[str]:
    page = _Page(given.skipped, is_archive=given.holds(_ARCHIVE))
    if not page.read(given.chunks()):
        raise given.bad("a tag or comment is broken.", f"line {page.getpos()[0]}")
    texts = page.texts[max(page.texts, default=0)]
    texts.seek(0)
    return (line[:-1].decode() for line in texts)


class _Page(HTMLParser):
    def __init__(self, skipped: Counter[str], *, is_archive: bool) -> None:
        super().__init__()
        # By rank, a paragraph a line: as strings they would take several times the memory.
        self.texts: defaultdict[int, io.BytesIO] = defaultdict(io.BytesIO)
        self._skipped = skipped
        self._is_archive = is_archive
        self._stack = [_Element()]
        self._open: Counter[str] = Counter()
        self._paragraph = io.StringIO()
        self._after_break = False

    def read(self, chunks: Iterator[str]) -> bool:
        """Whether the page could be read to its end."""
        try:
            # The last tag flushes the text. close() would too, but is quadratic in unfinished tags.
            for chunk in chain(chunks, ["<hr>"]):
                unparsed = self.rawdata[-_LONGEST_END_TAG:] if self.cdata_elem else self.rawdata
                self.rawdata = ""
                self.feed(_INLINE_PICTURE.sub(r"\1", unparsed + chunk))
                if len(self.rawdata) > _LONGEST_TAG:
                    break
        except (AssertionError, ValueError):
            return False
        return not self.rawdata

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS or (tag == "br" and self._after_break):
            self._end_paragraph()
        if tag in _BLOCKS and self._stack[-1].tag == "p":
            self.handle_endtag("p")
        if tag == "br":
            self._paragraph.write(" ")
            self._after_break = True
        if tag not in _VOID and len(self._stack) < _DEEPEST:
            self._stack.append(self._element(tag, dict(attrs)))
            self._open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_paragraph()
        while self._open[tag]:
            closed = self._stack.pop().tag
            self._open[closed] -= 1
            if not self._open[closed]:
                del self._open[closed]
            if closed == tag:
                break

    def handle_data(self, data: str) -> None:
        if self._stack[-1].hidden:
            return
        self._after_break = self._after_break and data.isspace()
        first, *more = re.split(r"\r?\n *\r?\n", data) if self._open["pre"] else [data]
        self._paragraph.write(first)
        for text in more:
            self._end_paragraph()
            self._paragraph.write(text)
        if self._paragraph.tell() > book.LONGEST_PARAGRAPH:
            self._end_paragraph()

    def _element(self, tag: str, attrs: dict[str, str | None]) -> _Element:
        parent = self._stack[-1]
        if parent.hidden:
            return _Element(tag, True, parent.rank)
        given = [f".{name}" for name in (attrs.get("class") or "").split()]
        # The archive numbers its notes, and making the EPUB adds digits to its classes.
        names = {tag, *(name.rstrip(digits) for name in (*given, f"#{attrs.get('id')}"))}
        by_author = ".userstuff" in names and "#chapters" not in names
        reason = next((why for why, known in _LEFT_OUT.items() if names & known), None)
        if self._is_archive and (names & _ARCHIVE_NOTES or (by_author and tag == "blockquote")):
            reason = "blocks of tags and author's notes"
        if reason and tag not in ("html", "body"):
            self._skipped[reason] += 1
            self._end_paragraph()
            return _Element(tag, True, parent.rank)
        rank = 2 if by_author else int(tag == "main")
        return _Element(tag, bool(names & _UNSEEN), max(parent.rank, rank))

    def _end_paragraph(self) -> None:
        if text := " ".join(self._paragraph.getvalue().split()):
            self.texts[self._stack[-1].rank].write(f"{text}\n".encode(errors="ignore"))
        self._paragraph = io.StringIO()
