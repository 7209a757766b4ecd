"""Which learned messages a made-up text was pieced together from, told from the text alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field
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


@dataclass
class Piece:
    """Some words of the text, and where they stand."""

    text: str
    is_lyrics: bool = False
    messages: int = 0
    is_common: bool = False  # then none of its messages is shown or selected
    samples: list[Sample] = field(default_factory=list)  # of those that may be shown


class Trace(NamedTuple):
    pieces: list[Piece]
    selection: Selection


class _Place(NamedTuple):
    source: int
    volume: Volume
    positions: Numbers


@reads_at_length
def trace(store: Store, viewer: Viewer, text: str, said_at: int) -> Trace:
    sight, found = Sight(store, viewer), Trace([], Selection())
    heard = list(_heard_before(store, sight, said_at))
    volumes = [lyrics.volume(), *(volume for _, volume in heard)]
    runs: dict[str, list[Numbers]] = {}
    for line in dict.fromkeys(map(tuple, tokenize(text))):
        for start, stop, positions in finding.runs(volumes, list(map(key, line))):
            if not all(map(is_mark, line[start:stop])):
                runs[untokenize(line[start:stop])] = positions

    # Words that both the lyrics and the server have are put down to the one that has more of them.
    in_lyrics = sum(len(words) for words, (sung, *_) in runs.items() if len(sung))
    in_server = sum(len(words) for words, (_, *said) in runs.items() if any(map(len, said)))
    for words, (sung, *said) in runs.items():
        places = [_Place(*each, at) for each, at in zip(heard, said, strict=True) if len(at)]
        if len(sung) and (not places or in_lyrics > in_server):
            found.pieces.append(Piece(words, is_lyrics=True))
        else:
            found.pieces.append(_piece(sight, words, places, found.selection))
    return found


def _heard_before(store: Store, sight: Sight, moment: int) -> Iterator[tuple[int, Volume]]:
    """A later message that has the same words only quotes the bot."""
    for source in sources.named(store).values():
        for volume in shelf.heard(store, source, sight.is_heard):
            earlier = volume.headers.id < moment
            if earlier.any():
                yield source, volume if earlier.all() else making.excerpt(volume, earlier)


def _piece(sight: Sight, words: str, places: list[_Place], selection: Selection) -> Piece:
    piece, wordings = Piece(words), _wordings(places)
    if wordings is None:
        return Piece(words, is_common=True)
    for _, volume, positions in places:
        messages = np.unique(finding.messages_at(volume, positions))
        selection.add(volume.headers, messages)
        piece.messages += len(messages)
    piece.samples = list(filter(None, (sight.sample(*each) for each in wordings)))
    return piece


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
