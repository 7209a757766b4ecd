"""A play or a transcript: who speaks is written before each speech, and is not part of it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from bot.importers.prose.sentences import ENDS_SENTENCE
from bot.model import Message, stand_in_id

DIRECTIONS = "names and directions"
_DIRECTION = re.compile(r"\[[^\[\]]{1,200}\]|^\([^()]{1,200}\)")

_SAMPLE = 1000  # lines
_FEWEST_SPEECHES = 4
_LINES_A_SPEECH = 6  # at most, on average, where the names are in capitals
_MOSTLY = 0.8
_NAME = (
    r"(?P<name>[^\W\d][\w'’.#-]{0,24}(?: [\w'’.#&-]{1,24}){0,2})(?: ?[(\[][^()\[\]]{1,40}[)\]])?"
)
# "Mira: text", or a name on a line of its own.
_CUE = re.compile(rf"{_NAME}(?:\s?:\s+|：|:?$)")
_SCENE = re.compile(r"(INT|EXT)[./ ].*|[A-Z ]+ (TO|IN|OUT)[:.]")


def cast_of(sample: list[str]) -> set[str]:
    """The speakers, if these lines are speeches and a few names take turns to open them."""
    stripped = [line.strip() for line in sample[:_SAMPLE]]
    lines = list(filter(None, stripped))
    cues = list(filter(None, map(_cue, lines)))
    names = [cue["name"] for cue in cues]
    in_capitals = sum(map(str.isupper, names)) * _LINES_A_SPEECH >= len(lines)
    if in_capitals:
        names = list(filter(str.isupper, names))
    cast = set(names)
    turns = sum(one != other for one, other in pairwise(names))
    if len(names) < max(_FEWEST_SPEECHES, 2 * len(cast)) or turns * 2 < len(names):
        return set()
    # Lists of titles and shouted lyrics have the same shapes, but no full stops.
    is_spoken = sum(bool(ENDS_SENTENCE.search(line)) for line in lines) * 2 >= len(names)
    if in_capitals:
        return cast if is_spoken or all(":" in cue[0] for cue in cues) else set()
    # In chat, "mira: yes" is said to Mira, but it is not on nearly every line or paragraph.
    starts = [line for before, line in pairwise(["", *stripped]) if line and not before]
    if not (_mostly_cues(lines) or (len(starts) >= _FEWEST_SPEECHES and _mostly_cues(starts))):
        return set()
    are_nicks = sum(name[0].isupper() for name in names) * 2 < len(names)
    return cast if is_spoken or are_nicks else set()


def speeches(lines: Iterable[Message], cast: set[str], skipped: Counter[str]) -> Iterator[Message]:
    author = 0
    # The cast is only of the first pages. Later names are written alike.
    is_name = str.isupper if all(map(str.isupper, cast)) else str.istitle
    for line in lines:
        text = line.text
        cue = _cue(text)
        if cue and (cue["name"] in cast or is_name(cue["name"])):
            author, text = stand_in_id(cue["name"].rstrip(".")), text[cue.end() :]
        text = " ".join(_DIRECTION.sub("", text).split())
        if text and not _SCENE.fullmatch(text):
            yield Message(line.id, text, line.author or author)
        else:
            skipped[DIRECTIONS] += 1


def _cue(line: str) -> re.Match[str] | None:
    cue = _CUE.match(line)
    if not cue or cue[0].rstrip().endswith((":", "：")):
        return cue
    return cue if cue["name"].isupper() and not _SCENE.fullmatch(line) else None


def _mostly_cues(lines: list[str]) -> bool:
    return sum(1 for line in lines if _cue(line)) >= _MOSTLY * len(lines)
