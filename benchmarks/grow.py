"""Makes a chat file of any size whose words and phrases keep growing, as in real chat."""

import json
import random
from collections import Counter
from itertools import islice

from bot import importers

_SWAPPED = 0.35  # of the words, for another that is about as common
_COINED = 0.6  # of the uses of words seen only once, for a word never seen
_MARKED = 0.1  # of the words, so that most messages have some markup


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


def with_markup(real, seed=1):
    """The messages as Discord would have them: with emphasis, code, links, mentions and emoji."""
    rng = random.Random(seed)

    def an_id(kinds):
        return 900_000_000_000_000_000 + rng.randrange(kinds)

    forms = [
        lambda word: f"**{word}**",
        lambda word: f"*{word}*",
        lambda word: f"`{word}()`",
        lambda word: f"||{word}||",
        lambda word: f"{word} https://example.org/{rng.getrandbits(40):x}",
        lambda word: f"[{word}](https://example.org/{rng.getrandbits(40):x})",
        lambda word: f"<@{an_id(2000)}> {word}",
        lambda word: f"{word} <:blob:{an_id(100)}>",
        lambda word: f"{word} {rng.choice('😂💀🔥🙂👀')}",
        lambda word: f"```py x = {word}({rng.randrange(99)}) ```",
    ]

    def marked(word):
        return rng.choice(forms)(word) if rng.random() < _MARKED else word

    return [(" ".join(map(marked, text.split())), author) for text, author in real]


def write(real, size, path, seed=1, skip=0):
    with path.open("w", encoding="utf-8") as file:
        for text, author in islice(grown(real, seed), skip, skip + size):
            file.write(json.dumps({"author": author, "text": text}) + "\n")
    return path


def texts(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]
