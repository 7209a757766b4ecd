"""An HTML file, and what it has in common with the pages of an EPUB."""

from bot.importers import book, gutenberg
from bot.importers.markup import paragraphs
from bot.importers.plain_text import numbered
from bot.importers.source import Contents, Source
from bot.model import Style

MAX_SIZE = 32_000_000  # characters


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
