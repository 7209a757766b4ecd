"""Checking the counts against the records, and building them again from the records."""

import zlib
from collections.abc import Iterator

import numpy as np

from bot.errors import StoreError
from bot.store import records
from bot.store.connection import Db
from bot.store.ledger import Ledger
from bot.store.records import Selection
from bot.store.rows import COUNT, Packer, key_of
from bot.text.tokens import letters


def all_sources(db: Db) -> list[Selection]:
    return [Selection(*row) for row in db.execute("SELECT server, id FROM sources").fetchall()]


def recount(ledger: Ledger, source: Selection) -> None:
    """Throw a source's counts away and count its records again."""
    db = ledger.db
    its_chains = "chain IN (SELECT id FROM chains WHERE source = ?)"
    db.execute(f"DELETE FROM pages WHERE {its_chains}", (source.source,))
    db.execute(f"UPDATE tokens SET count = 0 WHERE {its_chains}", (source.source,))
    db.execute(
        "UPDATE chains SET messages = 0, lines = 0, transitions = 0 WHERE source = ?",
        (source.source,),
    )
    try:
        for _, found in records.batches(db, source):
            ledger.count(found, 1)
        ledger.save()
    except (KeyError, ValueError):
        raise StoreError(
            f"Records of server {source.server} are damaged, so they cannot be counted. Put back "
            f"a backup, or run `babble forget --everything --server {source.server}`."
        ) from None
    db.execute(f"DELETE FROM tokens WHERE {its_chains} AND count = 0", (source.source,))
    for (chain,) in db.execute(
        "SELECT id FROM chains WHERE source = ?", [source.source]
    ).fetchall():
        keys = db.execute("SELECT DISTINCT key FROM tokens WHERE chain = ?", (chain,))
        words = sum(1 for (key,) in keys if letters(key))
        db.execute("UPDATE chains SET words = ? WHERE id = ?", (words, chain))


def checksum(db: Db, source: Selection) -> int:
    """Of everything that is derived from a source's records, however it is cut into pages."""
    total = 0
    for data in _derived(db, source.source):
        total = zlib.crc32(data, total)
    return total


def _derived(db: Db, source: int) -> Iterator[bytes]:
    packer = Packer()
    chains = db.execute("SELECT * FROM chains WHERE source = ? ORDER BY id", (source,)).fetchall()
    for chain in chains:
        yield repr(chain).encode()
        tokens = db.execute("SELECT id, count FROM tokens WHERE chain = ? ORDER BY id", chain[:1])
        while some := tokens.fetchmany(10_000):
            yield np.array(some).tobytes()
        for *summary, data in db.execute(
            "SELECT last, size, total, data FROM pages WHERE chain = ? ORDER BY last", chain[:1]
        ):
            try:
                rows = packer.unpack(data)
            except StoreError:
                yield b"a page is unreadable"
                continue
            yield rows.tobytes()
            if summary != [key_of(rows, -1), len(rows), rows[:, COUNT].sum()]:
                yield b"a page's summary is wrong"
