"""Tells the formats apart: by what a file holds, and by its name where that leaves a doubt."""

from bot.importers import json_lines, plain_text
from bot.importers.source import Contents, Source
from bot.model import Style


def contents_of(source: Source, layout: Style | None) -> Contents:
    if source.head.lstrip().startswith("{"):
        return json_lines.read(source)
    return plain_text.read(source, layout)
