"""Changing a chain's counts: rows are merged into the pages that they belong to."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from bot.errors import StoreError
from bot.store.connection import Db, insert, listed
from bot.store.rows import COUNT, Packer, Rows, ceiling, joined, key_of, searchable

PAGE_ROWS = 256
_PAGES_AT_ONCE = 256
_MISCOUNTED = "The counts do not match the messages. Run `babble doctor --rebuild`."

# A row belongs to the first page that ends at or after it, or else to the last page.
_PAGE_OF_ROW = """
    SELECT id, last, data FROM pages WHERE id = coalesce(
        (SELECT id FROM pages WHERE chain = ?1 AND last >= ?2 ORDER BY last LIMIT 1),
        (SELECT id FROM pages WHERE chain = ?1 ORDER BY last DESC LIMIT 1))
"""


def change(db: Db, chain: int, rows: Rows, sign: int, packer: Packer) -> None:
    """Add sorted rows to a chain's counts (sign 1), or take them away (sign -1)."""
    while len(rows):
        pages, reach = _pages_for(db, chain, rows, packer)
        merged = _merge(joined(list(pages.values())), rows[:reach], sign)
        # Untouched pages may lie between these, so the old borders must stay.
        borders = [ceiling(key_of(page, -1)) for page in pages.values()][:-1]
        cuts = searchable(merged).searchsorted(np.array(borders, "S20")).tolist()
        db.execute(
            "DELETE FROM pages WHERE id IN (SELECT value FROM json_each(?))", [listed(pages)]
        )
        insert(
            db,
            "INSERT INTO pages (chain, last, size, total, data) VALUES {}",
            [(chain, *page) for page in _paginate(merged, cuts, packer)],
        )
        rows = rows[reach:]


def _pages_for(db: Db, chain: int, rows: Rows, packer: Packer) -> tuple[dict[int, Rows], int]:
    """The first pages that the rows touch, and how many of the rows those pages take."""
    pages: dict[int, Rows] = {}
    find = searchable(rows).searchsorted
    reach = 0
    while reach < len(rows) and len(pages) < _PAGES_AT_ONCE:
        key = key_of(rows, reach)
        found = db.execute(_PAGE_OF_ROW, (chain, key)).fetchone()
        if found is None:
            return pages, len(rows)
        page, last, data = found
        pages[page] = packer.unpack(data)
        reach = int(find(ceiling(last))) if last >= key else len(rows)
    return pages, reach


def _merge(stored: Rows, rows: Rows, sign: int) -> Rows:
    if not len(stored):
        if sign < 0:
            raise StoreError(_MISCOUNTED)
        return rows
    keys = rows.copy()
    keys[:, COUNT] = 0  # so that each sorts just before the stored row that it repeats
    places = searchable(stored).searchsorted(searchable(keys))
    alike = stored.take(places, axis=0, mode="clip")
    same = alike[:, :COUNT].view("u8") == rows[:, :COUNT].view("u8")
    known = same[:, 0] & same[:, 1]
    counts = alike[known, COUNT] + sign * rows[known, COUNT].astype(np.int64)
    stored[places[known], COUNT] = counts
    if sign < 0:
        if not known.all() or counts.min() < 0:
            raise StoreError(_MISCOUNTED)
        return stored.compress(stored[:, COUNT] > 0, axis=0)
    merged = np.insert(searchable(stored), places[~known], searchable(rows)[~known])
    return merged.view(rows.dtype).reshape(-1, 5)


def _paginate(
    rows: Rows, cuts: list[int], packer: Packer
) -> Iterator[tuple[bytes, int, int, bytes]]:
    totals = np.concatenate([[0], np.cumsum(rows[:, COUNT], dtype=np.int64)])
    for start, stop in pairwise([0, *cuts, len(rows)]):
        parts = -((start - stop) // PAGE_ROWS)
        for part in range(parts):
            low = start + (stop - start) * part // parts
            high = start + (stop - start) * (part + 1) // parts
            total = int(totals[high] - totals[low])
            yield key_of(rows, high - 1), high - low, total, packer.pack(rows[low:high])
