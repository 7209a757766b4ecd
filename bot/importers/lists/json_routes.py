"""Finds where the records are in a JSON document, at whatever depth."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from bot.importers.lists.discord_exports import is_export
from bot.importers.lists.fields import TITLES, Fields, fold, wordiest
from bot.importers.lists.json_stream import Route

SAMPLE = 200  # records

_DEEPEST = 10
_MOST_KEYS = 200  # of one kind of object
_NAMED_WEIGHT = 10  # a field that is called the text may be this much shorter than a rival
_KEY = re.compile(r"[a-z_@$][A-Za-z_@$-]*\d?")


@dataclass(frozen=True)
class Found:
    """A place with text in it."""

    route: Route
    sample: list[Any]
    fields: Fields
    weight: int  # its text in the sample, in characters
    holds_songs: bool = False

    @property
    def is_usual(self) -> bool:
        return _is_usual(self.route)


def find(documents: list[object], field: str) -> Found | None:
    """The place with the most text, unless there is some where exports and songs have theirs."""

    def rank(found: Found) -> tuple[bool, int]:
        in_list = None in found.route or len(found.sample) > 1
        is_lyrics = fold(found.fields.keys["text"]) == "lyrics"
        return (found.is_usual and in_list) or is_lyrics, found.weight

    return max(_places(documents, (), field), key=rank, default=None)


def names_in(documents: list[object]) -> list[str]:
    """The keys that have strings, outermost first."""
    names: list[str] = []
    values = documents
    for _ in range(_DEEPEST):
        objects = [value for value in values if isinstance(value, dict)]
        names += (key for each in objects for key, value in each.items() if isinstance(value, str))
        values = _members([value for value in values if isinstance(value, dict | list)])
    return names


def _is_usual(route: Route) -> bool:
    return route in ((), (None,)) or (route[-1] is None and str(route[-2]).lower() == "messages")


def _places(
    values: list[Any], route: Route, field: str, *, in_map: bool = False
) -> Iterator[Found]:
    """`values` are a sample of those to which the route leads."""
    if len(route) > _DEEPEST:
        return
    texts = [value for value in values if isinstance(value, str)]
    if texts and not field and route[-1:] in ((), (None,)):
        is_list_of_texts = _is_usual(route) and not in_map and isinstance(values[0], str)
        if is_list_of_texts or wordiest([texts]) is not None:
            yield Found(route, texts, Fields([]), sum(map(len, texts)), holds_songs=in_map)
    if lists := [value for value in values if isinstance(value, list)]:
        yield from _places(_members(lists), (*route, None), field)
    objects = [value for value in values if isinstance(value, dict)]
    if not objects:
        return
    found = _records(objects, route, field)
    if found:
        yield found
        # What a message holds is not the conversation: its embeds, its quotes, its formatting.
        is_titled = fold(found.fields.keys["text"]) in TITLES or not found.fields.usual_text
        if (len(objects) > 1 or None in route) and not is_titled:
            return
    if all(map(_is_map, objects)):
        yield from _places(_members(objects), (*route, None), field, in_map=True)
    else:
        for key in islice(dict.fromkeys(chain.from_iterable(objects)), _MOST_KEYS):
            yield from _places([each[key] for each in objects if key in each], (*route, key), field)


def _records(objects: list[dict[str, Any]], route: Route, field: str) -> Found | None:
    def texts(name: str) -> list[str]:
        return [str(each.get(name) or "") for each in objects]

    fields = Fields(objects, field)
    if is_export(fields):
        fields = Fields(objects)
    if not (fields.text or field) and len(objects) > 1:
        strings = (k for each in objects for k, value in each.items() if isinstance(value, str))
        names = list(islice(dict.fromkeys(strings), _MOST_KEYS))
        if (best := wordiest(list(map(texts, names)))) is not None:
            fields = Fields(objects, names[best])
    if not fields.text:
        return None
    is_named = fields.text == fields.usual_text and fold(fields.text) not in TITLES
    weight = sum(map(len, texts(fields.text))) * (_NAMED_WEIGHT if is_named else 1)
    return Found(route, objects, fields, weight)


def _is_map(found: dict[str, Any]) -> bool:
    """Whether its keys are titles or ids, and not the names of fields."""
    values = found.values()
    return (
        sum(bool(_KEY.fullmatch(key)) for key in found) * 2 <= len(found)
        or all(isinstance(value, str) and "\n" in value for value in values)
        or (len(found) > 1 and all(map(_holds_records, values)))
    ) and "messages" not in map(str.lower, found)


def _holds_records(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict) and bool(Fields([first]).text)


def _members(containers: list[Any]) -> list[Any]:
    members = (each.values() if isinstance(each, dict) else each for each in containers)
    return list(islice(chain.from_iterable(members), SAMPLE))
