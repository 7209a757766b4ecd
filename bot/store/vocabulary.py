"""A chain's tokens while it is being changed: text to ids, and how often each is used."""

from collections.abc import Iterable, Sequence
from itertools import chain, filterfalse
from zlib import crc32

import msgspec
import numpy as np
from numpy.typing import NDArray

from bot.errors import StoreError
from bot.store import upkeep
from bot.store.connection import Db, insert, listed, number
from bot.store.rows import FINGERPRINT, SPELLING_BITS, TOKEN, Stream
from bot.text.tokens import key, letters, split_chunk

LINE_END = "\0"  # cleaning removes it from text, so nobody can type it
_END = bytes(TOKEN.itemsize)
_SPELLINGS = 1 << SPELLING_BITS
_CHUNKS_KEPT = 250_000
_TOKENS_AT_ONCE = 20_000


def word_hash(token: str) -> int:
    """The same for a word in any case or punctuation; zero for marks and emoji."""
    word = letters(token)
    return crc32(word.encode()) | 1 if word else 0


def spellings(db: Db, chain_id: int, ids: Iterable[int]) -> dict[int, str]:
    return dict(
        db.execute(
            """SELECT id, coalesce(spelling, key) FROM tokens
               WHERE chain = ? AND id IN (SELECT value FROM json_each(?))""",
            (chain_id, listed(ids)),
        )
    )


def keys_of(db: Db, chain_id: int, numbers: Iterable[int]) -> dict[int, str]:
    (found,) = db.execute(
        """SELECT json_group_object(value, (SELECT key FROM tokens WHERE chain = ?
               AND id >= value * 256 ORDER BY id LIMIT 1)) FROM json_each(?)""",
        (chain_id, listed(numbers)),
    ).fetchone()
    return msgspec.json.decode(found, type=dict[int, str])


class Vocabulary:
    """Lives inside one transaction, so it is never stale and holds nothing forgotten."""

    def __init__(self, db: Db, chain_id: int) -> None:
        self._db = db
        self._chain = chain_id
        self._chunks: dict[str, bytes] = {}
        self._ids: dict[str, bytes] = {}
        self._newest_of_key: dict[str, int] = {}
        highest = number(db, "SELECT max(id) FROM tokens WHERE chain = ?", chain_id)
        self._last_key = self._last_stored_key = highest >> SPELLING_BITS

    def __len__(self) -> int:
        return len(self._ids)

    def encode(self, messages: Sequence[Sequence[str]]) -> list[bytes]:
        """Each message's packed token ids, from its whitespace-separated chunks."""
        known = self._chunks
        if len(known) > _CHUNKS_KEPT:
            known.clear()
        known[LINE_END] = _END
        new = dict.fromkeys(filterfalse(known.__contains__, chain.from_iterable(messages)))
        splits = list(map(split_chunk, new))
        self._number(chain.from_iterable(splits))
        join, token_id, chunk_ids = b"".join, self._ids.__getitem__, known.__getitem__
        known.update(zip(new, [join(map(token_id, split)) for split in splits], strict=True))
        return [join(map(chunk_ids, chunks)) for chunks in messages]

    def encode_tokens(self, messages: Sequence[Sequence[Sequence[str]]]) -> list[bytes]:
        """The same, from each message's lines of tokens."""
        self._number(token for lines in messages for line in lines for token in line)
        return [
            b"".join(b"".join(map(self._ids.__getitem__, line)) + _END for line in lines)
            for lines in messages
        ]

    def _number(self, tokens: Iterable[str]) -> None:
        ids, newest = self._ids, self._newest_of_key
        keys = {token: key(token) for token in filterfalse(ids.__contains__, tokens)}
        if self._last_stored_key:
            self._load(set(keys.values()).difference(newest))
        for token, token_key in keys.items():
            if token in ids:
                continue
            token_id = newest.get(token_key, 0)
            if not token_id:
                self._last_key += 1
                token_id = self._last_key << SPELLING_BITS
            elif (token_id + 1) % _SPELLINGS:  # past 256 spellings, the last one stands in
                token_id += 1
            newest[token_key] = token_id
            ids[token] = token_id.to_bytes(TOKEN.itemsize, "little")
        if self._last_key >= FINGERPRINT:
            raise StoreError("A chain has reached its limit of 16 million different words.")

    def _load(self, keys: set[str]) -> None:
        for token_id, token_key, token in self._db.execute(
            """SELECT id, key, coalesce(spelling, key) FROM tokens INDEXED BY tokens_by_key
               WHERE chain = ? AND key IN (SELECT value FROM json_each(?)) ORDER BY key, id""",
            (self._chain, listed(keys)),
        ):
            self._ids[token] = token_id.to_bytes(TOKEN.itemsize, "little")
            self._newest_of_key[token_key] = token_id

    def save(self, used: Stream, changes: NDArray[np.int64]) -> tuple[NDArray[np.uint32], int]:
        """Store the change in each used token's count. The vocabulary is spent afterwards.

        Returns the word hashes by key number, and the change in the number of different words.
        """
        self._chunks.clear()
        self._newest_of_key.clear()
        tokens = list(self._ids)
        ids, firsts = np.unique(
            np.fromiter(self._ids.values(), "S4").view(TOKEN), return_index=True
        )
        self._ids.clear()
        at_hand = np.isin(used, ids)
        names = np.empty(len(used), object)
        names[at_hand] = np.array(tokens, object)[firsts[ids.searchsorted(used[at_hand])]]
        if not at_hand.all():
            missing = used[~at_hand].tolist()
            names[~at_hand] = list(
                map(spellings(self._db, self._chain, missing).__getitem__, missing)
            )

        key_numbers = used >> SPELLING_BITS
        hashes = np.zeros(self._last_key + 1, np.uint32)
        hashes[key_numbers] = np.fromiter(map(word_hash, names), np.uint32, len(names))
        for start in range(0, len(used), _TOKENS_AT_ONCE):
            part = slice(start, start + _TOKENS_AT_ONCE)
            self._count(used[part].tolist(), names[part].tolist(), changes[part].tolist())
        new_words = np.count_nonzero(hashes[self._last_stored_key + 1 :])
        lost_keys = self._drop_unused(used[changes <= 0].tolist())
        return hashes, int(new_words - np.count_nonzero(hashes[lost_keys]))

    def _count(self, ids: list[int], tokens: list[str], changes: list[int]) -> None:
        insert(
            self._db,
            """INSERT INTO tokens VALUES {}
               ON CONFLICT (chain, id) DO UPDATE SET count = count + excluded.count""",
            [
                (self._chain, token_id, token_key, None if token == token_key else token, change)
                for token_id, token, token_key, change in zip(
                    ids, tokens, map(key, tokens), changes, strict=True
                )
            ],
        )

    def _drop_unused(self, ids: list[int]) -> list[int]:
        """Delete the tokens that nothing uses; returns the numbers of the keys that are gone."""
        if not ids:
            return []
        dropped = self._db.execute(
            """DELETE FROM tokens WHERE chain = ? AND id IN (SELECT value FROM json_each(?))
               AND count <= 0 RETURNING id""",
            (self._chain, listed(ids)),
        ).fetchall()
        if dropped:
            upkeep.owe_scrub(self._db)
        rows = self._db.execute(
            """SELECT value FROM json_each(?2) WHERE NOT EXISTS (SELECT 1 FROM tokens
               WHERE chain = ?1 AND id BETWEEN value * 256 AND value * 256 + 255)""",
            (self._chain, listed({token_id >> SPELLING_BITS for (token_id,) in dropped})),
        )
        return [key_number for (key_number,) in rows]
