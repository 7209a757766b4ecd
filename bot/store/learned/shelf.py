"""Finding the volumes and the tail of a source, and what of them may be heard."""

from collections.abc import Callable, Sequence

import numpy as np

from bot.model import EARLIEST, LATEST, Origin
from bot.store.learned.stored import Remembered, Row, Shelved, State, Stored, Tail
from bot.store.scope import Store
from bot.volumes.counts import Prints
from bot.volumes.vocabulary import Numbers
from bot.volumes.volume import RECORDS, Volume

_MANY_LINES = 10_000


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
    large = [each for each in found if isinstance(each, Remembered) and each.lines > _MANY_LINES]
    if len(large) < 3:
        return [volume.part(Prints).hashes for volume in found]

    def sort() -> tuple[Numbers, int]:
        hashes = np.sort(np.concatenate([volume.part(Prints).hashes for volume in large]))
        return hashes, hashes.nbytes

    slots, versions = zip(*[(volume.slot, volume.version) for volume in large], strict=True)
    together = large[0].store.recall(("prints", slots), versions, sort)
    return [together, *(volume.part(Prints).hashes for volume in found if volume not in large)]
