"""Leaves out the parts of a book that are not its text, and makes its typography plain."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from bot.importers.records import NO_TEXT, fold
from bot.importers.sentences import ENDS_SENTENCE, sentences

HEADINGS = "headings"
NOTES = "illustrations and notes"
CONTENTS = "lines of contents lists"

_LONGEST_ASIDE = 40  # lines
_LONGEST_HEADING = 80
_ASIDE = re.compile(r"\[(Illustration|Footnote|Sidenote|Transcriber|Picture)", re.IGNORECASE)
_CONTENTS = re.compile(
    r"[\W_]*((table of )?contents|illustrations|(an? )?(alphabetical )?(list|index) of"
    r"( (the )?(illustrations|plates|rhymes|poems|first lines|chapters))?)[\W_]*",
    re.IGNORECASE,
)
_CHAPTER = re.compile(
    r"(?i:chapter|book|part|volume|act|scene|canto|letter) "
    r"(\d+|[IVXLC]+|(?i:one|two|three|four|five|six|seven|eight|nine|ten|the \w+))"
    r"(\s*[.:—–-].*)?|(\d+|[IVXLC]+)\.?|#+ .*"
)
_ITALICS = re.compile(r"(?<![^\W_])_+(?=\S)|(?<=[^\s_])_+(?![^\W_])")
_DASH = re.compile(r"-{2,}")
_REFERENCE = re.compile(r"\[\d{1,3}\]")


def plain(text: str) -> str:
    return " ".join(_DASH.sub("—", _REFERENCE.sub("", _ITALICS.sub("", text))).split())


def is_chapter(text: str) -> bool:
    return len(text) <= _LONGEST_HEADING and bool(_CHAPTER.fullmatch(text))


def is_heading(text: str) -> bool:
    shouted = text.isupper() and text[0] not in '"“' and len(text) <= _LONGEST_HEADING
    return shouted or is_chapter(text)


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def prose(paragraphs: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    for paragraph in map(plain, paragraphs):
        if not has_words(paragraph):
            skipped[NO_TEXT] += 1
        elif is_heading(paragraph) or _is_title(paragraph):
            skipped[HEADINGS] += 1
        else:
            yield from filter(has_words, sentences(paragraph))


def _is_title(paragraph: str) -> bool:
    """A few unpunctuated words, most of them capitalised."""
    words = paragraph.split()
    capitals = sum(word[0].isupper() for word in words)
    short = len(paragraph) <= _LONGEST_HEADING
    return short and paragraph[-1].isalnum() and capitals * 2 > len(words)


def without_asides(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    held: list[str] = []  # given back if the bracket is never closed
    depth = 0
    for line in lines:
        if not held:
            aside = _ASIDE.search(line)
            if not aside:
                yield line
                continue
            if before := line[: aside.start()].strip():
                yield before
            line, depth = line[aside.start() :], 0
            skipped[NOTES] += 1
        held.append(line)
        depth += line.count("[") - line.count("]")
        if depth <= 0:
            yield line.rpartition("]")[2]
            held = []
        elif len(held) > _LONGEST_ASIDE:
            yield from held[1:]
            held = []
    yield from held[1:]


def without_contents(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """A list ends at a wide gap, at a line that repeats its first entry, or at running text."""
    listing, indexed, first, gap = False, False, "", 1
    for line in lines:
        text = line.strip()
        if gap and len(text) <= _LONGEST_HEADING and _CONTENTS.fullmatch(text):
            listing, first, indexed = True, "", "list" in text.lower() or "index" in text.lower()
        elif listing and text:
            ended = first and (gap > 1 or fold(text) == first)
            listing = not (ended or (gap and not indexed and _is_running_text(text)))
            first = first or fold(text)
        gap = 0 if text else gap + 1
        if listing and text:
            skipped[CONTENTS] += 1
        else:
            yield line


def _is_running_text(line: str) -> bool:
    words = line.split()
    lower = sum(word[0].islower() for word in words)
    whole = len(words) > 9 or ENDS_SENTENCE.search(line)
    return bool(whole) and lower * 2 >= len(words) and not line[-1].isdigit()
