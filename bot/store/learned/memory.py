"""What is kept between requests, for all servers together, within a bound."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

MOST_BYTES = 64_000_000  # holds what lines are made from for about a million messages
_BYTES_AN_ENTRY = 2_000  # the objects around its arrays


class _Entry(NamedTuple):
    version: object
    value: Any
    size: int


class Memory:
    """A value is used again only for the very version that it was made from, so none is stale."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self.size = 0
        self.era = 0  # how often something was forgotten
        self._most_bytes = most_bytes
        self._entries: OrderedDict[tuple[int, Hashable], _Entry] = OrderedDict()
        self._slots: defaultdict[int, set[Hashable]] = defaultdict(set)
        self._lock = threading.Lock()

    def recall(
        self,
        server: int,
        era: int,
        slot: Hashable,
        version: object,
        make: Callable[[], tuple[T, int]],
    ) -> T:
        """The value in a slot. `make` gives a new one, and its size.

        `era` is from before the caller's transaction, which may see text that is forgotten by now.
        """
        with self._lock:
            entry = self._entries.get((server, slot))
            if entry and entry.version == version:
                self._entries.move_to_end((server, slot))
                kept: T = entry.value
                return kept
        value, size = make()
        with self._lock:
            if era == self.era:
                self._remove(server, slot)
                self._add(server, slot, _Entry(version, value, size + _BYTES_AN_ENTRY))
        return value

    def forget(self, server: int | None = None) -> None:
        """Keep nothing of a server, or of any."""
        with self._lock:
            self.era += 1
            for each in list(self._slots) if server is None else [server]:
                for slot in self._slots.pop(each, ()):
                    self.size -= self._entries.pop((each, slot)).size

    def _add(self, server: int, slot: Hashable, entry: _Entry) -> None:
        self._entries[server, slot] = entry
        self._slots[server].add(slot)
        self.size += entry.size
        while self.size > self._most_bytes:
            self._remove(*next(iter(self._entries)))

    def _remove(self, server: int, slot: Hashable) -> None:
        if entry := self._entries.pop((server, slot), None):
            self._slots[server].remove(slot)
            self.size -= entry.size
