"""Tokens and keys: known by their maker's form, or by looking random."""

import re
import string

SHORTEST_KEY = 17  # a game's key, which is three groups of five
_SHORTEST_RANDOM = 20
_SHORTEST_WITHOUT_DIGITS = 32  # below this, it is more likely a word in mOcKiNg case
# Random text turns between digits, capitals and small letters at about every second character,
# and names in code at about every sixth.
_TURNS_A_CHARACTER = 0.25
_FEWEST_DIFFERENT = 14  # someone who mashes the keyboard hits the same few keys

KEY_ALPHABET = string.ascii_letters + string.digits + "_-+/="
_CHARACTER = f"[{re.escape(KEY_ALPHABET)}]"
# Discord's tokens and web tokens are several runs with dots between them.
_RUNS = re.compile(rf"{_CHARACTER}{{{SHORTEST_KEY},}}+(?:\.{_CHARACTER}{{6,}}+)*+").finditer

# Most long runs are ids, or paths and names made of ordinary words.
_PLAIN = re.compile(
    r"\d+|(?:[A-Z]?[a-z]{0,15}+[_\-+/=.]++|\d{1,3}+[_\-+/=.]++)*+[A-Z]?[a-z]{0,15}"
).fullmatch
_MAKERS_FORM = re.compile(
    r"""(?x) (?<![a-zA-Z0-9])
    (?: (?: sk- | [sr]k_(?:live|test)_ | gh[pousr]_ | github_pat_ | glpat- | hf_ | npm_ | pypi-
          | xox[a-z]- | whsec_ | AIza | eyJ )
        (?: [a-zA-Z0-9]{0,15}+[_\-] ){0,4} [a-zA-Z0-9]{16}
      | (?:AKIA|ASIA)[A-Z0-9]{16}
    )"""
).search
_SERIAL_OR_HEX = re.compile(
    r"""(?x) (?<![a-zA-Z0-9])
    (?: (?=[A-Z\-]{0,16}\d) (?=[\d\-]{0,16}[A-Z]) [A-Z0-9]{5}(?:-[A-Z0-9]{5}){2}(?![a-zA-Z0-9])
      | (?i: (?:0x)? (?=\d{0,31}[a-f]) (?=[a-f]{0,31}\d) [0-9a-f]{32} )
      | (?i: [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12} )
    )"""
).search
_STRETCHES = re.compile(rf"[a-zA-Z0-9]{{{_SHORTEST_RANDOM},}}").findall
_TURNS = re.compile(r"[a-z](?=[A-Z0-9])|[0-9](?=[a-zA-Z])|[A-Z](?=[0-9]|[A-Z][a-z])").findall
_CHANGES_OF_CASE = re.compile(r"[a-z][A-Z]").findall
_ENDS_A_NAME = re.compile(  # of a file, or of a custom emoji
    r"\.(?:[a-z][a-z0-9]{1,3}|[A-Z]{3}|7z)(?![a-zA-Z0-9])|:\d{1,20}>"
).match


def find_keys(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in _RUNS(text) if _is_key(found)]


def _is_key(found: re.Match[str]) -> bool:
    run = found[0]
    if _PLAIN(run):
        return False
    if _MAKERS_FORM(run):
        return True
    if _ENDS_A_NAME(found.string, found.end()):
        return False
    if _SERIAL_OR_HEX(run) or any(map(_is_random, _STRETCHES(run))):
        return True
    # Signs can cut a key into short stretches. So they do a path, but that keeps to one case.
    return len(run) >= _SHORTEST_RANDOM and len(_CHANGES_OF_CASE(run)) > 2 and _is_random(run)


def _is_random(text: str) -> bool:
    return (
        len(set(text.lower())) >= _FEWEST_DIFFERENT
        and len(_TURNS(text)) >= _TURNS_A_CHARACTER * len(text)
        and (len(text) >= _SHORTEST_WITHOUT_DIGITS or any(map(str.isdigit, text)))
    )
