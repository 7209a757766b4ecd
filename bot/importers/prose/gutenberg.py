"""Project Gutenberg's wrapping around a book."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

LICENCE = "lines of Project Gutenberg's licence and credits"

_START = re.compile(
    r"^[ \t]*\*{3} ?START OF TH(E|IS) PROJECT GUTENBERG([^*]{0,300}\*{3}|.*)",
    re.IGNORECASE | re.MULTILINE,
)
_END = re.compile(
    r"\s*(\*{3} ?END OF TH(E|IS) PROJECT GUTENBERG|End of (the |this )?Project Gutenberg)",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"\s*(Produced by|_?Illustrated by|(This )?e-?(text|book) (was )?(prepared|produced) by"
    r"|Transcribed (by|from))",
    re.IGNORECASE,
)
_CREDITS_WITHIN = 30  # lines of the start


def header_length(head: str) -> int:
    """How many lines come before the book, or 0 if this is not a Gutenberg text."""
    start = _START.search(head)
    return head.count("\n", 0, start.end()) + 1 if start else 0


def body(lines: Iterable[str], header: int, skipped: Counter[str]) -> Iterator[str]:
    lines = iter(lines)
    skipped[LICENCE] += sum(1 for line in islice(lines, header) if line.strip())
    since_start, in_credit, in_licence = 0, False, False
    for line in lines:
        since_start += 1
        if in_licence and _START.match(line):  # several books joined into one file
            since_start, in_licence, in_credit = 0, False, True
        in_licence = in_licence or bool(_END.match(line))
        if since_start < _CREDITS_WITHIN and _CREDIT.match(line):
            in_credit = True
        if not line.strip():
            in_credit = False
            yield line
        elif in_licence or in_credit:
            skipped[LICENCE] += 1
        else:
            yield line
