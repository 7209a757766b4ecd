"""The generator needs nothing of the store: here a dictionary stands in for it."""

from collections import defaultdict
from random import Random

import numpy as np

from bot.chain import Crossings, Spot
from bot.generate.compose import Composer
from bot.generate.gate import Gate
from bot.generate.lines import keys_of
from bot.generate.tuning import Manner
from bot.model import Message, Token
from bot.text.blocking.blocklist import Blocklist
from bot.volumes import making
from bot.volumes.chain import VolumeChain


def line_of(text):
    return tuple(Token(word, word, True) for word in text.split())


class Dictionary:
    """As much of a chain as lines without a seed need."""

    def __init__(self, texts):
        self.all = list(map(line_of, texts))
        self.lines = len(self.all)
        self.places = defaultdict(list)
        for line in self.all:
            for at, token in enumerate(line):
                self.places[token.key].append(Spot(line, at, at + 1))

    def draw_line(self, rng):
        return rng.choice(self.all)

    def draw_alike(self, line, rng):
        return line

    def prevalence(self, keys):
        return 1, self.lines

    def times_said(self, line):
        return self.all.count(line)

    def holds_a_line(self, line, fewest_words):
        return line in self.all

    def crossings(self, line, points, backward, rng):
        rows, others = [], []
        for at in points:
            for other, start, stop in self.places[line[at - 1].key]:
                if backward:
                    other, stop = other[::-1], len(other) - start
                shared = next(
                    n
                    for n in range(at + 1, 0, -1)
                    if n <= min(at, stop) and line[at - n : at] == other[stop - n : stop]
                )
                if other[stop : stop + 1] != line[at : at + 1] and other[:stop] != line[:at]:
                    rows.append((at, shared, len(other) - stop, 1, 0, 0, 0))
                    others.append(other)
        return Crossings(*np.array(rows, int).reshape(-1, 7).T, others.__getitem__)


TEXTS = ["we fed a very old horse", "they sold a very small boat", "you saw a red kite fly"]


def test_a_line_passes_into_the_one_that_shares_the_most_with_it():
    chain = Dictionary(TEXTS)
    composer = Composer([chain], Gate(chain, Blocklist(()), Manner(whim=0)), Random(1))
    made = composer.remade(Spot(line_of(TEXTS[0])), chain, None)
    assert made.text == "we fed a very small boat"
    assert {composer.line().text for _ in range(30)}.isdisjoint(TEXTS)


def test_volumes_find_the_same_crossings_as_the_dictionary():
    volume = making.from_messages([Message(at, text) for at, text in enumerate(TEXTS)])

    def found(chain, line, backward):
        crossings = chain.crossings(line, range(1, len(line)), backward, Random(1))
        others = map(crossings.other, range(len(crossings.at)))
        return sorted(
            zip(crossings.at, crossings.shared, crossings.rest, map(keys_of, others), strict=True)
        )

    for text in TEXTS:
        for backward in (False, True):
            line = line_of(text)[:: -1 if backward else 1]
            expected = found(Dictionary(TEXTS), line, backward)
            assert expected and found(VolumeChain([volume]), line, backward) == expected
