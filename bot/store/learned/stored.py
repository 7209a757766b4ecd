"""Volumes, tails and excerpts, whose parts are read from the database as they are needed."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import fields
from enum import StrEnum
from functools import cached_property
from itertools import filterfalse
from typing import Any, NamedTuple

import msgspec
import numpy as np

from bot.errors import StoreError
from bot.model import Message, Origin
from bot.store.learned import blobs
from bot.store.scope import Store
from bot.volumes import making
from bot.volumes.records import Headers, Text
from bot.volumes.vocabulary import Mask, Vocabulary
from bot.volumes.volume import COUNTS, RECORDS, Volume

_GROWTH = {Text: 1.15, Vocabulary: 1.5}  # in use, they also hold where lines or words start
_MESSAGES = msgspec.msgpack.Decoder(list[Message])
_ORIGINS = msgspec.json.Decoder(tuple[Origin, ...])


class State(StrEnum):
    STAGED = "staged"  # its import is not finished
    SHELVED = "shelved"
    DAMAGED = "damaged"  # its records cannot be read
    DISCARDED = "discarded"  # only waiting to be wiped


class Damaged(StoreError):
    """A volume, or without one the source's tail, needs mending."""

    def __init__(self, source: int, volume: int = 0) -> None:
        super().__init__("Some learned text is damaged. Run `babble doctor --rebuild`.")
        self.source, self.volume = source, volume


class Row(NamedTuple):
    """Of the table `volumes`."""

    id: int
    server: int
    source: int
    state: str
    import_id: int
    stamp: int
    messages: int
    lines: int
    tokens: int
    bytes: int
    first_id: int
    last_id: int
    origins: str
    dropped: Any


class Remembered(Volume):
    """A volume whose parts are kept between requests."""

    def __init__(self, store: Store, slot: Hashable, version: object) -> None:
        super().__init__()
        self.store, self.slot, self.version = store, slot, version

    def _fetch(self, kind: type[Any]) -> Any:
        def sized() -> tuple[Any, int]:
            part = self._make(kind)
            size = _GROWTH.get(kind, 1) * sum(
                getattr(part, field.name).nbytes for field in fields(part)
            )
            return part, int(size)

        return self.store.recall((self.slot, kind.__name__), self.version, sized)

    def _make(self, kind: type[Any]) -> Any:
        return super()._fetch(kind)


class Stored(Remembered):
    """A volume or a tail as it lies in the database, with any dropped messages still in it."""

    source: int
    dropped: bytes | None = None

    @property
    def origins(self) -> Sequence[Origin]:
        return self.headers.origins

    def may_hold(self, first: int, last: int) -> bool:
        """Messages with ids in this range."""
        return True

    @property
    def present(self) -> Mask:
        if not self.dropped:
            return np.ones(len(self.headers), np.bool_)
        bits = np.unpackbits(np.frombuffer(self.dropped, np.uint8), count=len(self.headers))
        return ~bits.view(np.bool_)

    @property
    def present_messages(self) -> int:
        """Those that have words."""
        if not self.dropped:
            return self.messages
        return int(np.count_nonzero(self.headers.lines[self.present]))

    def heard(
        self, is_heard: Callable[[Origin], bool] = lambda _: True, author: int = 0
    ) -> Volume | None:
        """Its present messages that pass a test, and are by an author if one is given."""
        origins = self.origins
        unheard = frozenset(filterfalse(is_heard, origins))
        if len(unheard) == len(origins):
            return None
        volume = _Excerpt(self, unheard, author) if unheard or author or self.dropped else self
        return volume if volume.lines else None


class Shelved(Stored):
    def __init__(self, store: Store, row: Row) -> None:
        super().__init__(store, row.id, row.stamp)
        self.row, self.source, self.dropped = row, row.source, row.dropped

    @property
    def origins(self) -> Sequence[Origin]:
        listed = self.row.origins
        return self.store.recall(
            (self.slot, "origins"), listed, lambda: (_ORIGINS.decode(listed), 5 * len(listed))
        )

    @property
    def messages(self) -> int:
        return self.row.messages

    @property
    def lines(self) -> int:
        return self.row.lines

    @property
    def tokens(self) -> int:
        return self.row.tokens

    def may_hold(self, first: int, last: int) -> bool:
        return self.row.first_id <= last and first <= self.row.last_id

    def contents(self, kind: type[Any]) -> memoryview:
        """A part as it is in the file."""
        query = "SELECT data FROM parts WHERE volume = ? AND name = ?"
        row = self.store.db.execute(query, (self.row.id, kind.__name__)).fetchone()
        try:
            return blobs.unwrap(row[0] if row else b"")
        except blobs.Unreadable:
            raise Damaged(self.source, self.row.id) from None

    def _make(self, kind: type[Any]) -> Any:
        if kind in (*RECORDS, *COUNTS):
            return blobs.unpack(kind, self.contents(kind))
        return super()._make(kind)


class Tail(Stored):
    """Cleaned messages as they came. They are tokenized and counted when they are asked for."""

    def __init__(self, store: Store, source: int, blob: bytes | None) -> None:
        super().__init__(store, ("tail", source), hash(blob))
        self.source, self._blob = source, blob

    @cached_property
    def waiting(self) -> list[Message]:
        try:
            return [] if self._blob is None else _MESSAGES.decode(blobs.unwrap(self._blob))
        except blobs.Unreadable:
            raise Damaged(self.source) from None

    @property
    def is_readable(self) -> bool:
        try:
            return self._blob is None or bool(self.waiting)
        except Damaged:
            return False

    @cached_property
    def _tokenized(self) -> Volume:
        return making.from_messages(self.waiting)

    def _make(self, kind: type[Any]) -> Any:
        if kind is Headers:
            return Headers.of(self.waiting)
        return self._tokenized.part(kind) if kind in RECORDS else super()._make(kind)


class _Excerpt(Remembered):
    """Everything is counted anew from its own messages, so nothing tells of the others."""

    def __init__(self, whole: Stored, unheard: frozenset[Origin], author: int) -> None:
        super().__init__(whole.store, (whole.slot, unheard, author), (whole.version, whole.dropped))
        self._whole, self._unheard, self._author = whole, unheard, author

    @cached_property
    def _kept(self) -> Mask:
        headers = self._whole.headers
        kept = self._whole.present & ~headers.having(self._unheard.__contains__)
        return kept & (headers.author == self._author) if self._author else kept

    @cached_property
    def _totals(self) -> tuple[int, int]:
        def count() -> tuple[tuple[int, int], int]:
            lines = self._whole.headers.lines[self._kept]
            return (int(np.count_nonzero(lines)), int(lines.sum())), 0

        return self.store.recall((self.slot, "totals"), self.version, count)

    @property
    def messages(self) -> int:
        return self._totals[0]

    @property
    def lines(self) -> int:
        return self._totals[1]

    def _fetch(self, kind: type[Any]) -> Any:
        return self._whole.vocabulary if kind is Vocabulary else super()._fetch(kind)

    def _make(self, kind: type[Any]) -> Any:
        if kind is Headers:
            return self._whole.headers.only(self._kept)
        if kind is Text:
            return self._whole.text.only(np.repeat(self._kept, self._whole.headers.lines))
        return super()._make(kind)
