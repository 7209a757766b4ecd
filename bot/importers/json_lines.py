"""JSON Lines: Babble's own export, or any other file with one record a line."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain

import msgspec

from bot.importers.json_stream import TOO_DEEP, invalid
from bot.importers.records import BadRecord, Record
from bot.importers.shapes import Shape, shape_of
from bot.importers.source import Contents, Source

_NATIVE = msgspec.json.Decoder(Record)


def read(source: Source) -> Contents:
    number, line = next((n, line) for n, line in enumerate(source.lines(), 1) if line.strip())
    try:
        shape = shape_of(source, _parse(line), "JSON Lines")
    except BadRecord as error:
        raise source.bad(str(error), f"line {number}") from None
    batches = (_batch(source, shape, *batch) for batch in source.batches())
    return shape.contents(source, chain.from_iterable(batches))


def _batch(source: Source, shape: Shape, first: int, text: str) -> Iterable[Record]:
    if shape.is_native:
        try:
            return _NATIVE.decode_lines(text)
        except (msgspec.DecodeError, RecursionError):
            pass  # going line by line either copes or finds the place
    return _one_by_one(source, shape, first, text)


def _one_by_one(source: Source, shape: Shape, first: int, text: str) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), first):
        try:
            if line.strip() and (record := shape.record(_parse(line))):
                yield record
        except BadRecord as error:
            raise source.bad(str(error), f"line {number}") from None


def _parse(line: str) -> object:
    try:
        # Files that were joined keep their byte-order marks.
        return json.loads(line.removeprefix("\ufeff"), strict=False)
    except json.JSONDecodeError as error:
        raise BadRecord(invalid(error)) from None
    except (ValueError, RecursionError):
        raise BadRecord(TOO_DEEP) from None
