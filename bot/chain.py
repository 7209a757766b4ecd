"""All that the generator knows of learned text: one interface, and the values that cross it."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from bot.model import Line, Token

Keys = Sequence[str]  # the empty key is the edge of a line


class Spot(NamedTuple):
    """A learned line, and some tokens in it."""

    line: Line
    start: int = 0
    stop: int = 0


class Crossings(NamedTuple):
    """Learned lines that pass through a token of a given line and go on differently, as columns.

    Of those that go on alike for three tokens there is only one, so pasted text counts once.
    """

    at: NDArray[Any]  # how many tokens of the given line come before the ways part
    shared: NDArray[Any]  # how many of those the other line has too, counted up to a limit
    rest: NDArray[Any]  # how many tokens the other line has left
    alike: NDArray[Any]  # how many of the crossings here take the same next token
    same_start: NDArray[Any]  # the two lines open with the same token
    same_end: NDArray[Any]  # from 0 to 1: they close with the same token, or the same kind
    rarer: NDArray[Any]  # by how much its next tokens are, as the mean of their log shares
    other: Callable[[int], Line]  # the line of a row


class Exchange(NamedTuple):
    likeness: float  # of a learned line to a prompt, from 0 to 1
    answer: Line  # to that line


class Ending(NamedTuple):
    word: str  # the key of a line's last word
    line: Callable[[], Line]


class Chain(Protocol):
    """Backward, `crossings` takes and gives lines from their last token to their first."""

    lines: int

    def share(self, key: str) -> float:
        """Roughly what share of all tokens have this key. Zero only if none has."""

    def draw_line(self, rng: Random) -> Line:
        """Any line, each with the same chance."""

    def draw_alike(self, line: Line, rng: Random) -> Line:
        """A line as long as the one last drawn, whose words are about as rare, that ends alike."""

    def draw_spots(self, keys: Keys, rng: Random, limit: int) -> list[Spot]:
        """Some of the places where these keys stand in a row."""

    def draw_next(self, key: str, rng: Random) -> Token:
        """What follows a known key, with a chance in proportion to its count."""

    def prevalence(self, keys: Keys) -> tuple[int, int]:
        """Of the lines around the one last drawn: how many have its keys in a row, and all."""

    def crossings(
        self, line: Line, points: Sequence[int], backward: bool, rng: Random
    ) -> Crossings:
        """Some of the crossings whose `at` is one of the points."""

    def times_said(self, line: Line) -> int:
        """How many lines had just these words."""

    def holds_a_line(self, line: Line, fewest_words: int) -> bool:
        """Whether all the words of some line that is at least so long stand in it, in a row."""

    def exchanges(
        self, weights: Mapping[str, float], least: float, rng: Random, limit: int
    ) -> list[Exchange]:
        """The answers to the lines most like a prompt of weighted keys, down to a likeness."""

    def draw_endings(self, rng: Random, limit: int) -> list[Ending]:
        """Of some lines, in no order."""

    def draw_scene(self, keys: Keys, rng: Random, size: int) -> list[Line]:
        """Lines that were learned in a row: around a place of the keys, or without any anywhere."""
