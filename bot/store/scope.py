"""The handle through which a use case reaches the database."""

import math
from collections.abc import Callable, Hashable
from typing import TypeVar

from bot.store.database.connection import Db
from bot.store.learned.memory import Memory

T = TypeVar("T")


class Store:
    """One server's part of the database, for one transaction. It must be made before that starts.

    The store's functions note here what is left to do after the commit.
    """

    def __init__(self, db: Db, server: int, memory: Memory, quota: float = math.inf) -> None:
        self.db = db
        self.server = server
        self.quota = quota  # bytes
        self.unlearned = False  # some text is out of use, and may still be in the file
        self.untidy = False  # a tail is due to be folded, or two volumes to be merged
        self._memory = memory
        self._era = memory.era

    def recall(self, slot: Hashable, version: object, make: Callable[[], tuple[T, int]]) -> T:
        return self._memory.recall(self.server, self._era, slot, version, make)
