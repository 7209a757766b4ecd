"""JSON Lines: Babble's own export, or any other file with one record a line."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, starmap
from typing import Any

import msgspec

from bot.errors import BadFile
from bot.importers.inputs import Contents
from bot.importers.lists import records, services
from bot.importers.lists.fields import fold
from bot.importers.lists.json_stream import DECODER, TOO_DEEP, invalid
from bot.importers.lists.records import BadRecord, Labels, Record
from bot.importers.lists.shapes import Shape

_REPLY = re.compile("reply_to")
_NATIVE = msgspec.json.Decoder(Record)


def read(shape: Shape, sample: list[Any]) -> Contents:
    given, lines = shape.given, _Lines(shape)
    if not (shape.service or shape.exported):
        shape = replace(shape, time=None)  # the lines' order is the conversation's
        if _is_native(shape, sample):
            found = chain.from_iterable(starmap(lines.records, given.batches()))
            # Looking through the file costs less than remembering ids that nothing answers.
            has_answers = shape.fields.label and given.holds(_REPLY)
            labels = Labels() if has_answers else None
            messages = records.messages(found, given.first_id, given, labels)
            return Contents(shape.format, shape.style, messages)
    return shape.contents(chain.from_iterable(starmap(lines.items, given.batches())), lines.bad)


def _is_native(shape: Shape, sample: list[Any]) -> bool:
    """Whether the lines have Babble's own fields, and texts that are as they were written."""
    if not (shape.fields.are_native and isinstance(sample[0], dict)):
        return False
    is_from_discord = records.kept_id(sample[0].get("id"))
    text = "\n".join(str(item.get("text")) for item in sample)
    return bool(is_from_discord) or not services.is_from_web(text)


class _Lines:
    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        self._line = 0

    def bad(self, cause: str) -> BadFile:
        return self._shape.given.bad(cause, f"line {self._line}")

    def records(self, first: int, text: str) -> Iterable[Record]:
        try:
            return _NATIVE.decode_lines(text)
        except (msgspec.DecodeError, RecursionError):
            pass  # going line by line either copes or finds the place
        try:
            return list(map(self._shape.fields.record, self.items(first, text)))
        except BadRecord as error:
            raise self.bad(str(error)) from None

    def items(self, first: int, text: str) -> Iterator[object]:
        key = self._shape.fields.keys["text"]
        for number, line in enumerate(text.split("\n"), first):
            self._line = number
            if line.strip():
                item = self._parse(line)
                if isinstance(item, dict) and key not in item and not self._shape.service:
                    raise self.bad(f"“{fold(key)}” is missing.")
                yield item

    def _parse(self, line: str) -> object:
        try:
            # Files that were joined keep their byte-order marks.
            return DECODER.decode(line.removeprefix("\ufeff"))
        except json.JSONDecodeError as error:
            raise self.bad(invalid(error)) from None
        except (ValueError, RecursionError):
            raise self.bad(TOO_DEEP) from None
