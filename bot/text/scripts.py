"""What differs between writing systems: normal forms, and finding words without spaces."""

import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Literal

from bot.text.patterns import KANA, SPACELESS, compiled

_TALLEST_PILE = 12
_PILED_MARKS = rf"([\p{{M}}ﾞﾟ]{{{_TALLEST_PILE}}})[\p{{M}}ﾞﾟ]++"
_TRADITIONAL = "[們這個說來為對會時沒麼學國過還嗎歡貓]"
_STEM_AND_PARTICLE = (
    r"(.*[\p{Han}\p{Katakana}ー])"
    r"((?:から|まで|より|だけ|[にでとへ])[はもの]?|[がをはものやだ]|って|です[かねよ]?|でした|だ[ねよ])"
)


def normalize(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Unicode normalization, with piles of combining marks cut short."""
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if beyond_ascii <= _TALLEST_PILE and unicodedata.is_normalized(form, text):
        return text
    # Normalizing sorts each pile in quadratic time, and can itself make a pile taller.
    piles = compiled(_PILED_MARKS)
    return piles.sub(r"\1", unicodedata.normalize(form, piles.sub(r"\1", text)))


def spaceless(text: str) -> bool:
    """Whether the text holds a script that is written without spaces between words."""
    return not text.isascii() and compiled(SPACELESS).search(text) is not None


def segment(run: str) -> list[str]:
    """The words of a run of spaceless script."""
    if compiled(KANA).search(run):
        return [word for phrase in _parser("japanese")(run) for word in _split_particle(phrase)]
    if compiled(r"\p{Thai}").search(run):
        return _parser("thai")(run)
    if compiled(_TRADITIONAL).search(run):
        return _parser("traditional_chinese")(run)
    if compiled(r"\p{Han}").search(run):
        return _parser("simplified_chinese")(run)
    return [run]


def _split_particle(phrase: str) -> tuple[str, ...]:
    """BudouX finds phrases, but a seed is a bare noun."""
    found = compiled(_STEM_AND_PARTICLE).fullmatch(phrase)
    return found.groups() if found else (phrase,)


@cache
def _parser(language: str) -> Callable[[str], list[str]]:
    import budoux

    parser: budoux.Parser = getattr(budoux, f"load_default_{language}_parser")()
    return parser.parse
