"""LRC: lyrics with a time before each line."""

import re
from collections.abc import Iterator

from bot.importers.plain_text import entries, numbered
from bot.importers.source import Contents, Source
from bot.model import Style

_TIME = re.compile(r"[\[<]\d{1,3}:\d\d([.:]\d{1,3})?[\]>]")
_TAG = re.compile(r"\[([a-z]{2,8}|#) ?:.*\]", re.IGNORECASE)
# Without the fraction, it could be a chat log's clock.
_TIMED_LINE = re.compile(r"\s*\[\d{1,3}:\d\d\.\d{1,3}\]")


def recognises(source: Source) -> bool:
    lines = [line.strip() for line in source.head.split("\n", 50)[:50] if line.strip()]
    sung = [line for line in lines if not _TAG.fullmatch(line)]
    timed = _TIMED_LINE if len(sung) == len(lines) else _TIME
    return source.suffix == ".lrc" or sum(bool(timed.match(line)) for line in sung) * 2 > len(sung)


def read(source: Source) -> Contents:
    return numbered(source, "LRC lyrics", Style.LINES, entries(_sung(source), source.skipped))


def _sung(source: Source) -> Iterator[str]:
    for line in source.lines():
        if _TAG.fullmatch(line.strip()):
            source.skipped["tags"] += 1
        else:
            yield " ".join(_TIME.sub("", line).split())
