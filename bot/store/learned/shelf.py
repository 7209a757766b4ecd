"""Reading a source's messages: its volumes, its tail, and excerpts of those."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import fields
from enum import StrEnum
from functools import cached_property
from itertools import filterfalse
from typing import Any, NamedTuple

import msgspec
import numpy as np

from bot.errors import StoreError
from bot.model import EARLIEST, LATEST, Message, Origin
from bot.store.learned import blobs
from bot.store.scope import Store
from bot.volumes import making
from bot.volumes.counts import Prints
from bot.volumes.records import Headers, Text
from bot.volumes.vocabulary import Mask, Numbers, Vocabulary
from bot.volumes.volume import COUNTS, RECORDS, Volume

_GROWTH = {Text: 1.15, Vocabulary: 1.5}  # in use, they also hold where lines or words start
_MANY_LINES = 10_000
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


class _Remembered(Volume):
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
            return part, int(size) + (len(self.version) if isinstance(self.version, bytes) else 0)

        return self.store.recall((self.slot, kind.__name__), self.version, sized)

    def _make(self, kind: type[Any]) -> Any:
        return super()._fetch(kind)


class Stored(_Remembered):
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
        super().__init__(store, ("tail", source), blob)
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


class _Excerpt(_Remembered):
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


def volumes(store: Store, source: int | None = None, *states: State) -> list[Shelved]:
    """A source's volumes, or all the server's, oldest first. By default, those that are in use."""
    query = "SELECT * FROM volumes WHERE server = ? AND source = coalesce(?, source) ORDER BY id"
    rows = map(Row._make, store.db.execute(query, (store.server, source)).fetchall())
    return [Shelved(store, each) for each in rows if each.state in (states or [State.SHELVED])]


def tail(store: Store, source: int) -> Tail:
    row = store.db.execute("SELECT data FROM tails WHERE source = ?", (source,)).fetchone()
    return Tail(store, source, row and row[0])


def holding(
    store: Store,
    source: int | None = None,
    first: int = EARLIEST,
    last: int = LATEST,
    *,
    staged: bool = False,
) -> list[Stored]:
    """All that may hold messages with ids in a range: of a source, or of all the server's."""
    states = [State.SHELVED, State.STAGED] if staged else []
    found: list[Stored] = [
        volume for volume in volumes(store, source, *states) if volume.may_hold(first, last)
    ]
    tails = store.db.execute(
        """SELECT source, data FROM sources JOIN tails ON source = id
           WHERE server = ? AND id = coalesce(?, id)""",
        (store.server, source),
    )
    return found + [Tail(store, *row) for row in tails.fetchall()]


def check_readable(store: Store, source: int) -> None:
    """Raise now what reading the source's records would raise later."""
    for volume in volumes(store, source):
        for kind in RECORDS:
            volume.contents(kind)


def heard(
    store: Store,
    source: int | None,
    is_heard: Callable[[Origin], bool] = lambda _: True,
    author: int = 0,
) -> list[Volume]:
    """The text that is in use and passes a test, oldest first."""
    found = (stored.heard(is_heard, author) for stored in holding(store, source))
    return [volume for volume in found if volume]


def any_heard(store: Store, source: int, is_heard: Callable[[Origin], bool]) -> bool:
    return any(stored.heard(is_heard) for stored in holding(store, source))


def prints(found: Sequence[Volume]) -> list[Numbers]:
    """The volumes' prints. Those of the large ones, which seldom change, come sorted together."""
    large = [each for each in found if isinstance(each, _Remembered) and each.lines > _MANY_LINES]
    if len(large) < 3:
        return [volume.part(Prints).hashes for volume in found]

    def sort() -> tuple[Numbers, int]:
        hashes = np.sort(np.concatenate([volume.part(Prints).hashes for volume in large]))
        return hashes, hashes.nbytes

    slots, versions = zip(*[(volume.slot, volume.version) for volume in large], strict=True)
    together = large[0].store.recall(("prints", slots), versions, sort)
    return [together, *(volume.part(Prints).hashes for volume in found if volume not in large)]
