"""The form of a sentence: whether it is whole, and which part of it is spoken."""

from itertools import takewhile

from bot.model import Line, Token
from bot.text.render import repairs
from bot.text.tokens import GLUE, bare, is_mark

_QUOTES = frozenset("\"“”„«»「」『』‘’'")
_DASHES = frozenset("—–")  # they open a speech in Russian, Spanish and French
_STOPS = tuple(".!?…。！？؟।")
_QUESTION_MARKS = frozenset("?？؟")


def _mark(text: str) -> Token:
    return Token(text, text, False)


def _last_marks(line: Line) -> str:
    marks = list(takewhile(lambda token: not token.is_word, reversed(line)))
    return "".join(bare(token.text) for token in reversed(marks))


def has_stop(line: Line) -> bool:
    return _last_marks(line).rstrip("".join(_QUOTES) + ")*_").endswith(_STOPS)


def is_question(line: Line) -> bool:
    return any(token.key.strip(GLUE)[:1] in _QUESTION_MARKS for token in line)


def with_stop(line: Line, stop: str) -> Line:
    """Chat and verse do without full stops. Nothing, if the line plainly leads on to another."""
    if has_stop(line):
        return line
    if not {":", *_QUOTES}.isdisjoint(_last_marks(line)):
        return ()
    while line and is_mark(line[-1].text):
        line = line[:-1]
    return line and (*line, _mark(GLUE + stop))


def is_speech(line: Line) -> bool:
    return line[0].key in _DASHES or any(map(_is_quote, line))


def as_speech(line: Line) -> Line:
    return (_mark("“" + GLUE), *line, _mark(GLUE + "”"))


def narrated(line: Line) -> Line:
    """What stands outside the quotation marks."""
    return tuple(token for stretch in _stretches(line)[::2] for token in stretch)


def is_well_formed(line: Line) -> bool:
    """Its quotation marks pair up as they are, and the narrator says only once who speaks."""
    if repairs([token.text for token in line]):
        return False
    return sum(any(t.is_word for t in stretch) for stretch in _stretches(line)[::2]) <= 1


def is_addressed(line: Line) -> bool:
    """As in "nick: try this"."""
    return len(line) > 1 and line[1].key == GLUE + ":"


def is_interrupted(line: Line) -> bool:
    return sum(map(bool, _stretches(line)[1::2])) > 1


def commas(line: Line) -> int:
    return sum(token.key == GLUE + "," for token in line)


def paragraph(texts: list[str]) -> str:
    """A full-width stop brings its own space."""
    return "".join(text + " " * (not text.endswith(tuple("。！？」"))) for text in texts).rstrip()


def _stretches(line: Line) -> list[list[Token]]:
    """The narrator's and the speaker's in turn."""
    stretches: list[list[Token]] = [[]]
    is_dashed = line[0].key in _DASHES
    for token in line:
        if bare(token.text) in _DASHES if is_dashed else _is_quote(token):
            stretches.append([])
        else:
            stretches[-1].append(token)
    return stretches


def _is_quote(token: Token) -> bool:
    return bare(token.text) in _QUOTES
