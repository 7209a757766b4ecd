"""Use cases as the terminal runs them: one at a time, each to its end."""

import time
from collections.abc import Callable
from functools import partial

from bot.engine.running import steps
from bot.engine.usecase import Mode, P, T, UseCase
from bot.store.database import files
from bot.store.database.connection import Db, writing
from bot.store.learned import ledger
from bot.store.learned.memory import Memory
from bot.store.learned.stored import Damaged
from bot.store.scope import Store

_GAP = 0.02  # seconds between the steps of a long job, in which a running bot gets the lock


class Session:
    def __init__(self, db: Db) -> None:
        self.db = db
        self._memory = Memory()

    def store(self, server: int) -> Store:
        return Store(self.db, server, self._memory)

    def call(self, use_case: UseCase[P, T], server: int, /, *args: P.args, **kwargs: P.kwargs) -> T:
        def work(store: Store) -> T:
            return use_case(store, *args, **kwargs)

        if use_case.only_reads:
            return self._read(server, work)
        result, store = self._write(server, work)
        if store.unlearned or use_case.mode is Mode.ERASE:
            self.wipe(server)
        while store.untidy:
            _, store = self._write(server, ledger.tidy)
        return result

    def wipe(self, server: int) -> None:
        """Leave no trace in the file of what a server has unlearned."""
        while self._write(server, ledger.wipe)[0]:
            pass
        self._memory.forget(server)
        if not files.empty_log(self.db):
            raise steps.log_is_held()

    def _read(self, server: int, work: Callable[[Store], T]) -> T:
        while True:
            try:
                return steps.read(self.store(server), work)
            except Damaged as damage:
                self._write(server, partial(ledger.mend, damage=damage))

    def _write(self, server: int, work: Callable[[Store], T]) -> tuple[T, Store]:
        store, start = self.store(server), time.perf_counter()
        with writing(self.db):
            result = steps.write(store, work)
        if time.perf_counter() - start > _GAP:
            time.sleep(_GAP)
        return result, store
