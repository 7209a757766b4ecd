"""Finding and reading the records of learned messages."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.model import EARLIEST, LATEST
from bot.store.connection import Db, listed, number
from bot.store.rows import TOKEN
from bot.store.sources import Chain
from bot.store.vocabulary import spellings

_BATCH = 10_000


class Record(NamedTuple):
    id: int
    chain: int
    author: int
    channel: int
    thread: int
    edited: int
    import_id: int
    tokens: bytes


@dataclass(frozen=True)
class Selection:
    """The messages of a server that fit every field which is set."""

    server: int
    source: int = 0
    ids: Collection[int] | None = None
    author: int = 0
    channel: int = 0  # a thread, or a channel with its threads
    first: int = EARLIEST
    last: int = LATEST
    import_id: int = 0
    outside_room: int | None = None  # governed by `channel`'s settings, and in another room


def _conditions(selection: Selection, source: int) -> tuple[str, dict[str, object]]:
    """The FROM and WHERE clauses for one source. Only fixed text goes into them."""
    index, tests = "", ["source = :source"]
    if selection.ids is not None:
        # The unary plus keeps the planner on the list of ids.
        tests.append("id IN (SELECT value FROM json_each(:ids)) AND +id BETWEEN :first AND :last")
    else:
        tests.append("id BETWEEN :first AND :last")
    if selection.author:
        index = "INDEXED BY messages_by_author"
        tests.append("author = :author AND chain IN (SELECT id FROM chains WHERE source = :source)")
    if selection.channel:
        tests.append(":channel IN (channel, thread)")
    if selection.import_id:
        tests.append("import = :import_id")
    if selection.outside_room is not None:
        tests.append(
            """chain IN (SELECT id FROM chains WHERE source = :source AND room != :outside_room)
               AND thread NOT IN
                   (SELECT id FROM channels WHERE server = :server AND id != :channel)"""
        )
    values = vars(selection) | {"source": source, "ids": listed(selection.ids or ())}
    return f"FROM messages {index} WHERE {' AND '.join(tests)}", values


def _sources(db: Db, selection: Selection) -> list[int]:
    if selection.source:
        return [selection.source]
    rows = db.execute("SELECT id FROM sources WHERE server = ?", (selection.server,))
    return [source for (source,) in rows]


def count(db: Db, selection: Selection) -> int:
    total = 0
    for source in _sources(db, selection):
        conditions, values = _conditions(selection, source)
        total += db.execute(f"SELECT count(*) {conditions}", values).fetchone()[0]
    return total


def batches(db: Db, selection: Selection, limit: int = -1) -> Iterator[tuple[int, list[Record]]]:
    """The selected records by source, oldest first. They may be deleted along the way."""
    for source in _sources(db, selection):
        conditions, values = _conditions(selection, source)
        query = f"""SELECT id, chain, author, channel, thread, edited, import, tokens
                    {conditions} ORDER BY id LIMIT :size"""
        while limit:
            size = values["size"] = _BATCH if limit < 0 else min(limit, _BATCH)
            found = list(map(Record._make, db.execute(query, values).fetchall()))
            if found:
                yield source, found
                limit -= len(found)
            if len(found) < size or found[-1].id == LATEST:
                break
            values["first"] = found[-1].id + 1


def packed_by_chain(found: Sequence[Record]) -> dict[int, list[bytes]]:
    packed = defaultdict(list)
    for record in found:
        packed[record.chain].append(record.tokens)
    return packed


def lines_of(db: Db, found: Sequence[Record]) -> list[list[list[str]]]:
    """Each record's tokens, line by line."""
    texts = {
        chain: spellings(db, chain, np.unique(np.frombuffer(b"".join(parts), TOKEN)).tolist())
        for chain, parts in packed_by_chain(found).items()
    }
    messages = []
    for record in found:
        lines: list[list[str]] = [[]]
        for token in np.frombuffer(record.tokens, TOKEN).tolist():
            if token:
                lines[-1].append(texts[record.chain][token])
            else:
                lines.append([])
        messages.append(lines[:-1])
    return messages


def edit_times(db: Db, source: int, ids: Collection[int]) -> dict[int, int]:
    """When each of the stored messages among `ids` was last edited."""
    if not number(
        db,
        "SELECT 1 FROM messages WHERE source = ? AND id BETWEEN ? AND ? LIMIT 1",
        source,
        min(ids, default=0),
        max(ids, default=0),
    ):
        return {}
    return dict(
        db.execute(
            """SELECT id, edited FROM messages
               WHERE source = ? AND id IN (SELECT value FROM json_each(?))""",
            (source, listed(ids)),
        )
    )


def ids_in(db: Db, source: int, place: int, after: int, before: int) -> set[int]:
    """The messages between two ids in a thread, or in a channel itself."""
    rows = db.execute(
        """SELECT id FROM messages
           WHERE source = ? AND id > ? AND id < ? AND iif(thread, thread, channel) = ?""",
        (source, after, before, place),
    )
    return {message for (message,) in rows}


def threads_of(db: Db, source: int, channel: int) -> set[int]:
    rows = db.execute(
        "SELECT DISTINCT thread FROM messages WHERE source = ? AND channel = ? AND thread",
        (source, channel),
    )
    return {thread for (thread,) in rows}


def newest_by(db: Db, chain: int, author: int, limit: int) -> bytes:
    """The packed tokens of an author's newest messages in a chain."""
    rows = db.execute(
        """SELECT tokens FROM messages INDEXED BY messages_by_author
           WHERE chain = ? AND author = ? ORDER BY source DESC, id DESC LIMIT ?""",
        (chain, author, limit),
    )
    return b"".join([tokens for (tokens,) in rows])


def endings(db: Db, chain: Chain, limit: int) -> list[list[str]]:
    """The last two tokens of some of a chain's messages."""
    rows = db.execute(
        """SELECT DISTINCT substr(tokens, -12, 8) FROM (SELECT tokens FROM messages
           WHERE source = ? AND chain = ? AND length(tokens) >= 12 LIMIT ?)""",
        (chain.source, chain.id, limit),
    )
    pairs = np.frombuffer(b"".join([pair for (pair,) in rows]), TOKEN).reshape(-1, 2)
    texts = spellings(db, chain.id, np.unique(pairs).tolist())
    return [[texts[first], texts[last]] for first, last in pairs.tolist() if first]
