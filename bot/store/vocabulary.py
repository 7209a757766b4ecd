"""A chain's tokens while it is being changed: text to ids, and how often each is used."""

from collections.abc import Collection, Iterable
from itertools import accumulate, pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from bot.errors import StoreError
from bot.store import upkeep
from bot.store.connection import Db, gathered, insert, listed, number
from bot.store.rows import FINGERPRINT, SPELLING_BITS, TOKEN, Stream
from bot.text.numbering import Numbering

_SPELLINGS = 1 << SPELLING_BITS
_TOKENS_AT_ONCE = 20_000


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


def _picked(texts: list[str], numbers: Stream) -> list[str]:
    return list(map(texts.__getitem__, numbers.tolist()))


class Vocabulary:
    """Lives inside one transaction, so it is never stale and holds nothing forgotten.

    Text is first numbered without the database, by a numbering that the transaction's chains
    share; then the tokens that are new to this chain get their ids all at once.
    """

    def __init__(self, db: Db, chain_id: int, numbering: Numbering) -> None:
        self._db = db
        self._chain = chain_id
        self._numbering = numbering
        self._numbers = self._ids = np.zeros(0, TOKEN)  # of the same tokens, in the same order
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
        stream = np.frombuffer(b"".join(numbered), TOKEN)
        tokens, keys, _ = self._numbering.known()
        id_of = np.zeros(len(tokens), TOKEN)
        id_of[self._numbers] = self._ids
        is_used = np.zeros(len(tokens), np.bool_)
        is_used[stream] = True
        new = np.flatnonzero(is_used[1:] & (id_of[1:] == 0)).astype(TOKEN) + 1
        id_of[new] = self._give_ids(_picked(tokens, new), _picked(keys, new))
        self._add(new, id_of[new])
        packed = bytearray(id_of[stream].data)  # binds faster than bytes
        borders = accumulate(map(len, numbered), initial=0)
        return [packed[start:stop] for start, stop in pairwise(borders)]

    def _add(self, numbers: Stream, ids: Stream) -> None:
        self._numbers = np.concatenate([self._numbers, numbers])
        self._ids = np.concatenate([self._ids, ids])

    def _give_ids(self, tokens: list[str], keys: list[str]) -> list[int]:
        ids, newest = [], self._newest_of_key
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
            ids.append(token_id)
        if self._last_key >= FINGERPRINT:
            raise StoreError("A chain has reached its limit of 16 million different words.")
        return ids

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
        if removed := spellings(self._db, self._chain, used[~np.isin(used, self._ids)].tolist()):
            numbers = np.frombuffer(self._numbering.of_lines([removed.values()]), TOKEN)[:-1]
            self._add(numbers, np.fromiter(removed, TOKEN))
        tokens, keys, word_hashes = self._numbering.known()
        del self._numbering, self._newest_of_key, self._stored  # counting needs the memory
        ids, firsts = np.unique(self._ids, return_index=True)
        if not np.array_equal(ids, used):
            raise ValueError("a record holds a token that is not stored")

        numbers = self._numbers[firsts]
        for start in range(0, len(used), _TOKENS_AT_ONCE):
            part = slice(start, start + _TOKENS_AT_ONCE)
            some = numbers[part]
            self._count(used[part], _picked(keys, some), _picked(tokens, some), changes[part])
        hashes = np.zeros(self._last_key + 1, np.uint32)
        hashes[used >> SPELLING_BITS] = np.frombuffer(word_hashes, np.uint32)[numbers]
        new_words = np.count_nonzero(hashes[self._last_stored_key + 1 :])
        lost_keys = self._drop_unused(used[changes <= 0].tolist())
        return hashes, int(new_words - np.count_nonzero(hashes[lost_keys]))

    def _count(
        self, ids: Stream, keys: list[str], tokens: list[str], changes: NDArray[np.int64]
    ) -> None:
        spelled = [
            None if token == its_key else token for token, its_key in zip(tokens, keys, strict=True)
        ]
        insert(
            self._db,
            """INSERT INTO tokens VALUES {}
               ON CONFLICT (chain, id) DO UPDATE SET count = count + excluded.count""",
            list(zip(repeat(self._chain), ids.tolist(), keys, spelled, changes.tolist())),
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
