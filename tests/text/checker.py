"""Judges a rendered line by its characters alone, sharing no code with the renderer."""

import re

_CLOSER_OF = dict(zip("([{“«»「", ")]}”»«」", strict=True))
_SYMMETRIC = ('"', "**", "*", "~~", "`")
_MARK = re.compile(r'\*+|~~|[][(){}“”«»「」"`]')


def is_balanced(line: str) -> bool:
    """Whether every pair is closed, nested and not empty. Faces and lone signs must be absent."""
    expected: list[tuple[str, int]] = []
    for found in _MARK.finditer(line):
        mark = found[0]
        if expected and mark[0] in "*~" and any(closer == "`" for closer, _ in expected):
            continue
        bold_in_italics = mark == "**" and expected and expected[-1][0] == "*"
        while expected and mark.startswith(expected[-1][0]) and not bold_in_italics:
            closer, start = expected.pop()
            if not line[start : found.start()].strip():
                return False
            mark = mark.removeprefix(closer)
        if mark in _SYMMETRIC or mark in _CLOSER_OF:
            expected.append((_CLOSER_OF.get(mark, mark), found.end()))
        elif mark:
            return False
    return not expected
