"""Turns text into tokens that remember their spacing.

A token is a string. GLUE at its start means no space before it, and at its end no space after.
Marks carry the glue where there are any, so a word is the same token wherever it stands.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from zlib import crc32

from bot.text.clean import clean
from bot.text.grammar import COMMON_CHUNK, PIECE, WHOLE_SYMBOL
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
_COMMON = re.compile(COMMON_CHUNK).fullmatch


def tokenize(text: str) -> list[list[str]]:
    """The tokens of each line of a message that has any."""
    lines = (
        [token for chunk in line.split() for token in split_chunk(chunk)]
        for line in clean(text).split("\n")
    )
    return [line for line in lines if line]


def split_chunk(chunk: str) -> Sequence[str]:
    """The tokens of one whitespace-separated chunk of cleaned text."""
    if chunk.isascii() and len(chunk) <= LONGEST:
        if chunk.isalnum():
            return (chunk,)
        if common := _COMMON(chunk):
            if common.lastindex == 2 and not common[1]:
                return (chunk,)
            opener, word, first, second, third = common.groups()
            tokens = [opener + GLUE, word] if opener else [word]
            for mark in (first, second, third):
                if mark:
                    tokens.append(GLUE + mark)
            return tokens
    return _split_by_grammar(chunk)


def _split_by_grammar(chunk: str) -> list[str]:
    pieces = list(_pieces(chunk))
    if len(pieces) < 2:
        return [text for text, _ in pieces]
    anchors = [at for at, (_, mark) in enumerate(pieces) if not mark] or [
        next((at for at, (text, _) in enumerate(pieces) if text[0] not in _OPENERS), 0)
    ]
    tokens = []
    for at, (text, mark) in enumerate(pieces):
        before = at > anchors[0] and (mark or not pieces[at - 1][1])
        after = mark and at < anchors[-1]
        tokens.append(GLUE * before + text + GLUE * after)
    return tokens


def _pieces(chunk: str) -> Iterator[tuple[str, bool]]:
    """Each piece of the chunk, and whether it is a mark."""
    for found in fitted(PIECE, chunk).finditer(chunk):
        kind, whole = found.lastgroup, found[0]
        if kind != "run" and len(whole) <= LONGEST:
            yield whole, kind == "mark"
            continue
        for text in segment(whole) if kind == "run" else (whole,):
            for start in range(0, len(text), LONGEST):
                yield text[start : start + LONGEST], kind == "mark"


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
    return "".join(compiled(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*").findall(text)).casefold()


def word_hash(token: str) -> int:
    """The same for a word in any case or punctuation; zero for marks and emoji."""
    word = letters(token)
    return crc32(word.encode()) | 1 if word else 0


def is_mark(token: str) -> bool:
    """Whether the token is punctuation: neither a word nor an emoji, emoticon or mention."""
    text = token.strip(GLUE)
    return not (compiled(r"[\p{L}\p{N}]").search(text) or fitted(WHOLE_SYMBOL, text).match(text))
