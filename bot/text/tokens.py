"""Turns text into tokens that remember their spacing.

A token is a string. GLUE at its start means no space before it, and at its end no space after.
Marks carry the glue where there are any, so a word is the same token wherever it stands.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

from bot.text.clean import clean
from bot.text.grammar import FRAMED_WORD, PIECE, WHOLE_SYMBOL
from bot.text.patterns import HELD_SPACE, LONGEST, compiled, fitted
from bot.text.scripts import segment, spaceless

__all__ = [
    "GLUE",
    "bare",
    "is_mark",
    "key",
    "letters",
    "spaceless",
    "split_chunk",
    "tokenize",
    "untokenize",
    "word_hash",
]

GLUE = "\x1f"  # str.split() takes it for whitespace, so nobody can type it into a token

_OPENERS = frozenset("([{<\"'“‘„«「『（【*_`")
_NOT_ALNUM = bytes(code for code in range(128) if not chr(code).isalnum())
_PLAINLY_A_WORD = re.compile(r"[/~.\-]{0,2}[a-wyzA-WYZ0-9][a-zA-Z0-9]").match  # no face starts so
_ASCII_ALNUM = re.compile("[a-zA-Z0-9]").search
_FRAMED = re.compile(FRAMED_WORD).fullmatch
_ALPHABETIC = re.compile(r"[0-\u07ff]+").fullmatch  # from Latin to Arabic, all written with spaces


def tokenize(text: str) -> list[list[str]]:
    """The tokens of each line of a message that has any."""
    lines = (
        [token for chunk in line.split() for token in split_chunk(chunk)]
        for line in clean(text).split("\n")
    )
    return [line for line in lines if line]


def split_chunk(chunk: str) -> Sequence[str]:
    """The tokens of one whitespace-separated chunk of cleaned text."""
    if len(chunk) <= LONGEST:
        if chunk.isalnum() and (chunk.isascii() or _ALPHABETIC(chunk)):
            return (chunk,)
        if framed := _FRAMED(chunk):
            left, word, right = framed.groups()
            if not (left or right):
                return (chunk,)
            before, after = _split_frame(left, right, word.isalnum())
            return f"{before}{word}{after}".split(" ")
    return _split_by_grammar(chunk)


@lru_cache(maxsize=4096)
def _split_frame(left: str, right: str, one_part: bool) -> tuple[str, str]:
    """What comes before and after any word in this frame, with spaces between the tokens."""
    stand_in = "word" if one_part else "two-part"
    before, after = " ".join(_split_by_grammar(left + stand_in + right)).split(stand_in)
    return before, after


def _split_by_grammar(chunk: str) -> list[str]:
    texts, marks = _pieces(chunk)
    if len(texts) < 2:
        return texts
    anchors = [at for at, mark in enumerate(marks) if not mark] or [
        next((at for at, text in enumerate(texts) if text[0] not in _OPENERS), 0)
    ]
    for at in range(anchors[0] + 1, len(texts)):
        if marks[at] or not marks[at - 1]:
            texts[at] = GLUE + texts[at]
    for at in range(anchors[-1]):
        if marks[at]:
            texts[at] += GLUE
    return texts


def _pieces(chunk: str) -> tuple[list[str], list[bool]]:
    """The pieces of the chunk, and which of them are marks."""
    texts, marks = [], []
    for found in fitted(PIECE, chunk).finditer(chunk):
        kind, whole = found.lastgroup, found[0]
        if kind != "run" and len(whole) <= LONGEST:
            texts.append(whole)
            marks.append(kind == "mark")
            continue
        for text in segment(whole) if kind == "run" else (whole,):
            for start in range(0, len(text), LONGEST):
                texts.append(text[start : start + LONGEST])
                marks.append(kind == "mark")
    return texts, marks


def untokenize(tokens: Sequence[str]) -> str:
    """The text that gives these tokens, with nothing repaired."""
    return "".join(
        bare(token) if before.endswith(GLUE) or token.startswith(GLUE) else " " + bare(token)
        for before, token in pairwise([GLUE, *tokens])
    )


def bare(token: str) -> str:
    """The token as it is shown."""
    return token.strip(GLUE).replace(HELD_SPACE, " ")


def key(token: str) -> str:
    """What makes two tokens the same for a context or a seed.

    A mark keeps its glue, which is all that tells an opening quote from a closing one.
    """
    if token.isascii() and token.islower() and token[0] != GLUE:
        return token
    if token.startswith(GLUE) and not is_mark(token):
        token = token[1:]
    return token.casefold().replace("’", "'")


def letters(token: str) -> str:
    """The casefolded letters and digits of a word; nothing for a mark, an emoticon or an emoji."""
    if token.isascii() and token.isalnum() and token[0] not in "xX":
        return token.lower()
    text = token.strip(GLUE)
    if not _PLAINLY_A_WORD(text) and fitted(WHOLE_SYMBOL, text).match(text):
        return ""
    if text.isascii():
        return text.encode().translate(None, _NOT_ALNUM).decode().lower()
    return "".join(compiled(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*").findall(text.casefold()))


def word_hash(token: str) -> int:
    """The same for a word in any case or punctuation; zero for marks and emoji."""
    word = letters(token)
    return crc32(word.encode()) | 1 if word else 0


def is_mark(token: str) -> bool:
    """Whether the token is punctuation: neither a word nor an emoji, emoticon or mention."""
    if token.isalnum():
        return False
    text = token.strip(GLUE)
    return not (
        _ASCII_ALNUM(text)
        or compiled(r"[\p{L}\p{N}]").search(text)
        or fitted(WHOLE_SYMBOL, text).match(text)
    )
