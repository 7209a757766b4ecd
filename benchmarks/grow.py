"""Makes a chat file of any size whose words and phrases keep growing, as in real chat."""

import json
import random
from collections import Counter
from itertools import islice

from bot import importers

_SWAPPED = 0.35  # of the words, for another that is about as common
_COINED = 0.6  # of the uses of words seen only once, for a word never seen


def real_messages(path):
    with importers.read(path) as reading:
        return [(" ".join(m.text.split()), m.author) for m in reading.messages]


def grown(real, seed):
    """The real messages, and then ever new variations of them by ever new authors."""
    yield from real
    rng = random.Random(seed)
    counts = Counter(word for text, _ in real for word in text.split())
    ranked = [word for word, _ in counts.most_common()]
    ranks = {word: rank for rank, word in enumerate(ranked)}

    def varied(word):
        if counts[word] == 1 and rng.random() < _COINED:
            return word[: len(word) // 2] + "".join(rng.choices("aeiourstln", k=3)) + word[-2:]
        if rng.random() < _SWAPPED:
            return ranked[min(len(ranked) - 1, int((ranks[word] + 2) * rng.uniform(0.7, 1.4)))]
        return word

    for turn in range(1, 1000):
        for text, author in real:
            yield " ".join(map(varied, text.split())), author + turn % 2 * 100_000


def write(real, size, path, seed=1, skip=0):
    with path.open("w", encoding="utf-8") as file:
        for text, author in islice(grown(real, seed), skip, skip + size):
            file.write(json.dumps({"author": author, "text": text}) + "\n")
    return path


def texts(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]
