"""Turning records back into text, as the JSON Lines that `import` reads."""

from collections.abc import Iterator

import msgspec

from bot.errors import BabbleError
from bot.model import SERVER, SHARED_ROOM, Style
from bot.store import channels, records, sources
from bot.store.connection import Db
from bot.store.records import Selection
from bot.text.tokens import untokenize


class _Line(msgspec.Struct, omit_defaults=True):
    """Ids are strings, because many JSON readers round numbers of this size."""

    text: str
    id: str
    author: str = ""
    channel: str = ""
    thread: str = ""
    private_thread: bool = False
    shared: bool = False
    edited: int = 0
    style: Style = Style.CHAT


def export_source(db: Db, server: int, name: str) -> Iterator[bytes]:
    source = sources.find(db, server, name)
    if not source and name != SERVER:
        raise BabbleError("This server has no corpus of that name.")
    return _export(db, Selection(server, source)) if source else iter(())


def export_member(db: Db, server: int, member: int) -> bytes:
    return b"".join(_export(db, Selection(server, author=member)))


def _export(db: Db, selection: Selection) -> Iterator[bytes]:
    has_settings = channels.of_server(db, selection.server)
    encoder = msgspec.json.Encoder()
    for source, found in records.batches(db, selection):
        shared = [chain.id for chain in sources.chains(db, source, [SHARED_ROOM])]
        style = sources.style(db, source)
        yield encoder.encode_lines(
            _Line(
                "\n".join(map(untokenize, lines)),
                str(record.id),
                str(record.author or ""),
                str(record.channel or ""),
                str(record.thread or ""),
                private_thread=record.thread in has_settings,
                shared=bool(selection.server and record.channel and record.chain in shared),
                edited=record.edited,
                style=style,
            )
            for record, lines in zip(found, records.lines_of(db, found), strict=True)
            if lines
        )
