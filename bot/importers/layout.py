"""Guesses whether plain text is prose, one entry a line, or no text to learn at all."""

import re
from itertools import pairwise

from bot.importers.prose.sentences import ENDS_SENTENCE, SENTENCE_BREAK
from bot.model import Style

_WRAP_WIDTHS = range(35, 133)
_FEW = 12
_LONG_LINE = 160
_ENDLESS_LINE = 20_000
_LONGEST_MEAN_SENTENCE = 400

_DATA_SAMPLE = 200  # lines
_DATA_LINE = 300  # characters of each
_CODE_SUFFIXES = (".js", ".sql", ".toml", ".xml", ".yaml", ".yml")
_DATA = {
    "a log, but not of who said what": re.compile(
        r"^\[\d\d?:\d\d\]|^.{0,40}(\d\d:\d\d:\d\d|\d[./-]\d\d?[./-]\d+\D{1,3}\d\d?:\d\d)"
    ),
    "data or code": re.compile(
        r"""^["'][\w@-]+["']\s*:\s*[\d"'\[{tfnTFN]|^[\[\]{}(),; ]+$|\{$|\);$"""
        r"""|^[\[{]+["'{].*[\]}],?$"""
        r"|^</?\w+( [^<>]*=[^<>]*)?/?>($|.*</)"
    ),
    "a table": re.compile(r"\S\t[^\t]+\t\S|\|.*\|.*\||\+\$\+|^(\S*[,;]){2}\S*\d|^[\d.]+[,;][\d.]+"),
}


def kind_of_data(sample: list[str], suffix: str) -> str | None:
    """What most of these lines look like, if that is not something that people say."""
    if suffix in _CODE_SUFFIXES:
        return "data or code"
    lines = [line.strip()[:_DATA_LINE] for line in sample if line.strip()][:_DATA_SAMPLE]
    for kind, pattern in _DATA.items():
        if sum(bool(pattern.search(line)) for line in lines) * 3 > len(lines) * 2:
            return kind
    return None


def guess(lines: list[str]) -> Style:
    lines = [line.strip() for line in lines]
    is_prose = any(lines) and (_is_wrapped(lines) or _is_paragraph_a_line(lines))
    return Style.PROSE if is_prose else Style.LINES


def _is_wrapped(lines: list[str]) -> bool:
    """Broken lines reach one margin, unlike chat, and go on in lower case, unlike verse."""
    broken = [
        (line, following)
        for line, following in pairwise(lines)
        if line and following and not ENDS_SENTENCE.search(line)
    ]
    filled = [line for line in lines if line]
    # A few lines of chat may reach a margin by chance, but seldom end in a full stop as well.
    if len(broken) < 2 or (len(filled) < _FEW and not ENDS_SENTENCE.search(filled[-1])):
        return False
    lengths = sorted(map(len, filled))
    margin = lengths[(len(lengths) - 1) * 19 // 20]
    wrapped = [
        line
        for line, following in broken
        if len(line) + len(following.split()[0]) >= 0.85 * margin and not following[0].isupper()
    ]
    sentences = sum(len(SENTENCE_BREAK.findall(line)) for line in lines)
    return (
        margin in _WRAP_WIDTHS
        and _size(wrapped) >= 0.5 * _size([line for line, _ in broken])
        and _size(wrapped) >= 0.3 * _size(lines)
        and sum(len(line) < 0.6 * margin for line, _ in broken) <= 0.25 * len(broken)
        and sentences * _LONGEST_MEAN_SENTENCE >= _size(lines)
    )


def _is_paragraph_a_line(lines: list[str]) -> bool:
    """Nearly all lines end a sentence, and most are long, or hold several and stand apart."""
    finished = list(filter(_is_finished, lines))
    paragraphs = [
        line
        for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False)
        if len(line) > _LONG_LINE
        or (not before and not after and len(SENTENCE_BREAK.findall(line)) > 1)
    ]
    return _size(finished) >= 0.8 * _size(lines) and _size(paragraphs) >= 0.5 * _size(lines)


def _is_finished(line: str) -> bool:
    """A paragraph that leads up to a speech ends in a colon, and the sample may cut one short."""
    is_cut = len(line) > _ENDLESS_LINE and SENTENCE_BREAK.search(line)
    return bool(line.endswith(":") or is_cut or ENDS_SENTENCE.search(line))


def _size(lines: list[str]) -> int:
    return sum(map(len, lines))
