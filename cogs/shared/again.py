"""Fitting a whole request into a button's id, so that the button works after a restart."""

import re
from zlib import crc32

import discord

from bot.engine.speaking.speak import Request
from bot.engine.speaking.writing import Form, Order, Sequel
from bot.errors import BabbleError
from bot.model import Length, Wildness

PATTERN = re.compile(
    r"A(?P<lines>[1-8])(?P<wildness>[tnw])(?P<manner>[0-5])"
    r"(?P<source>[0-9a-f]{6})(?P<mix>[0-9a-f]{6})(?P<user>[0-9a-f]*):(?P<seed>.*)"
    r"|W(?P<form>line|verse|song|story)(?P<order_source>[0-9a-f]{6}):(?P<order_seed>.*)"
    r"|C(?P<sequel_source>[0-9a-f]{6})(?P<part>\d+):(?P<cast>.*)"
)
_LONGEST = 100
_LENGTHS = (Length.USUAL, Length.SHORT, Length.LONG)
_BETWEEN_NAMES = " | "

Wish = Request | Order | Sequel


def button(wish: Wish) -> discord.ui.View:
    label = "Continue" if isinstance(wish, Sequel) else "Again"
    view = discord.ui.View(timeout=None)
    view.add_item(discord.ui.Button(label=label, custom_id=pack(wish)))
    view.stop()  # the button is found by its id, so no view is kept for each reply
    return view


def pack(wish: Wish) -> str:
    match wish:
        case Request():
            manner = wish.anywhere + 2 * _LENGTHS.index(wish.length)
            whole = f"A{wish.lines}{wish.wildness[0]}{manner}"
            whole += f"{_tag(wish.source)}{_tag(wish.mix)}{wish.user:x}:{wish.seed}"
        case Order():
            whole = f"W{wish.form}{_tag(wish.source)}:{wish.seed}"
        case Sequel():
            whole = f"C{_tag(wish.source)}{wish.part}:{_BETWEEN_NAMES.join(wish.cast)}"
    # A seed of some 70 characters or more loses its last words.
    return whole if len(whole) <= _LONGEST else whole[: _LONGEST + 1].rsplit(" ", 1)[0][:_LONGEST]


def unpack(custom_id: str, sources: list[str]) -> Wish:
    names = {_tag(name): name for name in ("", *sources)}
    found = PATTERN.fullmatch(custom_id)
    assert found

    def source(group: str) -> str:
        if found[group] not in names:
            raise BabbleError("That corpus has been removed.")
        return names[found[group]]

    if found["form"]:
        return Order(Form(found["form"]), source("order_source"), found["order_seed"])
    if found["part"]:
        cast = found["cast"].split(_BETWEEN_NAMES)
        return Sequel(source("sequel_source"), cast, int(found["part"]))
    length, anywhere = divmod(int(found["manner"]), 2)
    return Request(
        found["seed"],
        source("source"),
        source("mix"),
        int(found["user"], 16),
        int(found["lines"]),
        next(wildness for wildness in Wildness if wildness[0] == found["wildness"]),
        bool(anywhere),
        _LENGTHS[length],
    )


def _tag(name: str) -> str:
    return f"{crc32(name.encode()) >> 8:06x}"
