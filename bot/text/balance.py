"""Repairs the marks of a random walk: pairs are closed and nested, and leftovers dropped."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from bot.text.tokens import GLUE, bare, is_mark, letters

_BRACKETS = dict(zip("([{（［｛「『【《〈〔«‹", ")]}）］｝」』】》〉〕»›", strict=True))
_GERMAN_QUOTES = {"»": "«", "›": "‹"}
_EMPHASIS = ("*", "**", "***", "_", "__", "___", "~~")
_CODE = ("`", "``")
_CLOSER_OF = (
    _BRACKETS
    | {"<": ">", "“": "”", "‘": "’", "„": "“", "‚": "‘"}
    | _GERMAN_QUOTES
    | {mark: mark for mark in ('"', "'", *_EMPHASIS, *_CODE)}
)
_OPENERS_OF = {closer: (opener,) for opener, closer in _CLOSER_OF.items()} | {"”": ("“", "„")}
_PAIRED_CHARACTERS = frozenset("".join([*_CLOSER_OF, *_OPENERS_OF, "|"]))

_NEVER_SHOWN = ("||", "```")  # they would hide the rest of the line
_SIGNS = ("<", ">", "*", "_")  # these also stand alone, as in `a > b` and `2 * 3`
_SPACED_PAIRS = "«»‹›"  # French sets them off with spaces
_COMMAS = ",;、，；،؛"
_STOPS = ".!?…。！？؟।"
_PUNCTUATION = _COMMAS + _STOPS + ":："


class Role(Enum):
    WORD = auto()  # or an emoji, an emoticon or a mention
    MARK = auto()
    OPENER = auto()
    CLOSER = auto()


class Parsed(NamedTuple):
    """A token, read."""

    text: str
    role: Role
    joins_left: bool
    joins_right: bool
    in_code: bool = False


@dataclass(slots=True)
class _Open:
    piece: Parsed
    optional: bool  # the line reads well even if no closer comes


def balance(tokens: Sequence[str]) -> list[Parsed]:
    """The pieces to print for these tokens."""
    return _Line(tokens).pieces


def repairs(tokens: Sequence[str]) -> int:
    """How many closers rendering adds, and how many stray halves of pairs it drops."""
    return 0 if _PAIRED_CHARACTERS.isdisjoint("".join(tokens)) else _Line(tokens).repairs


def _read(token: str) -> Parsed:
    if token.isalnum():
        return Parsed(token, Role.WORD, False, False)
    role = Role.MARK if is_mark(token) else Role.WORD
    return Parsed(bare(token), role, token.startswith(GLUE), token.endswith(GLUE))


class _Line:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.pieces: list[Parsed] = []
        self.repairs = 0
        self._stack: list[_Open] = []
        self._depth: Counter[str] = Counter()
        self._in_code = False

        pieces = [piece for piece in map(_read, tokens) if piece.text]
        words = [at for at, piece in enumerate(pieces) if piece.role is Role.WORD]
        if _is_gesture(pieces, words):
            self.pieces = pieces
            return
        first, last = (words[0], words[-1]) if words else (0, -1)
        for at, piece in enumerate(pieces):
            if piece.role is Role.WORD:
                self._add_word(piece)
            elif not self._add_paired(piece) and not (
                (at < first and not self._stack and _cannot_start(piece))
                or (at > last and _cannot_end(piece))
            ):
                self._add_mark(piece)
        while self._stack:
            self._close_unasked()

    def _add_word(self, piece: Parsed) -> None:
        if self._stack and piece.text.endswith(("'", "’", "))")):
            # The last character of `dogs'` or of `:))` may have been the closer all along.
            innermost = self._stack[-1]
            innermost.optional |= piece.text[-1] == _CLOSER_OF[innermost.piece.text]
        self._add(piece)

    def _add_mark(self, piece: Parsed) -> None:
        if piece.joins_left and not self.pieces:
            return
        if piece.joins_left and piece.text[0] in _PUNCTUATION:
            before = self.pieces[-1]
            if before.role is Role.OPENER:
                return
            if before.text in _COMMAS and len(piece.text) == 1:
                self.pieces.pop()
            elif before.text[-1] in _STOPS and piece.text == ".":
                return
        self._add(piece)

    def _add(self, piece: Parsed) -> None:
        self.pieces.append(piece._replace(in_code=True) if self._in_code else piece)

    def _add_paired(self, piece: Parsed) -> bool:
        """Deals with the mark if it is, or is a stray, half of a pair."""
        text, _, left, right, _ = piece
        if text.startswith(_NEVER_SHOWN):
            self.repairs += 1
            return True
        if text not in _CLOSER_OF and text not in _OPENERS_OF:
            return False
        if (self._in_code and text in _EMPHASIS) or (text in _SIGNS and not (left or right)):
            return False
        if left and text in ("***", "___") and self._depth[text[0]] and self._depth[text[1:]]:
            # Bold and italics that began apart end together.
            while self._stack[-1].piece.text not in (text[0], text[1:]):
                self._close_unasked()
            inner = self._stack[-1].piece.text
            for half in (inner, text.removeprefix(inner)):
                self._add_paired(piece._replace(text=half))
            return True
        may_open, may_close = _may_open_and_close(piece)
        openers = _OPENERS_OF.get(text, ())
        if may_close and any(self._depth[opener] for opener in openers):
            while self._stack[-1].piece.text not in openers:
                self._close_unasked()
            self._close(text, joins_left=left, joins_right=right)
        elif text[0] == "_" and left and (not right or self._follows_word()):
            return False  # part of a name, as in `nick_`
        elif may_open and self._can_nest(text):
            self._open(piece)
        elif text == "<" or (text == ">" and right):
            return False
        else:
            self.repairs += 1
        return True

    def _follows_word(self) -> bool:
        return bool(self.pieces) and self.pieces[-1].role is Role.WORD

    def _can_nest(self, text: str) -> bool:
        if text in _CODE:
            return not self._in_code
        if text in _EMPHASIS and self.pieces and self.pieces[-1].role is Role.OPENER:
            # Run together, two openers of one character would read as a third.
            return self.pieces[-1].text[0] != text[0] and not self._depth[text]
        return text in _CLOSER_OF and not (_CLOSER_OF[text] == text and self._depth[text])

    def _open(self, piece: Parsed) -> None:
        text = piece.text
        comparison = text == "<" and piece.joins_left and bool(self.pieces)
        hugs = piece.joins_right or text not in _SPACED_PAIRS
        opener = Parsed(text, Role.OPENER, piece.joins_left, hugs)
        self.pieces.append(opener)
        self._stack.append(_Open(opener, optional=comparison or text == "_"))
        self._depth[text] += 1
        self._in_code |= text in _CODE

    def _close(self, text: str, *, joins_left: bool, joins_right: bool = False) -> None:
        opener = self._pop()
        if self.pieces[-1] is opener:
            self.pieces.pop()
        else:
            hugs = joins_left or text not in _SPACED_PAIRS
            self.pieces.append(Parsed(text, Role.CLOSER, hugs, joins_right))

    def _close_unasked(self) -> None:
        innermost = self._stack[-1]
        opener = innermost.piece
        if innermost.optional and self.pieces[-1] is not opener:
            self._pop()
        else:
            self.repairs += 1
            self._close(_CLOSER_OF[opener.text], joins_left=opener.joins_right)

    def _pop(self) -> Parsed:
        opener = self._stack.pop().piece
        self._depth[opener.text] -= 1
        self._in_code &= opener.text not in _CODE
        return opener


def _may_open_and_close(mark: Parsed) -> tuple[bool, bool]:
    """A bracket's shape tells which half it is. For any other mark, the side that it hugs does."""
    text, _, left, right, _ = mark
    if text in _GERMAN_QUOTES:
        return right and not left, left or not right
    if text in _GERMAN_QUOTES.values():
        return right or not left, left
    return text in _BRACKETS or right or not left, text in _BRACKETS.values() or left or not right


def _is_gesture(pieces: list[Parsed], words: list[int]) -> bool:
    """Whether the line is a face, a few marks or a `*correction`, whose marks are no pairs."""
    if len(words) > 1 or not pieces or pieces[0].joins_left or pieces[-1].joins_right:
        return False
    texts = [piece.text for piece in pieces]
    if any(text.startswith(_NEVER_SHOWN) for text in texts):
        return False
    if not words or (len(texts) == 2 and "*" in texts):
        return True
    # A face may hold a letter, as `B)` does, but `(a` is the start of something else.
    return len(letters(texts[words[0]])) <= 1 and not pieces[0].joins_right


def _cannot_start(mark: Parsed) -> bool:
    return mark.text[0] in _PUNCTUATION and mark.text not in ("...", "…")


def _cannot_end(mark: Parsed) -> bool:
    return mark.text in _COMMAS or mark.text in "¿¡"
