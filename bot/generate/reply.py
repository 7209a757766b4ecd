"""Answering a message as this chain's members have answered messages like it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from random import Random

from bot.chain import Chain, Exchange, Spot
from bot.generate import openings, tuning
from bot.generate.compose import Composer
from bot.generate.gate import Said, Veto
from bot.generate.joins import longest_allowed_run
from bot.generate.lines import keys_of, substance, words_in
from bot.model import EDGE, Line
from bot.text.tokens import letters


def reply(composer: Composer, prompt: Line) -> Said | None:
    """In the manner of a learned answer, or else around the prompt's most telling word."""
    if not substance(prompt):
        return composer.line()
    asked, is_greeting = _spelled_out(prompt), substance(prompt) <= tuning.GREETING_WORDS

    def echoes(line: Line) -> bool:
        own = _spelled_out(line)
        return own in asked or (asked in own and not is_greeting)

    said = _as_answered(composer, prompt, None if is_greeting else echoes)
    return said or _on_topic(composer, prompt, echoes)


def _as_answered(composer: Composer, prompt: Line, veto: Veto | None) -> Said | None:
    chain, rng = composer.chains[0], composer.rng
    weights = {
        token.key: _weight(chain, token.key) if substance([token]) else tuning.MARK_WEIGHT
        for token in prompt
    }
    weightiest = dict(Counter(weights).most_common(tuning.PROMPT_KEYS))
    if not (exchanges := chain.exchanges(weightiest, tuning.ALIKE, rng, tuning.EXCHANGES)):
        return None
    telling = _telling_keys(chain, exchanges)
    chances = _chances(exchanges, telling)
    if rng.random() * (sum(chances) + tuning.OWN_WORDS) < tuning.OWN_WORDS:
        return None
    for exchange in rng.choices(exchanges, chances, k=tuning.TRIES):
        answer = _perhaps_longer(chain, exchange.answer, rng)
        if said := composer.remade(_best_end(chain, answer, telling), chain, veto):
            return said
    return None


def _weight(chain: Chain, key: str) -> float:
    return -log(chain.share(key) or 1 / (tuning.TOKENS_A_LINE * chain.lines))


def _trust(exchange: Exchange) -> float:
    return float(exchange.likeness**tuning.LIKENESS_POWER)


def _telling_keys(chain: Chain, exchanges: Sequence[Exchange]) -> dict[str, float]:
    """From 0 to 1, how sure it is that a key belongs to these answers.

    Who speaks next may be talking of something else. What several say, and more often than they
    would by chance, is no accident.
    """
    trusts = defaultdict(list)
    for exchange in exchanges:
        for key in dict.fromkeys(_spoken_keys(exchange.answer)):
            trusts[key].append(_trust(exchange))
    tokens = sum(_trust(exchange) * len(exchange.answer) for exchange in exchanges)
    telling = {}
    for key, each in trusts.items():
        again = sum(each) - max(each)
        if again and again > (expected := tokens * chain.share(key)):
            surprise = again * log(again / expected) - again + expected  # as Poisson counts go
            if (surprise := surprise - tuning.LUCK * log(len(trusts))) > 0:
                telling[key] = surprise / (surprise + tuning.HALF_SURE)
    return telling


def _chances(exchanges: Sequence[Exchange], telling: dict[str, float]) -> list[float]:
    """An answer counts by how much of it is telling. Twins share, so that answers differ."""
    twins = Counter(_spelled_out(exchange.answer) for exchange in exchanges)
    # The more answers there are that do not agree, the less any of them means.
    lone = tuning.LONE_ANSWERS / max(1, sum(map(_trust, exchanges))) ** tuning.CROWD_POWER
    chances = []
    for exchange in exchanges:
        keys = _spoken_keys(exchange.answer)
        told = sum(telling.get(key, 0) for key in keys) / max(1, len(keys))
        chance = told**2 / twins[_spelled_out(exchange.answer)] ** tuning.TWIN_POWER + lone
        chances.append(_trust(exchange) * chance)
    return chances


def _perhaps_longer(chain: Chain, answer: Line, rng: Random) -> Line:
    """A very short answer may go on as other short lines that open with it do."""
    if len(answer) > tuning.GREETING_WORDS or rng.random() >= tuning.GOING_ON_CHANCE:
        return answer
    spots = chain.draw_spots([EDGE.key, *keys_of(answer)], rng, 3 * tuning.SPOTS)
    longer = [
        spot.line for spot in spots if len(answer) < len(spot.line) <= len(answer) + tuning.LONGER
    ]
    return rng.choice(list(dict.fromkeys(longer))) if longer else answer


def _best_end(chain: Chain, line: Line, telling: dict[str, float]) -> Spot:
    """The start or the end of the line with its most telling word, and leaves room for a join."""

    def told(spot: Spot) -> float:
        keys = telling.keys() & keys_of(line[spot.start : spot.stop])
        return max((telling[key] * _weight(chain, key) for key in keys), default=0)

    size = max(1, min(longest_allowed_run(words_in(line)), len(line) - 1) - 1)
    best = max(Spot(line, 0, size), Spot(line, len(line) - size, len(line)), key=told)
    return best if told(best) else Spot(line)


def _on_topic(composer: Composer, prompt: Line, echoes: Veto) -> Said | None:
    """A line of about the prompt's length, with one of its rarest words if any is known."""
    chain, rng = composer.chains[0], composer.rng

    def nearest(spots: list[Spot], size: int) -> list[Spot]:
        # Chatter answers a message that has just been learned, which is no line to start from.
        others = [spot for spot in spots if _spelled_out(spot.line) != _spelled_out(prompt)]
        others.sort(key=lambda spot: abs(log(len(spot.line) / size)))
        return others[: tuning.SPOTS // 2]

    known = [
        token for token in dict.fromkeys(prompt) if substance([token]) and chain.share(token.key)
    ]
    known.sort(key=lambda token: (not token.is_word, chain.share(token.key), -len(token.key)))
    for token in known[: tuning.TELLING_WORDS]:
        spots = nearest(
            chain.draw_spots([token.key], rng, 2 * tuning.SPOTS), len(prompt) + tuning.LONGER
        )
        if said := composer.from_spots(spots, chain, echoes):
            return said
    spots = nearest(
        [Spot(openings.any_line(chain, rng)) for _ in range(2 * tuning.SPOTS)], len(prompt) + 1
    )
    return composer.from_spots(spots, chain, echoes) or composer.line(veto=echoes)


def _spoken_keys(line: Line) -> list[str]:
    return [token.key for token in line if substance([token])]


def _spelled_out(line: Line) -> str:
    return f" {' '.join(letters(key) or key for key in _spoken_keys(line))} "
