"""Answering a message as this chain's members have answered messages like it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log, sqrt

from bot.chain import Chain, Exchange, Spot
from bot.generate import openings, tuning
from bot.generate.compose import Composer
from bot.generate.gate import Said
from bot.generate.joins import longest_allowed_run
from bot.generate.lines import substance, words_in
from bot.model import Line
from bot.text.tokens import letters

_GREETING = 2  # words: so short a prompt may be said back, if that is how it is answered


def reply(composer: Composer, prompt: Line) -> Said | None:
    """In the manner of a learned answer, or else around the prompt's most telling word."""
    (chain,) = composer.chains
    weights = {
        token.key: _weight(chain, token.key) if substance([token]) else tuning.MARK_WEIGHT
        for token in prompt
    }
    weights = dict(Counter(weights).most_common(tuning.PROMPT_KEYS))
    asked = _spelled_out(prompt)

    is_greeting = substance(prompt) <= _GREETING

    def echoes(line: Line) -> bool:
        own = _spelled_out(line)
        return bool(asked.strip()) and (own in asked or (asked in own and not is_greeting))

    if substance(prompt):
        exchanges = chain.exchanges(weights, composer.rng, tuning.EXCHANGES)
        spots, chances = _answers(chain, exchanges)
        for spot in composer.rng.choices(spots, chances, k=tuning.TRIES) if spots else ():
            if said := composer.remade(spot, chain, None if is_greeting else echoes):
                return said

    known = [
        token for token in dict.fromkeys(prompt) if substance([token]) and chain.share(token.key)
    ]
    known.sort(key=lambda token: (not token.is_word, chain.share(token.key), -len(token.key)))
    for token in known[: tuning.TELLING_WORDS]:
        # Chatter answers a message that has just been learned, which is no line to start from.
        spots = [
            s
            for s in openings.holding(chain, (token,), composer.rng)
            if _spelled_out(s.line) != asked
        ]
        if spots and (said := composer.from_spots(spots, chain, echoes)):
            return said
    return composer.line(veto=echoes)


def _weight(chain: Chain, key: str) -> float:
    return -log(share) if (share := chain.share(key)) else _rarest(chain)


def _rarest(chain: Chain) -> float:
    return log(tuning.TOKENS_A_LINE * chain.lines)


def _spelled_out(line: Line) -> str:
    return f" {' '.join(letters(token.text) or token.key for token in line if substance([token]))} "


def _answers(chain: Chain, exchanges: Sequence[Exchange]) -> tuple[list[Spot], list[float]]:
    """The answers worth starting from, each with the words that others have too, and its chance.

    Who speaks next may be talking of something else. What several answers share is no accident.
    """
    if not exchanges or (best := exchanges[0].likeness) < tuning.ALIKE:
        return [], []
    answers = [each.answer for each in exchanges if each.likeness >= tuning.NEARLY_AS_ALIKE * best]
    having = defaultdict(list)
    for number, answer in enumerate(answers):
        for key in dict.fromkeys(token.key for token in answer if substance([token])):
            having[key].append(number)
    weights = {
        key: _weight(chain, key) if len(numbers) > 1 else _rarest(chain)
        for key, numbers in having.items()
    }
    sizes = [0.0] * len(answers)
    for key, numbers in having.items():
        for number in numbers:
            sizes[number] += weights[key] ** 2
    overlaps: list[dict[int, float]] = [defaultdict(float) for _ in answers]
    for key, numbers in having.items():
        for number in numbers:
            for other in numbers:
                if other != number:
                    overlaps[number][other] += weights[key] ** 2
    agreements = [
        sum(
            cosine
            for other, overlap in overlaps[number].items()
            if (cosine := overlap / sqrt(sizes[number] * sizes[other])) >= tuning.AGREEMENT
        )
        for number in range(len(answers))
    ]
    if not any(agreements) and best < tuning.SAME_QUESTION:
        return [], []
    telling = {key: weights[key] * (len(numbers) - 1) for key, numbers in having.items()}
    spots = [
        _best_stretch(answer, telling) if agreement else Spot(answer)
        for answer, agreement in zip(answers, agreements, strict=True)
    ]
    return spots, [agreement + tuning.LONE_ANSWER for agreement in agreements]


def _best_stretch(line: Line, telling: dict[str, float]) -> Spot:
    """The start or the end of the line that tells the most, and leaves room for a join."""
    size = max(1, min(longest_allowed_run(words_in(line)), len(line) - 1) - 1)
    ends = Spot(line, 0, size), Spot(line, len(line) - size, len(line))
    return max(ends, key=lambda end: sum(telling.get(t.key, 0) for t in line[end.start : end.stop]))
