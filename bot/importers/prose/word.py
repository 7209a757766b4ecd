"""A Word document's own text, without comments, footnotes, headers or tracked deletions.

python-docx and mammoth build the whole tree, which takes 20 to 50 times the size of the XML.
"""

import io
import re
from collections.abc import Iterator

from bot.importers.archive import Archive, Member
from bot.importers.inputs import HEADINGS, Contents
from bot.importers.lines import lyrics
from bot.importers.prose import book
from bot.importers.prose.sentences import ENDS_SENTENCE
from bot.model import Style

DOCUMENT = re.compile(r"word/document\d?\.xml")

_STYLES = "word/styles.xml"
_HEADING_STYLE = re.compile(r"(heading|toc) ?\d|(sub)?title|caption|toc ?heading", re.IGNORECASE)
_MOST_STYLES = 1000
# Text boxes are written twice, moved text at both its places, and readings above their words.
_UNSEEN = ("mc:Fallback", "w:moveFrom", "w:rt")
_CHARACTERS = {"w:tab": " ", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "-"}


def read(archive: Archive, document: str, layout: Style | None) -> Contents:
    file = archive.file
    headings = _heading_styles(archive.member(_STYLES)) if _STYLES in archive.names else set()
    head, paragraphs = file.sampled(_paragraphs(archive.member(document), headings))
    style = layout or _guess(head)
    if style is Style.PROSE:
        texts = book.prose(paragraphs, file.skipped)
    else:
        lines = (line for paragraph in paragraphs for line in paragraph.split("\n"))
        texts = book.without_notes(lyrics.entries(lines, file.skipped), file.skipped)
    return Contents("Word document", style, file.numbered(texts))


def _guess(paragraphs: list[str]) -> Style:
    """Word wraps lines itself, so only verse and lists have many that end no sentence."""
    lines = [line.strip() for paragraph in paragraphs for line in paragraph.split("\n")]
    finished = sum(len(line) for line in lines if ENDS_SENTENCE.search(line))
    return Style.PROSE if finished * 2 > sum(map(len, lines)) else Style.LINES


def _heading_styles(styles: Member) -> set[str]:
    """Word translates a style's id, but not its name."""
    found: set[str] = set()
    style = ""
    for name, attributes, _ in styles.xml():
        if name == "w:style":
            style = attributes.get("w:styleId", "")
        elif name == "w:name" and _HEADING_STYLE.fullmatch(attributes.get("w:val", "")):
            found.add(style)
            if len(found) > _MOST_STYLES:
                break
    return found


def _paragraphs(document: Member, headings: set[str]) -> Iterator[str]:
    held = io.StringIO()
    in_text, is_heading, unseen = False, False, 0
    for name, attributes, text in document.xml():
        if name.removeprefix("/") in _UNSEEN:
            unseen += -1 if name[0] == "/" else 1
        elif unseen:
            continue
        elif name == "w:pStyle":
            style = attributes.get("w:val", "")
            is_heading = style in headings or bool(_HEADING_STYLE.fullmatch(style))
        elif name:
            in_text = name == "w:t"
            held.write(_CHARACTERS.get(name, ""))
        elif in_text:
            held.write(text)
        if name == "/w:p" or held.tell() > book.LONGEST_PARAGRAPH:
            if is_heading:
                document.skipped[HEADINGS] += 1
            elif paragraph := held.getvalue().strip():
                yield paragraph
            held, is_heading = io.StringIO(), False
