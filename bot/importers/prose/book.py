"""Leaves out the parts of a book that are not its text, and makes its typography plain."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from bot.importers.inputs import HEADINGS, NO_TEXT
from bot.importers.prose.sentences import ENDS_SENTENCE, sentences

AUTHORS_NOTES = "author's notes"
NOTES = "illustrations and notes"
CONTENTS = "lines of contents lists"

_LONGEST_ASIDE = 40  # lines
_LONGEST_HEADING = 80
LONGEST_PARAGRAPH = 200_000  # characters; a pattern's pass over more would hold up other threads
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
_ITALICS = re.compile(r"_(?<!\w_)_*+([^\s_][^_]*+)(?<!\s)_++(?![^\W_])")
_NOTE_LABEL = r"(?:(?i:A/N\b|author[’']?s?[’']? notes?(?=\s*[:–—-]|\W*$)|disclaimer:)|A\.?N\.?:)"
_NOTE = re.compile(rf"[\s*_(\[]{{0,4}}{_NOTE_LABEL}")
_NOTE_IN_BRACKETS = re.compile(rf" ?[(\[]{_NOTE_LABEL}[^()\[\]]*+[)\]]")
_DASH = re.compile(r"-{2,}")
_REFERENCE = re.compile(r"\[\d{1,3}\]")


def plain(text: str) -> str:
    return " ".join(_DASH.sub("—", _REFERENCE.sub("", _ITALICS.sub(r"\1", text))).split())


def is_chapter(text: str) -> bool:
    return len(text) <= _LONGEST_HEADING and bool(_CHAPTER.fullmatch(text))


def is_heading(text: str) -> bool:
    shouted = text.isupper() and text[0] not in '"“' and len(text) <= _LONGEST_HEADING
    return shouted or is_chapter(text)


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def text_of(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    return _without_contents(without_asides(lines, skipped), skipped)


def prose(paragraphs: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """The sentences. Those of an author's note are left empty."""
    note_follows = False
    for paragraph in map(plain, _shortened(paragraphs)):
        label = _note_label(paragraph)
        is_note = note_follows or label
        note_follows = label is not None and not has_words(paragraph[label.end() :])
        if not has_words(paragraph):
            skipped[NO_TEXT] += 1
        elif is_heading(paragraph) or _is_title(paragraph):
            skipped[HEADINGS] += 1
        elif is_note:
            skipped[AUTHORS_NOTES] += 1
            yield from ("" for text in sentences(paragraph) if has_words(text))
        else:
            yield from without_notes(filter(has_words, sentences(paragraph)), skipped)


def without_notes(texts: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """The texts without "A/N: thanks for reading". One that was only a note is left empty."""
    for text in texts:
        kept = _NOTE_IN_BRACKETS.sub("", text).strip() if "(" in text or "[" in text else text
        if _NOTE.match(kept):
            kept = ""
        if kept != text:
            skipped[AUTHORS_NOTES] += 1
        yield kept


def _note_label(paragraph: str) -> re.Match[str] | None:
    """The label that makes the whole paragraph a note. The story may go on after a bracket."""
    return None if _NOTE_IN_BRACKETS.match(paragraph) else _NOTE.match(paragraph)


def _shortened(paragraphs: Iterable[str]) -> Iterator[str]:
    for paragraph in paragraphs:
        while len(paragraph) > LONGEST_PARAGRAPH:
            cut = paragraph.rfind(". ", 0, LONGEST_PARAGRAPH) + 1 or LONGEST_PARAGRAPH
            yield paragraph[:cut]
            paragraph = paragraph[cut:]
        yield paragraph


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


def _without_contents(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """A list ends at a wide gap, at a line that repeats its first entry, or at running text."""
    listing, indexed, first, gap = False, False, "", 1
    for line in lines:
        text = line.strip()
        if gap and len(text) <= _LONGEST_HEADING and _CONTENTS.fullmatch(text):
            listing, first, indexed = True, "", "list" in text.lower() or "index" in text.lower()
        elif listing and text:
            ended = first and (gap > 1 or _letters(text) == first)
            listing = not (ended or (gap and not indexed and _is_running_text(text)))
            first = first or _letters(text)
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


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()
