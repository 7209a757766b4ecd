"""The only code that changes learned text. A volume's counts are always written with its records.

New messages join a tail, which is folded into a volume, which is merged with its small
neighbours. An unlearned message is marked as dropped at once, and wiped when its volume is
written anew. No step takes longer than writing one volume does.
"""

import logging
import secrets
from collections.abc import Sequence
from itertools import compress, pairwise

import msgspec
import numpy as np

from bot.model import Message
from bot.store.database.connection import Db, number
from bot.store.learned import blobs, shelf
from bot.store.learned.stored import Damaged, Shelved, State, Stored, Tail
from bot.store.scope import Store
from bot.volumes import making
from bot.volumes.vocabulary import Mask
from bot.volumes.volume import COUNTS, RECORDS, Volume

log = logging.getLogger(__name__)

TAIL_BYTES = 20_000  # some 200 messages, which a request can tokenize in a few milliseconds
_OVERDUE = 5  # a tail of this many times that size is folded without waiting for a quiet moment
_MERGE_RATIO = 8  # a volume takes in the next once that is an eighth of its size


def add(store: Store, source: int, messages: Sequence[Message]) -> None:
    """Store cleaned messages that are not stored yet."""
    size = _write_tail(store, source, [*shelf.tail(store, source).waiting, *messages])
    if size > _OVERDUE * TAIL_BYTES:
        _fold(store, shelf.tail(store, source))
    store.untidy |= size > TAIL_BYTES


def shelve(store: Store, source: int, volume: Volume, staged_for: int = 0) -> None:
    """Store a volume. One that is staged for an import is out of use until `publish`."""
    state = State.STAGED if staged_for else State.SHELVED
    _write(store, None, source, state, staged_for, volume)


def publish(store: Store, import_id: int) -> None:
    store.db.execute(
        """UPDATE volumes SET state = ?, import_id = 0
           WHERE server = ? AND state = ? AND import_id = ?""",
        (State.SHELVED, store.server, State.STAGED, import_id),
    )
    store.untidy = True


def to_unlearn_from(store: Store, first: int, last: int) -> list[Stored]:
    """All that may hold messages with ids in a range, in any source or file that is being read.

    A damaged volume that may hold one is discarded whole, since nobody can tell what it holds.
    """
    damaged = shelf.volumes(store, None, State.DAMAGED)
    discard(store, [each for each in damaged if each.may_hold(first, last)])
    return shelf.holding(store, None, first, last, staged=True)


def drop(store: Store, stored: Stored, unwanted: Mask) -> int:
    """Take messages out of use. Returns how many of them were in use."""
    present = stored.present
    if not (unwanted := unwanted & present).any():
        return 0
    kept = present & ~unwanted
    stored.dropped = np.packbits(~kept).tobytes()  # the caller may drop more from it
    if isinstance(stored, Tail):
        _write_tail(store, stored.source, list(compress(stored.waiting, kept)))
    elif isinstance(stored, Shelved):
        query = "UPDATE volumes SET dropped = ? WHERE id = ?"
        store.db.execute(query, (stored.dropped, stored.row.id))
    store.unlearned = True
    return int(np.count_nonzero(unwanted))


def discard(store: Store, volumes: Sequence[Shelved]) -> None:
    for volume in volumes:
        _set_state(store, volume, State.DISCARDED)
        store.unlearned = True


def discard_source(store: Store, source: int) -> None:
    discard(store, shelf.volumes(store, source, *State))
    _write_tail(store, source, [])
    store.unlearned = True


def tidy(store: Store) -> None:
    """Fold one tail or merge two volumes, if that is due."""
    by_source: dict[int, list[Shelved]] = {}
    for stored in shelf.holding(store):
        if isinstance(stored, Shelved):
            by_source.setdefault(stored.source, []).append(stored)
        elif isinstance(stored, Tail) and len(msgspec.msgpack.encode(stored.waiting)) > TAIL_BYTES:
            _fold(store, stored)
            return
    for volumes in by_source.values():
        for later, earlier in pairwise(reversed(volumes)):
            fits = earlier.tokens + later.tokens <= making.MOST_TOKENS
            if fits and earlier.tokens <= _MERGE_RATIO * later.tokens:
                _rewrite(store, earlier, later)
                store.untidy = True
                return


def wipe(store: Store) -> bool:
    """Remove one volume's unlearned text from the database. False if none is left."""
    found = shelf.volumes(store, None, *State)
    for volume in found:
        if volume.row.state == State.DISCARDED:
            _delete(store, volume)
            return True
    for volume in found:
        if volume.dropped:
            _rewrite(store, volume)
            return True
    return False


def unwiped_servers(db: Db) -> list[int]:
    query = "SELECT DISTINCT server FROM volumes WHERE dropped IS NOT NULL OR state = ?"
    return [server for (server,) in db.execute(query, (State.DISCARDED,))]


