"""Plain text: prose, lyrics, a list, a script or a chat log."""

from collections import Counter
from collections.abc import Iterable, Iterator

from bot.importers import layout as layouts
from bot.importers.inputs import HEADINGS, NO_TEXT, Contents, Input
from bot.importers.lines import log, lyrics, script
from bot.importers.prose import book, gutenberg
from bot.importers.prose.sentences import ENDS_SENTENCE
from bot.model import Style

_LONG_PARAGRAPH = 2000  # lines
_UNWRAPPED = 160  # characters


def read(given: Input, layout: Style | None) -> Contents:
    skipped, sample = given.skipped, given.head.split("\n")
    if header := gutenberg.header_length(given.head):
        return _gutenberg(given, header, layout)
    form = None if layout or given.suffix == ".lrc" else log.form_of(sample)
    if form:
        lines = given.numbered(lyrics.entries(given.lines(), skipped))
        return Contents("chat log", Style.CHAT, log.messages(lines, form, skipped))
    if given.suffix == ".lrc" or lyrics.is_lrc(sample):
        texts = lyrics.of_lrc(given.lines(), skipped)
        return Contents("LRC lyrics", Style.LINES, given.numbered(texts))
    if not layout and lyrics.is_scraped(given.head):
        texts = lyrics.of_page(given.lines(), skipped)
        return Contents("lyrics", Style.LINES, given.numbered(texts))
    if not layout and (kind := layouts.kind_of_data(sample, given.suffix)):
        raise given.bad(
            f"this looks like {kind}. Save the text alone, or as a CSV or JSON file with a field "
            "named “text”. To learn it as it stands, set the layout to lines."
        )
    style = layout or layouts.guess(sample)
    if style is Style.PROSE:
        texts = book.prose(_paragraphs(book.text_of(given.lines(), skipped)), skipped)
    else:
        texts = book.without_notes(lyrics.entries(given.lines(), skipped), skipped)
    messages = given.numbered(texts)
    if not layout and (cast := script.cast_of(sample)):
        return Contents("script", style, script.speeches(messages, cast, skipped))
    return Contents(style.value, style, messages)


def _gutenberg(given: Input, header: int, layout: Style | None) -> Contents:
    def text_of(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
        return book.text_of(gutenberg.body(lines, header, skipped), skipped)

    lines = text_of(given.lines(), given.skipped)
    style = layout or layouts.guess(list(text_of(given.head.split("\n"), Counter())))
    if style is Style.PROSE:
        # Here an underscore is always for italics, which may run on past the paragraph.
        paragraphs = (text.replace("_", "") for text in _paragraphs(lines))
        kind, texts = "prose", book.prose(paragraphs, given.skipped)
    else:
        kind, texts = "verse", _verse(lines, given.skipped)
    return Contents(f"Project Gutenberg {kind}", style, given.numbered(texts))


def _verse(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    for line in lyrics.entries(lines, skipped):
        text = book.plain(line.replace("_", ""))
        is_poet = line[0] == "_" and line.rstrip(".").endswith("_") and text.istitle()
        if not book.has_words(text):
            skipped[NO_TEXT] += 1
        elif book.is_heading(text) or is_poet:
            skipped[HEADINGS] += 1
        else:
            yield text


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for line in map(str.strip, lines):
        # A heading may sit directly on its chapter, and a file may have no blank lines at all.
        alone = book.is_chapter(line) and (not held or ENDS_SENTENCE.search(held[-1]))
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
