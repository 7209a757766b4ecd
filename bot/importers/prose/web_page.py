"""An HTML file, and what it has in common with the pages of an EPUB."""

from collections.abc import Iterable

from bot.importers.inputs import Contents, Input
from bot.importers.prose import book, gutenberg
from bot.importers.prose.markup import paragraphs
from bot.model import Style


def read(given: Input) -> Contents:
    return as_prose(given, "HTML", paragraphs(given))


def as_prose(given: Input, format_: str, texts: Iterable[str]) -> Contents:
    head, lines = given.sampled(line for text in texts for line in (text, ""))
    if header := gutenberg.header_length("\n".join(head)):
        lines = gutenberg.body(lines, header, given.skipped)
    kept = filter(str.strip, book.without_asides(lines, given.skipped))
    return Contents(format_, Style.PROSE, given.numbered(book.prose(kept, given.skipped)))
