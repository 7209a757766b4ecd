"""Splits a paragraph into sentences."""

import re
from collections.abc import Iterator

_END = r"""[.!?…。！？][_*"'”’»」』)\]]*"""
ENDS_SENTENCE = re.compile(_END + "$")
SENTENCE_BREAK = re.compile(_END + r"(?:\s|$)|[。！？]")

# The segmenter keeps a quotation in one piece, and a speech can run for a page.
_NO_QUOTES = str.maketrans(dict.fromkeys('"“”‘«»', " "))
_OPENERS = '"“‘«'
_CLOSER = {"“": "”", '"': '"', "«": "»"}
_QUOTE = re.compile('["“”«»]')
_WINDOW = 4000


def sentences(paragraph: str) -> Iterator[str]:
    """Each sentence, with the quotation marks that it needs to stand alone."""
    opened = ""
    for sentence in _split(paragraph):
        before = "" if sentence[0] in _CLOSER else opened
        opened = before
        for mark in _QUOTE.findall(sentence):
            if opened and mark == _CLOSER[opened]:
                opened = ""
            elif mark in _CLOSER:
                opened = mark
        yield before + sentence + _CLOSER.get(opened, "")


def _split(paragraph: str) -> Iterator[str]:
    start = 0
    while start < len(paragraph):
        # A window at a time keeps the work linear in a text without paragraph breaks.
        window = paragraph[start : start + _WINDOW]
        cuts = _breaks(window)
        if start + _WINDOW >= len(paragraph):
            cuts.append(len(window))
        elif not cuts:
            cuts.append(window.rfind(" ") + 1 or len(window))
        for left, right in zip([0, *cuts], cuts, strict=False):
            if sentence := window[left:right].strip():
                yield sentence
        start += cuts[-1]


def _breaks(text: str) -> list[int]:
    import sentencex  # type: ignore[import-untyped, unused-ignore]

    masked = text.translate(_NO_QUOTES)
    breaks, end = [], 0
    for segment in sentencex.segment("en", masked):
        if not (segment := segment.strip()):
            continue
        start = cut = masked.find(segment, end)
        while cut > end + 1 and text[cut - 1] in _OPENERS and text[cut - 2].isspace():
            cut -= 1
        if end and not segment[0].islower() and segment[0] not in "—,;:":
            breaks.append(cut)
        end = start + len(segment)
    return breaks
