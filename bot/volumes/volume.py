"""A volume: the records of some messages, and the counts that follow from them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from bot.model import Line, Message
from bot.text.tokens import untokenize
from bot.volumes.counts import Answers, Prints, Rarities, Transitions, Uses
from bot.volumes.records import Headers, Text
from bot.volumes.vocabulary import UNKNOWN, Numbers, Vocabulary

Part = TypeVar("Part")

RECORDS = (Vocabulary, Text, Headers)
COUNTS = (Uses, Transitions, Prints)  # those that are worth storing


class Volume:
    """Its counts are made when first used. A subclass may get its parts from elsewhere."""

    def __init__(self, *parts: object) -> None:
        self._parts: dict[type, Any] = {type(part): part for part in parts}
        self._numbers: dict[str, int] = {}  # of the keys that have come up

    def part(self, kind: type[Part]) -> Part:
        if kind not in self._parts:
            self._parts[kind] = self._fetch(kind)
        part: Part = self._parts[kind]
        return part

    def _fetch(self, kind: type[Any]) -> Any:
        if kind is Answers:
            return Answers.of(self.headers)
        if kind is Rarities:
            return Rarities.of(self.vocabulary, self.part(Uses))
        return kind.of(self.vocabulary, self.text)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.part(Vocabulary)

    @cached_property
    def text(self) -> Text:
        return self.part(Text)

    @cached_property
    def headers(self) -> Headers:
        return self.part(Headers)

    @property
    def messages(self) -> int:
        """Those that have words."""
        return int(np.count_nonzero(self.headers.lines))

    @property
    def lines(self) -> int:
        return len(self.text.edges) - 1

    @property
    def tokens(self) -> int:
        """With one for the end of each line."""
        return len(self.text.keys) - 1

    @property
    def uses_of_all(self) -> int:
        """The same as `tokens`, without the need to read the text."""
        return int(self.part(Uses).running[-1])

    def number(self, key: str) -> int:
        """Of a key, or UNKNOWN."""
        if key in self._numbers:
            return self._numbers[key]
        if (number := self.vocabulary.number(key)) != UNKNOWN:
            self._numbers[key] = number
        return number

    def uses(self, key: int) -> int:
        first, running = self.vocabulary.first_spellings, self.part(Uses).running
        uses: int = running.item(first.item(key + 1)) - running.item(first.item(key))
        return uses

    def uses_of_each(self, keys: Numbers) -> Numbers:
        first, running = self.vocabulary.first_spellings, self.part(Uses).running
        return running[first[1:][keys]] - running[first[keys]]

    def uses_by_spelling(self, key: int) -> list[int]:
        first, running = self.vocabulary.first_spellings, self.part(Uses).running
        counts: list[int] = np.diff(running[first.item(key) : first.item(key + 1) + 1]).tolist()
        return counts

    def line(self, number: int) -> Line:
        text = self.text
        span = slice(text.edges.item(number) + 1, text.edges.item(number + 1))
        keys, spellings = text.keys[span].tolist(), text.spellings[span].tolist()
        line = tuple(map(self.vocabulary.token, keys, spellings))
        self._numbers.update(zip([token.key for token in line], keys, strict=True))
        return line

    def message(self, at: int) -> Message:
        first, stop = self.headers.first_lines[at : at + 2].tolist()
        lines = ([token.text for token in self.line(number)] for number in range(first, stop))
        return self.headers.message(at, "\n".join(map(untokenize, lines)))

    def every_message(self) -> Iterator[Message]:
        """The same as `message` for each, several times as fast."""
        spelled = np.array(self.spelled_tokens(), object)[self.spelling_numbers()].tolist()
        edges = pairwise(self.text.edges.tolist())
        lines = [untokenize(spelled[start + 1 : stop]) for start, stop in edges]
        for at, (first, stop) in enumerate(pairwise(self.headers.first_lines.tolist())):
            yield self.headers.message(at, "\n".join(lines[first:stop]))

    def spelled_keys(self) -> Numbers:
        """The number of the key of each of the vocabulary's spellings."""
        first = self.vocabulary.first_spellings
        return np.repeat(np.arange(len(first) - 1), np.diff(first))

    def spelled_tokens(self) -> list[str]:
        keys = self.vocabulary.keys.all()
        spellings = zip(self.vocabulary.spellings.all(), self.spelled_keys().tolist(), strict=True)
        return [spelling or keys[key] for spelling, key in spellings]

    def spelling_numbers(self) -> Numbers:
        """The text as places in `spelled_tokens`."""
        numbers: Numbers = self.vocabulary.first_spellings[self.text.keys] + self.text.spellings
        return numbers
