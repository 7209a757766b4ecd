"""Finds what must not be repeated: phone and card numbers, keys, and passwords."""

import re
import string

from bot.text.secrets.keys import KEY_ALPHABET, SHORTEST_KEY, find_keys
from bot.text.secrets.numbers import FEWEST_DIGITS, find_numbers
from bot.text.secrets.passwords import LABEL_HINT, find_passwords

_OPENERS = "`'\"“‘«([{<*_~"
_CLOSERS = "`'\"”’»)]}>*_~.,;!?"

_WITHOUT_IDS = re.compile(r"<(?:[@#][!&]?|a?:\w{1,32}:)\d{17,20}>").sub
_FOREIGN_DIGIT = re.compile(r"[^\x00-\x7f](?<=\d)").search
_DIGITS = string.digits.encode()
_AS_CROSSES = bytes.maketrans(KEY_ALPHABET.encode(), b"x" * len(KEY_ALPHABET))
_REST_OF_A_KEY = [b"x" * (SHORTEST_KEY - digits) for digits in range(FEWEST_DIGITS)]


def holds_secret(text: str) -> bool:
    """Whether there is a secret in the text, taken as it stands."""
    # Every message comes through here, and few need a search. One pass over the bytes tells:
    # it drops the digits, to count them, and shows a long run of key characters as crosses.
    if LABEL_HINT(text.lower()) and find_passwords(text):
        return True
    if not text.isascii() and _FOREIGN_DIGIT(text) and find_numbers(text):
        return True
    raw = (_WITHOUT_IDS(" ", text) if "<" in text else text).encode("ascii", "replace")
    shape = raw.translate(_AS_CROSSES, _DIGITS)
    digits = len(raw) - len(shape)
    if digits >= FEWEST_DIGITS:
        return bool(find_numbers(text) or find_keys(text))
    return shape.find(_REST_OF_A_KEY[digits]) >= 0 and bool(find_keys(text))


def without_secrets(text: str) -> str:
    """The text with a space in place of each secret and of the marks that hug it."""
    kept, at = [], 0
    for start, end in sorted(find_numbers(text) + find_keys(text) + find_passwords(text)):
        kept.append(text[at:start].rstrip(_OPENERS))
        at = max(at, end)
        while at < len(text) and text[at] in _CLOSERS:
            at += 1
    return " ".join([*kept, text[at:]])
