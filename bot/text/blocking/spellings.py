"""The ways to read a text whose writer may have bent the spelling of a word."""

import re
from collections.abc import Iterator
from itertools import combinations, groupby

from bot.text.blocking.lookalikes import (
    by_sound,
    emoji_as_letters,
    in_latin,
    is_foreign,
    unaccented,
)
from bot.text.patterns import ALNUM, CUSTOM_EMOJI, EMOJI, KEYCAP_END, SPACELESS, compiled
from bot.text.scripts import normalize

_LETTER = rf"(?![0-9]{KEYCAP_END}){ALNUM}\p{{M}}*+"
_PIECE = rf"{EMOJI}|{SPACELESS}\p{{M}}*+|(?:{_LETTER})++"
_STARRED_PIECE = rf"{EMOJI}|{SPACELESS}\p{{M}}*+|(?:{_LETTER}|\*(?!{KEYCAP_END}))++"
_ASCII_PIECES = re.compile("[a-zA-Z0-9]+").findall
_STARRED_ASCII_PIECES = re.compile("[a-zA-Z0-9*]+").findall
# Skin tones and unseen characters, except the joiners and tags that make pictures one emoji.
_IGNORED = (
    r"\p{EMod}|(?!(?<=[\p{ExtPict}\p{EMod}]\ufe0f?)\u200d\p{ExtPict})"
    r"[\p{Default_Ignorable_Code_Point}--[\U000e0020-\U000e007f]]"
    r"|(?<!🏴[\U000e0020-\U000e007f]{0,8})[\U000e0020-\U000e007f]"
)

_MARKUP = re.compile(r"[*_~`|\\]")
_LETTER_OF_SIGN = dict(zip("@$€¢£!|+", "asecliit", strict=True))
# Not the signs of prices and mentions, or the `!` that ends a sentence.
_SIGN_FOR_LETTER = re.compile(r"[@$€¢£!|+](?:(?<=\w.)(?=\w)|(?<![!|+])(?!\d)|(?=[^\W\d]))")
_STAR_FOR_VOWEL = re.compile(r"\*(?<=[a-zA-Z].)(?=[a-zA-Z])")
_DIGITS_AS_LETTERS = [str.maketrans("013456789", f"o{one}easgtbg") for one in "il"]
_AMOUNT = re.compile(r"\d+|\d{2,}[a-z]{1,2}").fullmatch  # `455` and `45s` are just that
_NUMBERED = re.compile(r"(\D{3,}+)\d+").fullmatch

# Doubling a letter often makes another word, as with `god` and `good`. These doublings do not.
_STRETCH = re.compile(
    r"""(?x) ([^\W\d])\1
    (?: \1                      # a third time
      | (?<=[ahijkquvwxy])      # of a letter that words do not double
      | (?<=\w{4}[^elos])\Z     # at the end
      | (?:(\w)\2){3}           # of every letter
    )"""
).search
_MOST_STRETCHED = 8  # letters in one word

_BREAK = r"[\-‐‑.·_/\\*~+:=]{1,2}|['’](?!(?i:s|t|d|m|ll|re|ve)\b)"
# Single letters with anything between them, or longer parts with a mark and no space.
_BROKEN_WORDS = re.compile(
    rf"""(?x) (?<![^\W_])
    (?: (?<!\w['’]) [^\W_](?:(?![’']\w\b)[\W_]{{1,3}}+[^\W_](?![^\W_])){{2,}}+
      | [^\W_]++(?:(?:{_BREAK})[^\W_]++)++ )"""
)
_ONE_LETTER_WORDS = "aiouyAIOUY"
_SHORTEST_HIDDEN = 5  # shorter words turn up by chance in longer ones that are spelled out
_MOST_PARTS = 16


def visible(text: str) -> str:
    """The text in ordinary characters, with its name for each custom emoji."""
    if "<" in text:
        text = compiled(CUSTOM_EMOJI).sub(r" \g<name> ", text)
    return text if text.isascii() else normalize("NFKC", compiled(_IGNORED).sub("", text))


def pieces(text: str, *, starred: bool = False) -> list[str]:
    """The words, emoji and characters of spaceless scripts. `starred` takes `*` for a letter."""
    if text.isascii():
        return _STARRED_ASCII_PIECES(text) if starred else _ASCII_PIECES(text)
    return compiled(_STARRED_PIECE if starred else _PIECE).findall(text)


def readings(text: str) -> Iterator[list[str]]:
    """The pieces of the text as it is written, and then as it may have been meant."""
    text = visible(text)
    lettered = text if text.isascii() else emoji_as_letters(text)
    lettered = _SIGN_FOR_LETTER.sub(lambda sign: _LETTER_OF_SIGN[sign[0]], lettered)
    versions = [text, lettered, _MARKUP.sub("", text)]
    if _STAR_FOR_VOWEL.search(lettered):
        versions += [_STAR_FOR_VOWEL.sub(vowel, lettered) for vowel in "aeiou"]
    for version in dict.fromkeys(versions):
        yield pieces(version)
    for version in dict.fromkeys([text, lettered]):
        if broken := _BROKEN_WORDS.findall(version):
            yield pieces(_BROKEN_WORDS.sub(_mended, version))
            for parts in map(pieces, filter(_mostly_letters, broken)):
                yield from ([word] for word in _words_within(parts))


def _mended(broken: re.Match[str]) -> str:
    return "".join(pieces(broken[0])) if _mostly_letters(broken[0]) else broken[0]


def _mostly_letters(text: str) -> bool:
    """Unlike `a 5/5`."""
    return sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))


def _words_within(parts: list[str]) -> Iterator[str]:
    """What some of the parts of a broken word spell, as in `what a p i g` and `big-tur-nip`."""
    if len(parts) <= 2:
        return
    if parts[0] in _ONE_LETTER_WORDS:
        yield "".join(parts[1:])
    for start in range(len(parts) - 1):
        word = parts[start]
        for part in parts[start + 1 : start + _MOST_PARTS]:
            word += part
            if len(word) >= _SHORTEST_HIDDEN:
                yield word


def spellings(piece: str) -> set[str]:
    """The words that a piece may stand for, itself among them, in small letters."""
    found = {piece.casefold()}
    if not piece.isascii():
        plain = unaccented(piece)
        found.add(plain.casefold())
        if not (plain.isascii() or is_foreign(plain)):
            found.update(word.casefold() for word in (in_latin(plain), by_sound(plain)))
    if not piece.isalpha():
        for word in [word for word in found if not _AMOUNT(word)]:
            found.update(word.translate(table) for table in _DIGITS_AS_LETTERS)
            if numbered := _NUMBERED(word):
                found.add(numbered[1])
    for word in list(filter(_STRETCH, found)):
        found.update(_unstretched(word))
    return found


def _unstretched(word: str) -> Iterator[str]:
    """The word with each letter written once, but for up to two that were meant to be double."""
    runs = ["".join(run) for _, run in groupby(word)]
    repeated = [at for at, run in enumerate(runs) if len(run) > 1][:_MOST_STRETCHED]
    for count in range(3):
        for double in combinations(repeated, count):
            yield "".join(run[:2] if at in double else run[0] for at, run in enumerate(runs))
    yield "".join(run[:3] for run in runs)  # as in `xxx`
