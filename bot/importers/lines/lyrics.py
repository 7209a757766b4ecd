"""One entry a line, without what a lyrics site or a karaoke file puts around it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from bot.importers.inputs import HEADINGS

DEBRIS = "lines of page debris"

_HEADING = re.compile(
    r"\[[^\[\]]{1,80}\]|\(?((pre-?|post-?)?chorus|verse|bridge|intro|outro|refrain|hook)"
    r"( ?\d+[:)]?|[:)])",
    re.IGNORECASE,
)

_LRC_SAMPLE = 50  # lines
_TIME = re.compile(r"[\[<]\d{1,3}:\d\d([.:]\d{1,3})?[\]>]")
_SONG_TIME = re.compile(r"\[(\d{1,3}:\d\d\.\d|0?0:)")  # any other could be a log's clock
_TAG = re.compile(r"\[([a-z]{2,8}|#) ?:.*\]", re.IGNORECASE)

# Scrapers of Genius take the words of the page's buttons and adverts too, often without a space.
_CONTRIBUTORS = r"\d{1,5} ?Contributors?.{0,600}?Lyrics"
_SCRAPED = re.compile(
    rf"{_CONTRIBUTORS}|\dK?Embed$|[^\s]Embed\s*\Z|You might also like[\[A-Z]| Lyrics\[",
    re.MULTILINE,
)
_PAGE = re.compile(
    rf"^.{{0,2000}}(Read More\s*|Lyrics)(?=\[)|^.{{0,2000}}(… |\.\.\. )Read More"
    rf"|{_CONTRIBUTORS}|^Translations.{{0,600}}Lyrics"
    r"|See .{1,80} LiveGet tickets as low as \$?\d+|You might also like(?![ ,.!?])"
    r"|(\d[\d.]{0,5}K?)?Embed(Share URLCopyEmbedCopy)?(?=$|\d{1,5} ?Contributor)"
    r"|\[[^\[\]]{1,80}\]"
)


def entries(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    for line in filter(None, map(str.strip, lines)):
        if _HEADING.fullmatch(line):
            skipped[HEADINGS] += 1
        else:
            yield line


def is_lrc(sample: list[str]) -> bool:
    lines = list(filter(None, map(str.strip, sample[:_LRC_SAMPLE])))
    sung = [line for line in lines if not _TAG.fullmatch(line)]
    is_song = len(sung) < len(lines) or any(map(_SONG_TIME.match, sung[:1]))
    return is_song and sum(bool(_TIME.match(line)) for line in sung) * 2 > len(sung)


def of_lrc(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    def sung() -> Iterator[str]:
        for line in lines:
            if _TAG.fullmatch(line.strip()):
                skipped["tags"] += 1
            else:
                yield " ".join(_TIME.sub("", line).split())

    return entries(sung(), skipped)


def is_scraped(text: str) -> bool:
    # The pattern is slow, and most texts have none of its words.
    suspect = any(word in text for word in ("Contributor", "Embed", "also like", "Lyrics["))
    return suspect and bool(_SCRAPED.search(text))


def of_page(lines: Iterable[str], skipped: Counter[str]) -> Iterator[str]:
    """A scraped song's entries. One that held only debris is left empty."""
    starts_song = True
    for line in entries(lines, skipped):
        line = line.replace("\xa0", " ")
        is_title = starts_song and line.endswith(" Lyrics")
        starts_song = line.endswith("Embed")
        text = "" if is_title else _PAGE.sub("", line).strip()
        if not text:
            skipped[DEBRIS] += 1
        yield text
