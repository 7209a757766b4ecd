"""JSON: one document with records somewhere in it, or a document a line."""

import re
from collections.abc import Iterator
from typing import Any

from bot.errors import BadFile
from bot.importers.inputs import Contents, Input
from bot.importers.lists import json_lines, json_routes
from bot.importers.lists.fields import Fields, Item, advice, fold
from bot.importers.lists.json_routes import SAMPLE, Found
from bot.importers.lists.json_stream import ASSIGNMENT, JsonStream
from bot.importers.lists.shapes import Shape, shape_of

LINES_SUFFIXES = (".jsonl", ".ndjson")

# "[Chorus]" and "[00:12.50]" open with a bracket too.
_JSON = re.compile(r'[\[\s]*+\{\s*"|\[[\[\s]*+"([^"\\\n]|\\.)*+"\s*[,\]]|(\[\s*\]|\{\s*\})\s*\Z')
_ONE_A_LINE = re.compile(r'\s*+(\{.*\}|".*")[ \t]*(\n|\Z)|\s*+\{.*\Z')
_LISTS = ("messages", "ordereditems", "songs", "tweets")  # if one is empty, so is the export


def recognises(given: Input) -> bool:
    head = given.head.lstrip()
    named = given.suffix in (".json", *LINES_SUFFIXES)
    return named or bool(_JSON.match(head) or ASSIGNMENT.match(head))


def read(given: Input, field: str) -> Contents:
    documents = JsonStream(given).outlines(SAMPLE)
    first = documents[0] if documents else []
    root = {fold(key): key for key in first} if isinstance(first, dict) else {}
    if "about" in root and ("chats" in root or "personalinformation" in root):
        raise given.bad(
            "this is a whole Telegram account, with its private chats. Export the one chat."
        )
    header = _header(first, root)
    found = _export(first, root) if header is not None else _empty(documents, root)
    found = found or json_routes.find(documents, field)
    if not found:
        raise given.bad(advice(json_routes.names_in(documents), field))
    is_lines = not found.route and bool(_ONE_A_LINE.match(given.head))
    container = "JSON Lines" if is_lines else "JSON"
    shape = shape_of(
        given, container, found.sample, found.fields, header=header, songs=found.holds_songs
    )
    if is_lines:
        return json_lines.read(shape, found.sample)
    items = _Items(JsonStream(given), found, shape)
    return shape.contents(items, items.bad)


def _header(first: Any, root: dict[str, str]) -> Item | None:
    """What DiscordChatExporter says of the channel, if it wrote this."""
    if "channel" not in root or "messages" not in root:
        return None
    channel, messages = first[root["channel"]], first[root["messages"]]
    if not (isinstance(channel, dict) and isinstance(messages, list)):
        return None
    return {fold(key): value for key, value in channel.items()}


def _export(first: Any, root: dict[str, str]) -> Found:
    sample = [post for post in first[root["messages"]][:SAMPLE] if isinstance(post, dict)]
    return Found((root["messages"], None), sample, Fields(sample), 0)


def _empty(documents: list[Any], root: dict[str, str]) -> Found | None:
    if documents in ([[]], [{}]):
        return Found((None,), [], Fields([]), 0)
    keys = [root[name] for name in _LISTS if name in root and len(documents) == 1]
    if keys and not any(documents[0][key] for key in keys):
        return Found((keys[0], None), [], Fields([]), 0)
    return None


class _Items:
    def __init__(self, stream: JsonStream, found: Found, shape: Shape) -> None:
        self._stream = stream
        self._found = found
        self._is_export = shape.exported is not None
        self._record = 0

    def bad(self, cause: str) -> BadFile:
        return self._stream.bad(cause, self._record)

    def __iter__(self) -> Iterator[object]:
        stream, found = self._stream, self._found
        # Deep in a document, other things lie among the records: a boost is only an address.
        is_strict = found.is_usual and not found.holds_songs
        kind = object if is_strict or not found.sample else type(found.sample[0])
        while stream.more():
            for item in stream.values_at(found.route):
                self._record += 1
                yield item if isinstance(item, kind) else {}
            # The next export would be taken for more of this one's channel.
            if self._is_export and found.route and stream.more():
                raise stream.bad("not valid JSON (more follows the end of the document).")
