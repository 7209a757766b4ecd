"""Tokenizing in bulk: each different chunk is split once, and its tokens are numbered."""

from array import array
from collections.abc import Iterable

from bot.text.tokens import key, split_chunk, word_hash

WIDTH = 4  # bytes in a number, little-endian
_END = bytes(WIDTH)
_CHUNKS_KEPT = 300_000


class _Tokens(dict[str, bytes]):
    def __init__(self) -> None:
        self.in_order = [""]

    def __missing__(self, token: str) -> bytes:
        self.in_order.append(token)
        number = self[token] = (len(self) + 1).to_bytes(WIDTH, "little")
        return number


class _Chunks(dict[str, bytes]):
    def __init__(self, tokens: _Tokens) -> None:
        self._number = tokens.__getitem__

    def __missing__(self, chunk: str) -> bytes:
        numbers = self[chunk] = b"".join(map(self._number, split_chunk(chunk)))
        return numbers


class Numbering:
    """Numbers tokens from one up, in the order that they are met. Zero ends a line."""

    def __init__(self) -> None:
        self._tokens = _Tokens()
        self._chunks = _Chunks(self._tokens)
        self._keys, self._hashes = [""], array("I", [0])

    def of_texts(self, cleaned: Iterable[str]) -> list[bytes]:
        """The same tokens that `tokenize` gives, for texts that have been through `clean`."""
        if len(self._chunks) > _CHUNKS_KEPT:
            self._chunks.clear()
        join, numbers = b"".join, self._chunks.__getitem__
        return [
            join([join(map(numbers, line.split())) + _END for line in text.splitlines()])
            if "\n" in text or not text
            else join(map(numbers, text.split())) + _END
            for text in cleaned
        ]

    def of_lines(self, lines: Iterable[Iterable[str]]) -> bytes:
        return b"".join([b"".join(map(self._tokens.__getitem__, line)) + _END for line in lines])

    def known(self) -> tuple[list[str], list[str], "array[int]"]:
        """The tokens so far, their keys and their word hashes, by number."""
        tokens = self._tokens.in_order
        new = tokens[len(self._keys) :]
        self._keys += map(key, new)
        self._hashes.extend(map(word_hash, new))
        return tokens, self._keys, self._hashes
