"""Recognizes links, invites and e-mail addresses."""

import re

from bot.text.patterns import ALNUM, fitted

_LABEL = rf"[{ALNUM}\-]"
_LETTER = rf"[{ALNUM}&&\p{{L}}]"
# Only as much of an address as gives it away: callers deal with the whole chunk around it.
_LINK = rf"""(?xi)
      [a-z0-9]://
    | (?<![a-z])www\.{ALNUM}
    | discord(?:\.gg|(?:app)?\.com/invite)/
    | (?<![{_LABEL}/]|{_LABEL}\.)(?:{_LABEL}++\.)++{_LETTER}{{2,24}}+(?::\d{{1,5}})?/
    | {ALNUM}[_+\-]{{0,3}}@(?:{_LABEL}++\.)+{_LETTER}{{2}}
"""
_HINT = re.compile(r"[.:@](?:(?<=:)//|(?<=\.)[^\s./]++/|(?<=@)[^\s.@]++\.|(?<=[wW][wW]\.))").search


def may_hold_link(text: str) -> bool:
    """A quick test that no link passes unnoticed."""
    if "/" in text or "@" in text:
        return _HINT(text) is not None
    return "." in text and "ww." in text.lower()


def link_start(text: str) -> int | None:
    """Where the first link gives itself away, if there is one."""
    if may_hold_link(text):
        found = fitted(_LINK, text).search(text)
        return found.start() if found else None
    return None
