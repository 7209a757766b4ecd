"""Reading one chain. An instance serves one request, so nothing it remembers can go stale."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from bot.store import records
from bot.store.connection import Db, number
from bot.store.rows import (
    CONTEXT,
    COPY_WORDS,
    COUNT,
    KEY_BYTES,
    NEXT,
    ROW_BYTES,
    SPELLING_BITS,
    TOKEN,
    Packer,
    Rows,
    ceiling,
    fingerprints,
    joined,
    transitions,
)
from bot.store.sources import Chain
from bot.store.vocabulary import keys_of
from bot.text.tokens import letters, word_hash

_WHOLE_ROW = np.dtype(f"V{ROW_BYTES}")
_UNKNOWN = b"\xff\xff\xfe"  # a key number that no row has


class Token(NamedTuple):
    text: str
    key: str
    is_word: bool
    share: float  # of all the tokens of its chain


EDGE = Token("", "", False, 1.0)  # the start or the end of a line


class Page:
    """Rows that are read when they are first needed."""

    __slots__ = ("_contents", "_read", "_rows", "_which")

    def __init__(self, read: Callable[[Any], Rows], which: object) -> None:
        self._read, self._which = read, which
        self._rows: Rows | None = None
        self._contents: tuple[list[bytes], list[int]] | None = None

    @property
    def rows(self) -> Rows:
        if self._rows is None:
            self._rows = self._read(self._which)
        return self._rows

    @property
    def contents(self) -> tuple[list[bytes], list[int]]:
        """The rows as bytes, which Python searches faster than it calls numpy, and their counts."""
        if self._contents is None:
            rows = self.rows
            self._contents = (
                rows.view(_WHOLE_ROW).ravel().tolist(),
                rows[:, COUNT].astype(int).tolist(),
            )
        return self._contents


class Stretch(NamedTuple):
    """Neighbouring rows of one page."""

    counts: "Counts"
    page: Page
    start: int
    stop: int
    total: int


class Counts:
    def __init__(self, db: Db, chain: Chain) -> None:
        self.db = db
        self.chain = chain
        self.lines = chain.lines
        self._packer = Packer()
        self._numbers = {"": bytes(3)}
        self._tokens = {0: EDGE}
        self._usual = {0: EDGE}
        self._lasts: list[bytes] = []  # of the pages that have been read, in order
        self._pages: list[Page] = []

    def find(self, keys: Sequence[str]) -> list[Stretch]:
        """The rows that hold one to five keys as their `d`, `c d`, ... or `a b c d e`."""
        numbers = list(map(self._number, reversed(keys)))
        if len(numbers) == 5:
            numbers.append(numbers.pop(0))
        return [] if _UNKNOWN in numbers else self._starting_with(b"".join(numbers))

    def uses(self, key: str) -> bool:
        return self._number(key) != _UNKNOWN

    def followers(self, keys: Sequence[str]) -> dict[str, int]:
        """How often each key follows `keys`; the empty key is the end of the line."""
        rows = joined([found.page.rows[found.start : found.stop] for found in self.find(keys)])
        numbers, which = np.unique(rows[:, NEXT] >> SPELLING_BITS, return_inverse=True)
        counts = np.bincount(which, rows[:, COUNT]).astype(int)
        names = keys_of(self.db, self.chain.id, numbers.tolist()) | {0: ""}
        return dict(zip(map(names.__getitem__, numbers.tolist()), counts.tolist(), strict=True))

    def next_in(self, row: bytes) -> Token:
        token_id = int.from_bytes(row[12:KEY_BYTES])
        if token_id not in self._tokens:
            self._tokens[token_id] = self._read_token("id = ?", token_id)
        return self._tokens[token_id]

    def previous_in(self, row: bytes, known: int) -> Token:
        """The token before the last `known` of a row's context, in its usual spelling."""
        return self._usual_of(int.from_bytes(row[3 * known : 3 * known + 3]))

    def usual(self, key: str) -> Token:
        return self._usual_of(int.from_bytes(self._number(key)))

    def spelled(self, key: str, spelling: str) -> Token | None:
        first = int.from_bytes(self._number(key)) << SPELLING_BITS
        query = """SELECT id FROM tokens
                   WHERE chain = ? AND id BETWEEN ? AND ? AND coalesce(spelling, key) = ?"""
        found = number(self.db, query, self.chain.id, first, first + 255, spelling)
        return self._read_token("id = ?", found) if found else None

    def spelled_after(self, context: Sequence[str], key: str) -> Token | None:
        """A key as it is spelled after a context, if a short search finds it there."""
        wanted = int.from_bytes(self._number(key))
        for found in self.find([*context, key] if len(context) == CONTEXT else context)[:4]:
            rows = found.page.rows[found.start : found.stop]
            if len(rows := rows[rows[:, NEXT] >> SPELLING_BITS == wanted]):
                return self.next_in(rows[rows[:, COUNT].argmax()].tobytes())
        return None

    def is_repeated_by(self, tokens: Sequence[Token]) -> bool:
        """Whether the tokens hold all the words of a long learned line, in a row."""
        words = [word_hash(token.text) for token in tokens if token.is_word]
        runs = [
            word
            for start in range(len(words))
            for stop in range(start + COPY_WORDS, len(words) + 1)
            for word in (*words[start:stop], 0)
        ]
        hashes = np.array(runs, np.uint32)
        prints = joined(fingerprints([(hashes, hashes == 0)]))
        return any(self._starting_with(row.tobytes()[:KEY_BYTES]) for row in prints)

    def _number(self, key: str) -> bytes:
        if key in self._numbers:
            return self._numbers[key]
        row = self.db.execute(
            "SELECT id FROM tokens INDEXED BY tokens_by_key WHERE chain = ? AND key = ? LIMIT 1",
            (self.chain.id, key),
        ).fetchone()
        self._numbers[key] = (row[0] >> SPELLING_BITS).to_bytes(3) if row else _UNKNOWN
        return self._numbers[key]

    def _usual_of(self, key_number: int) -> Token:
        if key_number not in self._usual:
            first = key_number << SPELLING_BITS
            self._usual[key_number] = self._read_token(
                "id BETWEEN ? AND ? ORDER BY count DESC, spelling", first, first + 255
            )
        return self._usual[key_number]

    def _read_token(self, condition: str, *values: int) -> Token:
        token_id, key, text, count = self.db.execute(
            f"""SELECT id, key, coalesce(spelling, key), count FROM tokens
                WHERE chain = ? AND {condition} LIMIT 1""",
            (self.chain.id, *values),
        ).fetchone()
        self._numbers[key] = (token_id >> SPELLING_BITS).to_bytes(3)
        return Token(text, key, bool(letters(text)), count / self.chain.transitions)

    def _starting_with(self, prefix: bytes) -> list[Stretch]:
        top = ceiling(prefix)
        page = self._page_at(prefix)
        found = self._stretch(page, prefix, top)
        rows = page.contents[0]
        if rows and prefix <= rows[-1] <= top:
            found += self._whole_pages(rows[-1], top)
            found += self._stretch(self._page_at(top), prefix, top)
        return found

    def _stretch(self, page: Page, low: bytes, top: bytes) -> list[Stretch]:
        rows, counts = page.contents
        start, stop = bisect_left(rows, low), bisect_right(rows, top)
        return [Stretch(self, page, start, stop, sum(counts[start:stop]))] if start < stop else []

    def _page_at(self, key: bytes) -> Page:
        """The first page that ends at or after `key`; an empty one past the end."""
        index = bisect_left(self._lasts, key)
        if index < len(self._lasts) and self._pages[index].contents[0][0] <= key:
            return self._pages[index]
        found = self.db.execute(
            "SELECT last, data FROM pages WHERE chain = ? AND last >= ? ORDER BY last LIMIT 1",
            (self.chain.id, key),
        ).fetchone()
        if found is None:
            return Page(joined, [])
        if self._lasts[index : index + 1] != [found[0]]:
            self._lasts.insert(index, found[0])
            self._pages.insert(index, Page(self._packer.unpack, found[1]))
        return self._pages[index]

    def _whole_pages(self, after: bytes, top: bytes) -> list[Stretch]:
        # One row, not one for each of a common word's thousands of pages: each row costs the GIL.
        (summary,) = self.db.execute(
            """SELECT group_concat(id || ',' || size || ',' || total) FROM (SELECT id, size, total
               FROM pages WHERE chain = ? AND last > ? AND last <= ? ORDER BY last)""",
            (self.chain.id, after, top),
        ).fetchone()
        numbers = map(int, summary.split(",") if summary else ())
        return [
            Stretch(self, Page(self._read_page, page), 0, size, total)
            for page, size, total in zip(numbers, numbers, numbers, strict=True)
        ]

    def _read_page(self, page: int) -> Rows:
        query = "SELECT data FROM pages WHERE id = ?"
        return self._packer.unpack(self.db.execute(query, (page,)).fetchone()[0])


class AuthorCounts(Counts):
    """The counts of one author's newest messages in a chain, made on the spot."""

    MESSAGES = 10_000

    def __init__(self, db: Db, chain: Chain, author: int) -> None:
        super().__init__(db, chain)
        stream = np.frombuffer(records.newest_by(db, chain.id, author, self.MESSAGES), TOKEN)
        self.lines = int(np.count_nonzero(stream == 0))
        self._page = Page(joined, transitions(stream))

    def _starting_with(self, prefix: bytes) -> list[Stretch]:
        return self._stretch(self._page, prefix, ceiling(prefix))

    def uses(self, key: str) -> bool:
        return bool(self.find([key]))
