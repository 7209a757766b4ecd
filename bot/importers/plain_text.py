"""Plain text: prose, or lyrics, titles and chat with one entry a line."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count

from bot.importers import book, gutenberg
from bot.importers.layout import guess
from bot.importers.records import NO_TEXT
from bot.importers.sentences import ENDS_SENTENCE
from bot.importers.source import Contents, Source
from bot.model import Message, Style

_SONG_HEADING = re.compile(
    r"\[[^\[\]]{1,80}\]|\(?((pre-?|post-?)?chorus|verse|bridge|intro|outro|refrain|hook)"
    r"( ?\d+[:)]?|[:)])",
    re.IGNORECASE,
)
_LONG_PARAGRAPH = 2000  # lines
_UNWRAPPED = 160  # characters


def read(source: Source, layout: Style | None) -> Contents:
    lines, sample = source.lines(), source.head.split("\n")
    if header := gutenberg.header_length(source.head):
        lines = gutenberg.body(lines, header, source.skipped)
        sample = list(_text_of_book(gutenberg.body(sample, header, Counter()), Counter()))
    style = layout or guess(sample)
    if style is Style.PROSE:
        texts = book.prose(_paragraphs(_text_of_book(lines, source.skipped)), source.skipped)
    elif header:
        texts = _verse(_text_of_book(lines, source.skipped), source.skipped)
    else:
        texts = entries(lines, source.skipped)
    name = "Project Gutenberg text" if header else "plain text"
    return numbered(source, f"{name} ({style})", style, texts)


def numbered(source: Source, format_: str, style: Style, texts: Iterable[str]) -> Contents:
    return Contents(format_, style, map(Message, count(source.first_id), texts))


def entries(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    for line in map(str.strip, lines):
        if _SONG_HEADING.fullmatch(line):
            skipped[book.HEADINGS] += 1
        elif line:
            yield line


def _text_of_book(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    return book.without_contents(book.without_asides(lines, skipped), skipped)


def _verse(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    for line in entries(lines, skipped):
        text = book.plain(line)
        is_poet = line[0] == "_" and line.rstrip(".").endswith("_") and text.istitle()
        if not book.has_words(text):
            skipped[NO_TEXT] += 1
        elif book.is_heading(text) or is_poet:
            skipped[book.HEADINGS] += 1
        else:
            yield text


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for line in map(str.strip, lines):
        # A heading may sit directly on its chapter, and a file may have no blank lines at all.
        after_sentence = not held or ENDS_SENTENCE.search(held[-1])
        alone = after_sentence and book.is_chapter(line)
        if held and alone:
            yield " ".join(held)
            held = []
        if line:
            held.append(line)
        full = len(line) > _UNWRAPPED or len(held) > _LONG_PARAGRAPH
        if held and (not line or alone or full):
            yield " ".join(held)
            held = []
    if held:
        yield " ".join(held)
