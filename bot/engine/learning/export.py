"""Turning records back into text, as the JSON Lines that `import` reads."""

from collections.abc import Callable, Iterator

import msgspec

from bot.engine.learning import corpora
from bot.engine.speaking import hearing
from bot.engine.usecase import reads_at_length
from bot.errors import BabbleError
from bot.model import LOCAL_SERVER, SERVER, TERMINAL, Message, Style
from bot.store.learned import shelf, sources
from bot.store.scope import Store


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
    reply_to: str = ""
    style: Style = Style.CHAT


@reads_at_length
def export_source(store: Store, name: str, write: Callable[[bytes], object]) -> None:
    source = sources.find(store, name)
    if not source and name != SERVER:
        raise BabbleError("This server has no corpus of that name.")
    shelf.check_readable(store, source)  # a read that meets damage starts again, and writes twice
    for lines in _export(store, source):
        write(lines)


@reads_at_length
def export_member(store: Store, member: int) -> bytes:
    its_sources = sources.named(store).values()
    return b"".join(lines for source in its_sources for lines in _export(store, source, member))


def _export(store: Store, source: int, author: int = 0) -> Iterator[bytes]:
    """A volume at a time. Within one, Discord's messages are in the order of their ids."""
    is_heard, style = hearing.audible(store, TERMINAL), corpora.style_of(store, source)
    encoder = msgspec.json.Encoder()
    remaining = shelf.heard(store, source, author=author)
    while remaining:  # a volume holds on to the parts that it has read
        volume = remaining.pop(0)
        shared = volume.headers.having(is_heard) & (store.server != LOCAL_SERVER)
        pairs = zip(volume.every_message(), shared.tolist(), strict=True)
        in_order = sorted(pairs, key=lambda pair: max(0, pair[0].id))
        yield encoder.encode_lines(
            _line(each, shared, style) for each, shared in in_order if each.text
        )


def _line(message: Message, shared: bool, style: Style) -> _Line:
    return _Line(
        message.text,
        str(message.id),
        str(message.author or ""),
        str(message.channel or ""),
        str(message.thread or ""),
        message.private_thread,
        shared and bool(message.channel),
        message.edited,
        str(message.reply_to or ""),
        style,
    )
