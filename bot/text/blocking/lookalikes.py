"""Reads accented letters, and those of other scripts, as the plain ones that they resemble."""

import unicodedata
from functools import cache

from bot.text.patterns import compiled

_ACCENT = r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20e2\ufe20-\ufe2f]"
_BORROWED = (
    r"[\p{Cyrillic}\p{Greek}\p{Armenian}\p{Cherokee}\p{Coptic}\p{Lisu}\p{Canadian_Aboriginal}]"
)
_RUSSIAN_OR_GREEK = r"(?i)[а-я]+|[α-ω]+"
_ODD_LATIN = r"[\p{Latin}--\p{ASCII}]"
_EMOJI_LETTER = r"[\U0001f150-\U0001f189\U0001f1e6-\U0001f1ff]"


def unaccented(word: str) -> str:
    bare = compiled(_ACCENT).sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", _in_ascii(_ODD_LATIN, bare))


def in_latin(word: str) -> str:
    """An unaccented word with a Latin letter for each letter that is shaped like one."""
    return compiled(_BORROWED).sub(lambda found: _latin_twin(found[0]), word)


def by_sound(word: str) -> str:
    """The same by sound, for likenesses that are too loose for the table of shapes."""
    return _in_ascii(_BORROWED, word)


def is_foreign(word: str) -> bool:
    """Whether an unaccented word is all Russian or all Greek, and so no disguise."""
    return compiled(_RUSSIAN_OR_GREEK).fullmatch(word) is not None


def emoji_as_letters(text: str) -> str:
    """The text with plain letters for those that are emoji or the halves of flags."""
    return _in_ascii(_EMOJI_LETTER, text)


def _in_ascii(pattern: str, text: str) -> str:
    return compiled(pattern).sub(lambda found: _transliterated(found[0]), text)


@cache
def _transliterated(letter: str) -> str:
    from anyascii import anyascii

    return anyascii(letter)


@cache
def _latin_twin(letter: str) -> str:
    from confusable_homoglyphs.confusables import confusables_data  # Unicode's own table

    # The table pairs each letter with one that stands for its shape, and that with all the rest.
    near = [twin["c"] for twin in confusables_data.get(letter, ())]
    further = [twin["c"] for shape in near for twin in confusables_data.get(shape, ())]
    for twin in near + further:
        if (plain := unaccented(twin)).isascii() and plain.isalpha() and len(plain) == 1:
            # One shape stands for both I and l.
            return "i" if plain == "l" and letter.isupper() else plain
    return letter