def size(store: Store) -> int:
    """The bytes that count against the server's quota."""
    query = "SELECT sum(bytes) FROM volumes WHERE server = ? AND state != ?"
    return number(store.db, query, store.server, State.DISCARDED)


def damage_in(stored: Stored) -> Damaged | None:
    """None if it can be read, and its counts are what its records add up to."""
    if isinstance(stored, Tail) and not stored.is_readable:
        return Damaged(stored.source)
    if isinstance(stored, Shelved) and not _is_counted_rightly(stored):
        return Damaged(stored.source, stored.row.id)
    return None


def _is_counted_rightly(volume: Shelved) -> bool:
    try:
        fresh = _recounted(volume)
        totals = volume.messages, volume.lines, volume.tokens
        return totals == (fresh.messages, fresh.lines, fresh.tokens) and all(
            bytes(volume.contents(kind)) == blobs.pack(fresh.part(kind)) for kind in COUNTS
        )
    except Damaged:
        return False


def mend(store: Store, damage: Damaged) -> None:
    """Count a volume again from its records. If those are damaged, set it aside."""
    if not damage.volume:
        _mend_tail(store, damage.source)
    for volume in shelf.volumes(store, damage.source, State.SHELVED, State.STAGED):
        if volume.row.id == damage.volume:
            _mend_volume(store, volume)


def _mend_tail(store: Store, source: int) -> None:
    if not shelf.tail(store, source).is_readable:  # another write may have mended it meanwhile
        log.error("The newest messages of server %d are damaged, and are lost.", store.server)
        _write_tail(store, source, [])


def _mend_volume(store: Store, volume: Shelved) -> None:
    try:
        fresh = _recounted(volume)
    except Damaged:
        log.error(
            "%d messages of server %d are damaged, and are set aside. A backfill, a new "
            "import or a backup brings them back.",
            *(volume.messages, store.server),
        )
        if volume.dropped:  # those cannot be wiped by themselves
            discard(store, [volume])
        else:
            _set_state(store, volume, State.DAMAGED)
    else:
        log.warning("Counts of server %d were damaged, and are made anew.", store.server)
        _replace(store, volume, making.excerpt(fresh, volume.present))


def _recounted(volume: Shelved) -> Volume:
    return Volume(*(blobs.unpack(kind, volume.contents(kind)) for kind in RECORDS))


def _write_tail(store: Store, source: int, messages: Sequence[Message]) -> int:
    if not messages:
        store.db.execute("DELETE FROM tails WHERE source = ?", (source,))
        return 0
    contents = msgspec.msgpack.encode(messages)
    store.db.execute(
        "INSERT INTO tails VALUES (?, ?) ON CONFLICT (source) DO UPDATE SET data = excluded.data",
        (source, blobs.wrap(store.db, contents)),
    )
    return len(contents)


def _fold(store: Store, tail: Tail) -> None:
    for messages in making.batches(tail.waiting):
        shelve(store, tail.source, making.from_messages(messages))
    _write_tail(store, tail.source, [])
    store.untidy = True


def _rewrite(store: Store, first: Shelved, *others: Shelved) -> None:
    """Put one volume with all their present messages in the place of the first."""
    _replace(store, first, *(making.excerpt(each, each.present) for each in (first, *others)))
    for other in others:
        _delete(store, other)


def _replace(store: Store, old: Shelved, *new: Volume) -> None:
    volume = making.merged(new)
    _delete(store, old)
    if len(volume.headers):
        _write(store, old.row.id, old.source, State(old.row.state), old.row.import_id, volume)


def _write(
    store: Store, volume_id: int | None, source: int, state: State, import_id: int, volume: Volume
) -> None:
    db, ids = store.db, volume.headers.id
    parts = {kind: blobs.wrap(db, blobs.pack(volume.part(kind))) for kind in (*RECORDS, *COUNTS)}
    row = (
        *(volume_id, store.server, source, state, import_id, secrets.randbits(63)),
        *(volume.messages, volume.lines, volume.tokens, sum(map(len, parts.values()))),
        *(int(ids.min()), int(ids.max()), msgspec.json.encode(volume.headers.origins).decode()),
    )
    volume_id = db.execute(f"INSERT INTO volumes VALUES ({'?,' * len(row)} NULL)", row).lastrowid
    for kind, blob in parts.items():
        db.execute("INSERT INTO parts VALUES (?, ?, ?)", (volume_id, kind.__name__, blob))


def _set_state(store: Store, volume: Shelved, state: State) -> None:
    store.db.execute("UPDATE volumes SET state = ? WHERE id = ?", (state, volume.row.id))


def _delete(store: Store, volume: Shelved) -> None:
    store.db.execute("DELETE FROM parts WHERE volume = ?", (volume.row.id,))
    store.db.execute("DELETE FROM volumes WHERE id = ?", (volume.row.id,))
