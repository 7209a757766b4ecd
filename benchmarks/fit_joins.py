"""Fits the weights of a join in bot/generate/tuning.py: what each feature adds to the coherence.

python -m benchmarks.fit_joins CHAT.jsonl.gz ...
"""

import argparse
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from benchmarks import judges
from bot import importers
from bot.engine.learning import admission
from bot.generate import joins
from bot.generate.lines import words_in
from bot.text.render import render
from bot.volumes import making
from bot.volumes.chain import VolumeChain

NAMES = [
    "SECOND_SHARED_TOKEN",
    "THIRD_SHARED_TOKEN",
    "USUAL_TURN",
    "SAME_START",
    "SAME_END",
    "EARLY_JOIN",
]
_JOINS_OF_A_LINE = 8
_TOKENS_OFF = 3


def joins_of_a_line(chain, rng):
    """Texts and their features: those that are fitted, then two that would confound them."""
    while not 7 <= words_in(line := chain.draw_line(rng)) <= 14:
        pass
    found = chain.crossings(line, range(len(line) // 3, 3 * len(line) // 4), False, rng)
    longer = found.at + found.rest - len(line)
    features = np.array([*joins.features(found), longer, found.rarer], float).T
    fitting = np.flatnonzero((abs(longer) <= _TOKENS_OFF) & (found.rest > 0)).tolist()
    # A long shared context is rare, and would hardly be drawn by chance.
    fitting.sort(key=lambda row: rng.expovariate(10.0 ** min(found.shared[row], 3)))
    rows = fitting[:_JOINS_OF_A_LINE]
    made = [line[: found.at[row]] + found.other(row)[-found.rest[row] :] for row in rows]
    return [render([token.text for token in each]) for each in made], features[rows]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--judge", default="distilbert/distilgpt2")
    parser.add_argument("--messages", type=int, default=20_000, help="to learn from each file")
    parser.add_argument("--lines", type=int, default=600, help="to join from each file")
    arguments = parser.parse_args()
    judge, rng = judges.LanguageModel(arguments.judge), Random(1)
    features, scores = [], []
    for path in arguments.files:
        with importers.read(path) as reading:
            messages, _ = admission.cleaned(islice(reading.messages, arguments.messages))
        chain = VolumeChain([making.from_messages(messages)])
        counts = judge.token_counts([message.text for message in messages])
        for _ in range(arguments.lines):
            texts, rows = joins_of_a_line(chain, rng)
            if len(texts) > 1:  # only the differences between the joins of one line matter
                coherence = np.array(judge.coherence(texts, counts))
                features.append(rows - rows.mean(axis=0))
                scores.append(coherence - coherence.mean())
    weights = np.linalg.lstsq(np.concatenate(features), np.concatenate(scores))[0]
    for name, weight in zip(NAMES, weights, strict=False):
        print(f"{name} = {weight:.2f}")


if __name__ == "__main__":
    main()
