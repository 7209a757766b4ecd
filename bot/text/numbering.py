"""Tokenizing in bulk: each different chunk is split once, and its tokens are numbered."""

from array import array
from collections.abc import Sequence

from bot.text.tokens import key, split_chunk, word_hash

_WIDTH = 4  # bytes in a number, little-endian
_EDGE = bytes(_WIDTH)
_LINE_END = "\0"  # a chunk that no cleaned text holds
_TEXTS_AT_ONCE = 500  # few enough for their chunks to stay in the processor's cache


class _Tokens(dict[str, bytes]):
    def __init__(self) -> None:
        self.in_order = [""]

    def __missing__(self, token: str) -> bytes:
        self.in_order.append(token)
        number = self[token] = (len(self) + 1).to_bytes(_WIDTH, "little")
        return number


class _Chunks(dict[str, bytes]):
    def __init__(self, tokens: _Tokens) -> None:
        self._number = tokens.__getitem__
        self[_LINE_END] = _EDGE

    def __missing__(self, chunk: str) -> bytes:
        numbers = self[chunk] = b"".join(map(self._number, split_chunk(chunk)))
        return numbers


class Numbering:
    """Numbers tokens from one up, in the order that they are met. Zero is the edge of a line."""

    def __init__(self) -> None:
        self._tokens = _Tokens()
        self._chunks = _Chunks(self._tokens)
        self._keys, self._hashes = [""], array("I", [0])

    def __len__(self) -> int:
        return len(self._chunks)

    def of_texts(self, cleaned: Sequence[str]) -> bytes:
        """An edge, then the tokens that `tokenize` gives for each line, each with an edge."""
        numbers = [_EDGE]
        for start in range(0, len(cleaned), _TEXTS_AT_ONCE):
            lines = "\n".join([*filter(None, cleaned[start : start + _TEXTS_AT_ONCE]), ""])
            chunks = lines.replace("\n", f" {_LINE_END} ").split()
            numbers.append(b"".join(map(self._chunks.__getitem__, chunks)))
        return b"".join(numbers)

    def known(self) -> tuple[list[str], list[str], "array[int]"]:
        """The tokens so far, their keys and their word hashes, by number."""
        tokens = self._tokens.in_order
        new = tokens[len(self._keys) :]
        self._keys += map(key, new)
        self._hashes.extend(map(word_hash, new))
        return tokens, self._keys, self._hashes
