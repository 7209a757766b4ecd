"""What has been said lately, so that the best-reading phrases are not said over and over."""

from collections import OrderedDict

from bot.generate.search import Seed

_PHRASES_KEPT = 8_000


class Recent:
    """Holds no text: only hashes of three tokens in a row, salted anew by each process."""

    def __init__(self) -> None:
        self._said: OrderedDict[int, None] = OrderedDict()

    def share_of(self, line: Seed) -> float:
        return sum(phrase in self._said for phrase in _phrases(line)) / len(line)

    def add(self, line: Seed) -> None:
        self._said.update(dict.fromkeys(_phrases(line)))
        while len(self._said) > _PHRASES_KEPT:
            self._said.popitem(last=False)


def _phrases(line: Seed) -> list[int]:
    return [hash((a.key, b.key, c.key)) for a, b, c in zip(line, line[1:], line[2:], strict=False)]
