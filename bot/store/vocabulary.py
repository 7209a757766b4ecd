"""A chain's tokens while it is being changed: text to ids, and how often each is used."""

from array import array
from collections.abc import Collection, Iterable
from itertools import accumulate, pairwise, repeat
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bot.errors import StoreError
from bot.store import upkeep
from bot.store.connection import Db, gathered, insert, listed, number
from bot.store.rows import FINGERPRINT, SPELLING_BITS, TOKEN, Stream
from bot.text.numbering import Numbering
from bot.text.tokens import key, letters

_SPELLINGS = 1 << SPELLING_BITS
_TOKENS_AT_ONCE = 20_000


def word_hash(token: str) -> int:
    """The same for a word in any case or punctuation; zero for marks and emoji."""
    word = letters(token)
    return crc32(word.encode()) | 1 if word else 0


def spellings(db: Db, chain_id: int, ids: Collection[int]) -> dict[int, str]:
    rows = "tokens WHERE chain = ? AND id IN (SELECT value FROM json_each(?))"
    return (
        dict(gathered(db, "id, coalesce(spelling, key)", rows, chain_id, listed(ids)))
        if ids
        else {}
    )


def keys_of(db: Db, chain_id: int, numbers: Iterable[int]) -> dict[int, str]:
    first_spelling = (
        "SELECT key FROM tokens WHERE chain = ? AND id >= value * 256 ORDER BY id LIMIT 1"
    )
    return dict(
        gathered(db, f"value, ({first_spelling})", "json_each(?)", chain_id, listed(numbers))
    )


class Vocabulary:
    """Lives inside one transaction, so it is never stale and holds nothing forgotten.

    Text is first numbered without the database; then the new tokens get their ids all at once.
    """

    def __init__(self, db: Db, chain_id: int) -> None:
        self._db = db
        self._chain = chain_id
        self._numbering = Numbering()
        self._tokens, self._keys, self._ids = [""], [""], array("I", [0])  # by number
        self._stored: dict[str, int] = {}
        self._newest_of_key: dict[str, int] = {}
        highest = number(db, "SELECT max(id) FROM tokens WHERE chain = ?", chain_id)
        self._last_key = self._last_stored_key = highest >> SPELLING_BITS

    def __len__(self) -> int:
        return len(self._ids)

    def encode(self, cleaned: Iterable[str]) -> list[bytearray]:
        """Each text's packed token ids."""
        return self._with_ids(self._numbering.of_texts(cleaned))

    def encode_tokens(self, messages: Iterable[Iterable[Iterable[str]]]) -> list[bytearray]:
        """The same, from each message's lines of tokens."""
        return self._with_ids(list(map(self._numbering.of_lines, messages)))

    def _with_ids(self, numbered: list[bytes]) -> list[bytearray]:
        self._give_ids(self._numbering.take_new())
        ids = np.frombuffer(self._ids, np.uint32)[np.frombuffer(b"".join(numbered), TOKEN)]
        packed = bytearray(ids.astype(TOKEN, copy=False).data)  # binds faster than bytes
        borders = accumulate(map(len, numbered), initial=0)
        return [packed[start:stop] for start, stop in pairwise(borders)]

    def _give_ids(self, tokens: list[str]) -> None:
        keys, newest = list(map(key, tokens)), self._newest_of_key
        if self._last_stored_key:
            self._load(set(keys).difference(newest))
        for token, token_key in zip(tokens, keys, strict=True):
            if not (token_id := self._stored.pop(token, 0)):
                token_id = newest.get(token_key, 0)
                if not token_id:
                    self._last_key += 1
                    token_id = self._last_key << SPELLING_BITS
                elif (token_id + 1) % _SPELLINGS:  # past 256 spellings, the last one stands in
                    token_id += 1
                newest[token_key] = token_id
            if self._last_key >= FINGERPRINT:
                raise StoreError("A chain has reached its limit of 16 million different words.")
            self._ids.append(token_id)
        self._tokens += tokens
        self._keys += keys

    def _load(self, keys: set[str]) -> None:
        for token_id, token_key, token in gathered(
            self._db,
            "id, key, coalesce(spelling, key)",
            """tokens INDEXED BY tokens_by_key
               WHERE chain = ? AND key IN (SELECT value FROM json_each(?))""",
            self._chain,
            listed(keys),
        ):
            self._stored[token] = token_id
            self._newest_of_key[token_key] = max(token_id, self._newest_of_key.get(token_key, 0))

    def save(self, used: Stream, changes: NDArray[np.int64]) -> tuple[NDArray[np.uint32], int]:
        """Store the change in each used token's count. The vocabulary is spent afterwards.

        Returns the word hashes by key number, and the change in the number of different words.
        """
        del self._numbering, self._newest_of_key, self._stored  # counting needs the memory
        only_removed = used[~np.isin(used, self._ids)].tolist()
        for token_id, token in spellings(self._db, self._chain, only_removed).items():
            self._ids.append(token_id)
            self._tokens.append(token)
            self._keys.append(key(token))
        ids, firsts = np.unique(self._ids, return_index=True)
        if not np.array_equal(ids[1:], used):
            raise ValueError("a record holds a token that is not stored")

        hashes = np.zeros(self._last_key + 1, np.uint32)
        for start in range(0, len(used), _TOKENS_AT_ONCE):
            part = slice(start, start + _TOKENS_AT_ONCE)
            numbers = firsts[1:][part].tolist()
            tokens = [self._tokens[each] for each in numbers]
            hashes[used[part] >> SPELLING_BITS] = list(map(word_hash, tokens))
            keys = [self._keys[each] for each in numbers]
            self._count(used[part].tolist(), keys, tokens, changes[part].tolist())
        del self._tokens, self._keys
        new_words = np.count_nonzero(hashes[self._last_stored_key + 1 :])
        lost_keys = self._drop_unused(used[changes <= 0].tolist())
        return hashes, int(new_words - np.count_nonzero(hashes[lost_keys]))

    def _count(
        self, ids: list[int], keys: list[str], tokens: list[str], changes: list[int]
    ) -> None:
        spelled = [
            None if token == its_key else token for token, its_key in zip(tokens, keys, strict=True)
        ]
        insert(
            self._db,
            """INSERT INTO tokens VALUES {}
               ON CONFLICT (chain, id) DO UPDATE SET count = count + excluded.count""",
            list(zip(repeat(self._chain), ids, keys, spelled, changes)),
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
