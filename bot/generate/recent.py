"""What has been said lately, so that the best-reading phrases are not said over and over."""

from collections import OrderedDict
from dataclasses import dataclass, field

from bot.generate.voice import Tokens

_PHRASES_KEPT = 8_000


@dataclass(frozen=True)
class Recent:
    """Holds no text: only hashes of three tokens in a row, salted anew by each process."""

    server: int = 0
    said: OrderedDict[int, None] = field(default_factory=OrderedDict)

    def within(self, server: int) -> "Recent":
        """The same bounded memory, in which one server's lines have no effect on another's."""
        return Recent(server, self.said)

    def share_of(self, line: Tokens) -> float:
        return sum(phrase in self.said for phrase in self._phrases(line)) / max(1, len(line))

    def holds(self, line: Tokens) -> bool:
        """Whether every phrase of the line has been said lately."""
        return all(phrase in self.said for phrase in self._phrases(line))

    def add(self, line: Tokens) -> None:
        self.said.update(dict.fromkeys(self._phrases(line)))
        while len(self.said) > _PHRASES_KEPT:
            self.said.popitem(last=False)

    def _phrases(self, line: Tokens) -> list[int]:
        keys = [token.key for token in line]
        return [hash((self.server, *keys[at : at + 3])) for at in range(max(1, len(keys) - 2))]
