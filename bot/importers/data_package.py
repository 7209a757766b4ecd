"""The message files of Discord's data package: one member's part of one channel."""

import re
from collections.abc import Callable

from bot.importers.records import Fields, Record
from bot.importers.source import Source

_FOLDER = re.compile(r"c?([0-9]{15,19})")


def wrote(fields: Fields) -> bool:
    return fields.has("contents") and (fields.has("timestamp") or fields.has("attachments"))


def reader(source: Source, fields: Fields) -> Callable[[object], Record]:
    folder = _FOLDER.fullmatch(source.path.absolute().parent.name)
    # An upload has been saved under another name, in a folder that says nothing about it.
    channel = folder[1] if folder and source.name.endswith(source.path.name) else None

    def record(item: object) -> Record:
        found = fields.record(item)
        return Record(found.text, id=found.id, channel=channel)

    return record
