"""Drawing the learned line that a new one starts from. Fair draws are what give it its voice."""

from collections.abc import Iterator, Sequence
from random import Random

from bot.chain import Chain, Spot
from bot.generate import tuning
from bot.generate.lines import keys_of, size_of, substance
from bot.model import EDGE, Length, Line

_MOST_DRAWS = 40  # enough where nine lines in ten are pasted


def any_line(chain: Chain, rng: Random, like: Line = ()) -> Line:
    """Each line has the same chance, except that pasted text is damped."""
    for _ in range(_MOST_DRAWS):
        line = chain.draw_alike(like, rng) if like else chain.draw_line(rng)
        if rng.random() < _damping(chain, line):
            break
    return line


def fair(chain: Chain, rng: Random, like: Line = ()) -> Iterator[Spot]:
    while True:
        yield Spot(any_line(chain, rng, like))


def as_long(first: Spot, spots: Sequence[Spot]) -> list[Spot]:
    """The other spots whose lines are of about its length."""
    size = len(first.line)
    slack = tuning.AS_LONG * size
    return [spot for spot in spots if spot != first and abs(len(spot.line) - size) <= slack]


def _damping(chain: Chain, line: Line) -> float:
    keys = [EDGE.key, *keys_of(line), EDGE.key]
    start = max(0, (len(keys) - tuning.PHRASE_TOKENS) // 2)
    times, lines = chain.prevalence(keys[start : start + tuning.PHRASE_TOKENS])
    others = max(1, lines - times)
    if size_of(line) <= tuning.CATCHPHRASE_WORDS:
        return max(1, tuning.CATCHPHRASE_SHARE * others) / times
    return max(tuning.PASTED_TIMES, tuning.PASTED_SHARE * others) / times


def steered(spots: Iterator[Spot], length: Length) -> Spot:
    """The next spot, or the shortest or longest of the next few."""
    if length is Length.USUAL:
        return next(spots)
    drawn = [next(spots) for _ in range(tuning.DRAWS_TO_STEER)]
    return (min if length is Length.SHORT else max)(drawn, key=lambda spot: size_of(spot.line))


def starting_with(chain: Chain, seed: Line, rng: Random) -> list[Spot]:
    """Lines that start with the seed and go on: learned ones, or else the ends of learned ones."""

    def going_on(keys: list[str]) -> list[Spot]:
        spots = chain.draw_spots(keys, rng, tuning.SPOTS)
        rests = [spot.line[spot.stop :] for spot in spots]
        return [Spot(seed + rest, 0, len(seed)) for rest in rests if substance(rest)]

    keys = keys_of(seed)
    spots = going_on([EDGE.key, *keys])
    if len(spots) < tuning.ENOUGH_STARTS:
        # A seed whose neighbours were learned together may still never have been said whole.
        known = next(at for at in range(len(keys)) if chain.draw_spots(keys[at:], rng, 1))
        spots += going_on(keys[known:])
    return spots


def holding(chain: Chain, seed: Line, rng: Random) -> list[Spot]:
    return chain.draw_spots(keys_of(seed), rng, tuning.SPOTS)
