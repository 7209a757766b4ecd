"""Finds blocked words and phrases, however they are cased or punctuated."""

import re
from collections.abc import Iterable

from bot.text.patterns import ALNUM, CUSTOM_EMOJI, EMOJI, KEYCAP_END, SPACELESS, compiled
from bot.text.scripts import normalize

_MARKUP = str.maketrans("", "", "*_~`|\\")
_ASCII_PIECES = re.compile("[a-z0-9]+").findall
_PIECE = rf"{EMOJI}|{SPACELESS}\p{{M}}*+|(?:(?![0-9]{KEYCAP_END}){ALNUM}\p{{M}}*+)++"
# Skin tones and unseen characters, except the joiners and tags that make pictures one emoji.
_IGNORED = (
    r"\p{EMod}|(?!(?<=[\p{ExtPict}\p{EMod}]\ufe0f?)\u200d\p{ExtPict})"
    r"[\p{Default_Ignorable_Code_Point}--[\U000e0020-\U000e007f]]"
    r"|(?<!🏴[\U000e0020-\U000e007f]{0,8})[\U000e0020-\U000e007f]"
)


def pieces(text: str) -> tuple[str, ...]:
    """The units that blocking compares: words, emoji and characters of spaceless scripts."""
    if "<" in text:
        text = compiled(CUSTOM_EMOJI).sub(r" \g<name> ", text)
    if text.isascii():
        return tuple(_ASCII_PIECES(text.lower()))
    text = normalize("NFKC", compiled(_IGNORED).sub("", text)).casefold()
    return tuple(compiled(_PIECE).findall(text))


class Blocklist:
    """Entries as `pieces` gives them, each matched whole and in order."""

    def __init__(self, entries: Iterable[tuple[str, ...]] = ()) -> None:
        self._entries = frozenset(entry for entry in entries if entry)
        self._lengths: dict[str, set[int]] = {}
        for entry in self._entries:
            self._lengths.setdefault(entry[0], set()).add(len(entry))
        self.longest = max(map(len, self._entries), default=0)

    def __bool__(self) -> bool:
        return bool(self._entries)

    def blocks(self, text: str) -> bool:
        """Whether the text holds an entry."""
        if not self:
            return False
        shown = text.translate(_MARKUP)  # as Discord shows a word with a bold letter in it
        return self._holds(pieces(text)) or (shown != text and self._holds(pieces(shown)))

    def _holds(self, found: tuple[str, ...]) -> bool:
        return any(
            found[at : at + length] in self._entries
            for at, piece in enumerate(found)
            for length in self._lengths.get(piece, ())
        )
