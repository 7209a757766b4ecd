"""Which learned messages a made-up text was pieced together from, told from the text alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bot.engine.finding.sight import Sample, Sight, Viewer
from bot.engine.learning.forget import Selection
from bot.engine.speaking import lyrics
from bot.engine.usecase import reads_at_length
from bot.store.learned import shelf, sources
from bot.store.scope import Store
from bot.text.tokens import is_mark, key, tokenize, untokenize
from bot.volumes import finding, making
from bot.volumes.vocabulary import Numbers
from bot.volumes.volume import Volume

# Words that more different lines have are everyone's. Copies of one line count once.
MOST_WORDINGS = 3
_LYRICS = -1  # in the place of a stored source's id


@dataclass
class Borrowing:
    """Some words of the text, and where they stand."""

    text: str
    is_lyrics: bool = False
    messages: int = 0
    is_common: bool = False  # then none of its messages is shown or selected
    samples: list[Sample] = field(default_factory=list)  # of those that may be shown


class Trace(NamedTuple):
    borrowings: list[Borrowing]
    selection: Selection


class _Place(NamedTuple):
    source: int
    volume: Volume
    positions: Numbers


class _Run(NamedTuple):
    start: int
    stop: int
    words: str
    places: list[_Place]


@reads_at_length
def trace(store: Store, viewer: Viewer, text: str, said_at: int) -> Trace:
    """Another source may hold a few of the words by chance, so the leading one is asked first."""
    sight, found = Sight(store, viewer), Trace([], Selection())
    heard = [(_LYRICS, lyrics.volume()), *_heard_before(store, sight, said_at)]
    lines = {line: _runs(heard, line) for line in dict.fromkeys(map(tuple, tokenize(text)))}
    leaders = _leaders([run for runs in lines.values() for run in runs])
    leading = [(source, volume) for source, volume in heard if source in leaders]

    borrowings: dict[str, list[_Place]] = {}
    for line, runs in lines.items():
        if not all(_in(leaders, run) for run in runs):
            own = _runs(leading, line)
            runs = own if _is_unbroken(own, len(line)) else runs
        for run in runs:
            if not all(map(is_mark, line[run.start : run.stop])):
                borrowings[run.words] = _in(leaders, run) or run.places
    for words, places in borrowings.items():
        if learned := [each for each in places if each.source != _LYRICS]:
            found.borrowings.append(_borrowing(sight, words, learned, found.selection))
        else:
            found.borrowings.append(Borrowing(words, is_lyrics=True))
    return found


def _runs(heard: Sequence[tuple[int, Volume]], line: Sequence[str]) -> list[_Run]:
    volumes = [volume for _, volume in heard]
    return [
        _Run(
            start,
            stop,
            untokenize(line[start:stop]),
            [_Place(*each, at) for each, at in zip(heard, positions, strict=True) if len(at)],
        )
        for start, stop, positions in finding.runs(volumes, list(map(key, line)))
    ]


def _leaders(runs: list[_Run]) -> set[int]:
    """The sources that hold the most of a text."""
    held: Counter[int] = Counter()
    for run in runs:
        held.update({each.source: len(run.words) for each in run.places})
    return {source for source, size in held.items() if size == max(held.values())}


def _in(leaders: set[int], run: _Run) -> list[_Place]:
    return [each for each in run.places if each.source in leaders]


def _is_unbroken(runs: list[_Run], length: int) -> bool:
    """Whether a whole line could have been made of them, each joined to the next at a word."""
    is_whole = bool(runs) and (runs[0].start, runs[-1].stop) == (0, length)
    return is_whole and all(later.start < earlier.stop for earlier, later in pairwise(runs))


def _heard_before(store: Store, sight: Sight, moment: int) -> Iterator[tuple[int, Volume]]:
    """A later message that has the same words only quotes the bot."""
    for source in sources.named(store).values():
        for volume in shelf.heard(store, source, sight.is_heard):
            earlier = volume.headers.id < moment
            if earlier.any():
                yield source, volume if earlier.all() else making.excerpt(volume, earlier)


def _borrowing(sight: Sight, words: str, places: list[_Place], selection: Selection) -> Borrowing:
    borrowing, wordings = Borrowing(words), _wordings(places)
    if wordings is None:
        return Borrowing(words, is_common=True)
    for _, volume, positions in places:
        messages = np.unique(finding.messages_at(volume, positions))
        selection.add(volume.headers, messages)
        borrowing.messages += len(messages)
    borrowing.samples = list(filter(None, (sight.sample(*each) for each in wordings)))
    return borrowing


def _wordings(places: list[_Place]) -> list[tuple[int, Volume, int]] | None:
    """The first message with each different line, or None if there are too many."""
    found: dict[tuple[str, ...], tuple[int, Volume, int]] = {}
    for source, volume, positions in places:
        text, seen = volume.text, set()
        for line in text.lines_at(positions):
            numbers = text.keys[text.edges[line] : text.edges[line + 1]].tobytes()
            if numbers not in seen:
                seen.add(numbers)
                keys = tuple(token.key for token in volume.line(line))
                found.setdefault(keys, (source, volume, int(volume.headers.message_of(line))))
            if len(found) > MOST_WORDINGS:
                return None
    return list(found.values())
