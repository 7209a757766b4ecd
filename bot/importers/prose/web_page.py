"""An HTML file, and what it has in common with the pages of an EPUB."""

from collections.abc import Iterable

from bot.importers.prose import book, gutenberg
from bot.importers.prose.markup import paragraphs
from bot.importers.source import Contents, Source
from bot.model import Style


def read(source: Source) -> Contents:
    return as_prose(source, "HTML", paragraphs(source))


def as_prose(source: Source, format_: str, texts: Iterable[str]) -> Contents:
    head, lines = source.sampled(line for text in texts for line in (text, ""))
    if header := gutenberg.header_length("\n".join(head)):
        lines = gutenberg.body(lines, header, source.skipped)
    kept = filter(str.strip, book.without_asides(lines, source.skipped))
    return Contents(format_, Style.PROSE, source.numbered(book.prose(kept, source.skipped)))
