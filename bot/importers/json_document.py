"""A JSON array of records or texts, alone or as the `messages` of an object."""

from collections.abc import Iterator
from itertools import chain

from bot.importers import chat_exporter
from bot.importers.json_stream import JsonStream
from bot.importers.records import BadRecord, Record, fold
from bot.importers.shapes import Shape, shape_of
from bot.importers.source import Contents, Source
from bot.model import Style


def read(source: Source) -> Contents:
    channel = _channel(JsonStream(source))
    stream = JsonStream(source)
    items = _items(stream)
    if channel is not None:
        record = chat_exporter.json_reader(source, channel)
        shape = Shape("DiscordChatExporter JSON", Style.CHAT, record, channel_export=True)
    else:
        try:
            first = next(items)
            shape = shape_of(source, first, "JSON")
        except StopIteration:
            raise source.bad("the list is empty.") from None
        except BadRecord as error:
            raise stream.bad(str(error), 1) from None
        items = chain([first], items)
    return shape.contents(source, _records(stream, shape, items))


def _channel(stream: JsonStream) -> dict[str, object] | None:
    """An export's header. It has a pass of its own, because it may follow the messages."""
    for key in stream.keys() if stream.peek() == "{" else ():
        if fold(key) == "channel":
            header = stream.value()
            return {fold(k): v for k, v in header.items()} if isinstance(header, dict) else None
        stream.skip()
    return None


def _items(stream: JsonStream) -> Iterator[object]:
    if stream.peek() == "{":
        found = False
        for key in stream.keys():  # noqa: SIM118
            if fold(key) == "messages":
                found = True
                yield from stream.items()
            else:
                stream.skip()
        if not found:
            raise stream.bad("unknown JSON. Expected a list, or an object with “messages”.")
    else:
        yield from stream.items()
    stream.end()


def _records(stream: JsonStream, shape: Shape, items: Iterator[object]) -> Iterator[Record]:
    for number, item in enumerate(items, 1):
        try:
            if record := shape.record(item):
                yield record
        except BadRecord as error:
            raise stream.bad(str(error), number) from None
