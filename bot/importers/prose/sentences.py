"""Splits a paragraph into sentences.

The libraries that do this well are compiled, and have no wheels for Alpine or Windows on ARM.
"""

import re
from collections.abc import Iterator

_CLOSERS = r"""[_*"'”’»«“‹」』)\]]*+(?: »)?"""
_END = "[.!?…。！？।؟۔]" + _CLOSERS
ENDS_SENTENCE = re.compile(_END + "$")
SENTENCE_BREAK = re.compile(_END + r"(?:\s|$)|[。！？]")

_LONGEST = 4000  # characters: text without punctuation is cut at a space
# No sentence ends inside brackets, or inside quotation marks that are not repeated when it does.
_SINGLE_QUOTED = r"""'(?<=[ "“]')\w(?:[^']{1,2000}+|(?<=\w)'(?=\w)){0,50}+"""
_ENCLOSED = (
    r"\([^()]{0,2000}+\)|\[[^\[\]]{0,2000}+\]|（[^（）]{0,2000}+）"
    rf"|「[^「」]{{0,2000}}+(?<![。！？])」|{_SINGLE_QUOTED}(?<![.!?])'(?!\w)"
)
_STOP = (
    rf"(?:「[^「」]{{0,2000}}+」|{_SINGLE_QUOTED}'{_CLOSERS}(?= |$)|[。！？]++[”’」』]*+"
    rf"|[.!?।؟۔](?<![.!?]{{2}})[.!?]*+(?: \.)*+{_CLOSERS}(?= ))"
)
_BOUNDARY = re.compile(rf"""{_ENCLOSED}|(?P<stop>{_STOP})(?=[ "“‘«»„]{{0,4}}+(?P<next>\w+|.|$))""")
_LAST_WORD = re.compile(r"(?<![\w'’])\w+$")
_LONGEST_ABBREVIATION = 8
_BEFORE_A_NAME = re.compile(
    "M(r|rs|s|x|me|lle|essrs|t)|Drs?|Prof|St|Ste|Sra?|Srta|Jr|Hr|Fr|Rev|Hon|Capt|Col|Gen|Lt|Sgt"
    "|Maj|Adm|Gov|Sen|Rep|Pres|vs|cf|viz|bzw|ca|ул|им|св|тов"
)
_BEFORE_A_NUMBER = re.compile("[A-Z][a-z]{1,3}|no|nr|fig|vol|ch|pp|op|ca")  # "Sept. 6", "Fig. 2"
_OPENS_SENTENCE = re.compile(
    "The|Th(is|at|ese|ose|ere|ey|en)|I|It|He|She|We|You|His|Her|My|Our|An?|And|But|So|If|In|As|No"
    "|Wh(at|en|y|o|ere)|How"
)

_QUOTE = re.compile('["“”«»„]')
_CLOSED_BY = {'"': '"', "“": "”", "«": "»", "»": "«»", "„": '“”"'}


def sentences(paragraph: str) -> Iterator[str]:
    """Each sentence, with the quotation marks that it needs to stand alone."""
    opened = ""
    for sentence in _split(paragraph):
        before = "" if sentence[0] in _CLOSED_BY else opened
        opened = before
        for mark in _QUOTE.finditer(sentence):
            if opened and mark[0] in _CLOSED_BY[opened]:
                opened = ""
            elif _opens(sentence, mark.start()):
                opened = mark[0]
        yield before + sentence + _CLOSED_BY.get(opened, "")[:1]


def _opens(sentence: str, at: int) -> bool:
    """The mark that closes a quotation in one language opens it in another."""
    if sentence[at] not in _CLOSED_BY:
        return False
    before, after = sentence[at - 1 : at], sentence[at + 1 : at + 2]
    return after.isalnum() or (before in " (—" and bool(after) and sentence[at] != "»")


def _split(paragraph: str) -> Iterator[str]:
    start = 0
    for end in _ends(paragraph):
        while end - start > _LONGEST:
            cut = paragraph.rfind(" ", start + 1, start + _LONGEST) + 1 or start + _LONGEST
            yield paragraph[start:cut].strip()
            start = cut
        if sentence := paragraph[start:end].strip():
            yield sentence
        start = end


def _ends(paragraph: str) -> Iterator[int]:
    for found in _BOUNDARY.finditer(paragraph):
        stop, following = found.group("stop", "next")
        if not (stop and following) or following[0].islower() or following in "—–,;:":
            continue
        at = found.start()
        word = _LAST_WORD.search(paragraph, max(0, at - _LONGEST_ABBREVIATION), at)
        if stop == "." and word and _is_abbreviation(word[0], following):
            continue
        if not (stop.startswith(("..", ". .")) and following == "I"):
            yield found.end()
    yield len(paragraph)


def _is_abbreviation(word: str, following: str) -> bool:
    if len(word) == 1 and (word.isupper() or word.isascii()) and word.isalpha():
        return not _OPENS_SENTENCE.fullmatch(following)  # an initial, or the end of "p.m."
    if following.isdigit():
        return bool(_BEFORE_A_NUMBER.fullmatch(word))
    return bool(_BEFORE_A_NAME.fullmatch(word))
