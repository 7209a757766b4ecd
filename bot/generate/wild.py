"""The plain Markov chain: each token is drawn by how often it followed the one before."""

from collections.abc import Sequence
from itertools import count
from random import Random

from bot.chain import Chain, Spot
from bot.generate import openings, tuning
from bot.generate.lines import substance
from bot.model import EDGE, Length, Line, Token


def walk(chains: Sequence[Chain], seed: Line, anywhere: bool, length: Length, rng: Random) -> Line:
    """Of two chains, each step is taken in either that knows the last token."""

    def knowing(token: Token) -> Chain:
        if len(chains) == 1:
            return chains[0]
        return rng.choice([chain for chain in chains if chain.share(token.key)])

    def following(token: Token) -> Token:
        return knowing(token).draw_next(token.key, rng)

    def preceding(token: Token) -> Token:
        (spot,) = knowing(token).draw_spots([token.key], rng, 1)
        return spot.line[spot.start - 1] if spot.start else EDGE

    def one() -> Line:
        line = list(seed) or [following(EDGE)]
        while len(line) < tuning.MOST_TOKENS and (token := following(line[-1])) != EDGE:
            line.append(token)
        if seed and (anywhere or substance(line) == substance(seed)):
            while len(line) < tuning.MOST_TOKENS and (token := preceding(line[0])) != EDGE:
                line.insert(0, token)
        return tuple(line)

    return openings.steered((Spot(one()) for _ in count()), length).line
