"""Pattern sources that several modules share, and the means to compile them on first use."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regex import Pattern

LONGEST = 98  # so that a token with glue on both sides stays within 100 characters
HELD_SPACE = "\ufdd0"  # a noncharacter, standing for a space inside a slash-command mention

KANA = r"[\p{Hiragana}\p{Katakana}ーｰﾞﾟ]"
CJK = rf"[\p{{Han}}{KANA}〆]"
SPACELESS = rf"[{CJK}[[\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}]&&[\p{{L}}\p{{M}}]]]"
ALNUM = rf"[[\p{{L}}\p{{N}}]--{SPACELESS}--\p{{ExtPict}}]"

KEYCAP_END = r"\ufe0f?\u20e3"
_PICTURE = r"[\p{ExtPict}\p{EMod}][\ufe0e\ufe0f\p{EMod}\U000e0020-\U000e007f]*+"
EMOJI = rf"(?:\p{{RI}}{{1,2}}|[#*0-9]{KEYCAP_END}|{_PICTURE}(?:\u200d{_PICTURE})*+)"
CUSTOM_EMOJI = r"<a?:(?P<name>\w{1,32}):\d{1,20}>"

BLOCK_MARKER = r"(?:\#{1,3}|-\#|>{1,3}|[-*•])"
LIST_NUMBER = r"[0-9]{1,9}"


@cache
def compiled(source: str) -> "Pattern[str]":
    """Importing `regex` and compiling take tens of milliseconds, which most commands can skip."""
    import regex

    return regex.compile(source, regex.VERSION1)


@cache
def _for_ascii(source: str) -> "Pattern[str]":
    narrowed = source.replace(EMOJI, "(?!)").replace(ALNUM, "[a-zA-Z0-9]")
    return compiled(narrowed.replace(SPACELESS, "[\x80]"))  # a class that holds no ASCII


def fitted(source: str, text: str) -> "Pattern[str]":
    """The pattern for that text: for ASCII, without the Unicode classes that make it slow."""
    return _for_ascii(source) if text.isascii() else compiled(source)
