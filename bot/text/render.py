"""Writes any sequence of tokens as one line that Discord shows as it was meant."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bot.text.balance import Parsed, Role, balance, repairs
from bot.text.links import link_start
from bot.text.patterns import ALNUM, BLOCK_MARKER, CJK, LIST_NUMBER, SPACELESS, compiled
from bot.text.tokens import letters

__all__ = ["render", "repairs"]

_UNSPACED = rf"[{CJK}\u3001-\u303f！（），：；？]{{2}}"
_TWO_WORDS = rf"(?:{ALNUM}|(?!{SPACELESS})\p{{M}}){ALNUM}"
_MARKUP_CHARACTERS = "*_~`|"
_BLOCK_MARKERS = re.compile(rf"^(?:{BLOCK_MARKER}(?: |$))++")
_LIST_NUMBER = re.compile(rf"^({LIST_NUMBER})\. ")


def render(tokens: Sequence[str], *, capital: bool = False) -> str:
    """The line as people would write it. `capital` starts it with a capital letter."""
    line = _write(tokens, capital=capital, apart=False)
    if link_start(line) is not None:
        harmless = [token for token in tokens if link_start(token) is None]
        line = _write(harmless, capital=capital, apart=True)
    if line[:1].isalpha():
        return line
    return _LIST_NUMBER.sub(r"\1, ", _BLOCK_MARKERS.sub("", line))


def _write(tokens: Sequence[str], *, capital: bool, apart: bool) -> str:
    pieces = balance(tokens)
    if capital:
        _capitalize(pieces)
    _escape_accidents(pieces)
    parts = [piece.text for piece in pieces[:1]]
    for left, right in pairwise(pieces):
        if _spaced(left, right) or (apart and _could_extend_link(left, right)):
            parts.append(" ")
        elif _would_escape(left, right):
            parts.append("\\")
        parts.append(right.text)
    return "".join(parts)


def _capitalize(pieces: list[Parsed]) -> None:
    for at, piece in enumerate(pieces):
        if letters(piece.text):
            word = piece.text.lstrip("'‘’")
            if word.islower() and not piece.in_code:
                text = piece.text.removesuffix(word) + word[0].title() + word[1:]
                pieces[at] = piece._replace(text=text)
            return


def _escape_accidents(pieces: list[Parsed]) -> None:
    """Keeps the star of `2*3` or `*.txt` from pairing with another one in the line."""
    text = " ".join(piece.text for piece in pieces)
    for markup in ("*", "__", "~~"):
        if markup not in text:
            continue
        holders = [
            at
            for at, piece in enumerate(pieces)
            if markup in piece.text and not piece.in_code and not _is_harmless(piece)
        ]
        for at in holders if len(holders) > 1 else ():
            piece = pieces[at]
            if piece.role in (Role.WORD, Role.MARK):
                pieces[at] = piece._replace(text=piece.text.replace(markup[0], "\\" + markup[0]))


def _is_harmless(piece: Parsed) -> bool:
    return piece.text == "\\*" or (piece.text == "*" and piece.role is Role.MARK)


def _spaced(left: Parsed, right: Parsed) -> bool:
    seam = left.text[-1] + right.text[0]
    if not (left.joins_right or right.joins_left):
        return seam.isascii() or not compiled(_UNSPACED).match(seam)
    if seam[0] == seam[1] and seam[0] in _MARKUP_CHARACTERS:
        return not (left.role is right.role is Role.CLOSER or left.text[0] == "\\")
    # A word that was glued to an emoji can come to follow another word.
    return left.role is right.role is Role.WORD and bool(
        letters(left.text) and letters(right.text) and compiled(_TWO_WORDS).match(seam)
    )


def _would_escape(left: Parsed, right: Parsed) -> bool:
    unpaired_backslash = (len(left.text) - len(left.text.rstrip("\\"))) % 2 == 1
    return unpaired_backslash and not left.in_code and right.text[0] in _MARKUP_CHARACTERS + "\\"


def _could_extend_link(left: Parsed, right: Parsed) -> bool:
    if left.role is Role.OPENER or right.role is Role.CLOSER:
        return False
    return right.role is not Role.MARK or "/" in right.text or "@" in right.text
