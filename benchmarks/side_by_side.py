"""Importing and speaking, beside markovify and cobe."""

import json
import random
import sys
from collections import Counter

from benchmarks import grow
from benchmarks.measure import BABBLE, RUNS, process

RACED_FROM = 200_000  # below it, an import is mostly Python starting
COBE_UP_TO = 200_000  # it needs minutes for that
MARKOVIFY_UP_TO = 1_000_000  # and gigabytes for that


def contender(*arguments):
    result = process(sys.executable, "-m", "benchmarks.contenders", *arguments)
    return result | {"output": json.loads(result["output"])}


def seeds(chat):
    """Common words, and words that were said once."""
    plain = (text for text in grow.texts(chat) if not set(text) & set("/@|`"))
    counts = Counter(word for text in plain for word in text.split() if word.isalpha())
    rng = random.Random(1)
    common = rng.sample([word for word, _ in counts.most_common(500)], 30)
    return common, rng.sample([word for word, n in counts.items() if n == 1 and len(word) < 20], 30)


def race(chat, database, model, with_markovify=True):
    """The middle one of some imports, and of markovify's builds, run in turn."""
    imports, builds = [], []
    for _ in range(RUNS):
        database.unlink(missing_ok=True)
        imports.append(process(BABBLE, "import", chat, database=database))
        if with_markovify:
            builds.append(contender("markovify_build", chat, model))
    return _middle(imports), builds and _middle(builds)


def compare(chat, size, folder, with_cobe):
    """Rows of a measure, Babble's figure, a peer and the peer's figure. Less is better."""
    database, model, brain = (folder / f"{size}.{kind}" for kind in ("db", "json", "cobe"))
    words = [" ".join(some) for some in seeds(chat)]
    learned, built = race(chat, database, model, size <= MARKOVIFY_UP_TO)
    first = _middle([process(BABBLE, "say", database=database) for _ in range(5)])["seconds"]
    ours = _figures(learned, database, first, contender("babble_speak", database, *words))
    ours["Reply from cold, p99 ms"] = contender("babble_reply", database, chat)["output"][1]
    theirs = {}
    if built:
        loaded = contender("markovify_speak", model, *words)
        theirs = _figures(built, model, loaded["output"]["load"], loaded)
    rows = [(name, figure, "markovify", theirs.get(name)) for name, figure in ours.items()]
    if size < RACED_FROM:
        median, _ = contender("markovify_three_words", chat)["output"]
        rows.append(("Line, median ms", ours["Line, median ms"], "markovify, 3 words", median))
    if with_cobe and size <= COBE_UP_TO:
        seconds = contender("cobe_batch", chat, brain)["seconds"]
        rows.append(("Import, s", learned["seconds"], "cobe", seconds))
        rows.append(("File, MB", ours["File, MB"], "cobe", brain.stat().st_size / 1e6))
    return rows


def _middle(runs):
    return sorted(runs, key=lambda run: run["seconds"])[len(runs) // 2]


def _figures(learned, file, first_line, spoken):
    return {
        "Import, s": learned["seconds"],
        "Memory importing, MB": learned["megabytes"],
        "File, MB": file.stat().st_size / 1e6,
        "Start to first line, s": first_line,
        "Line, median ms": spoken["output"]["line"][0],
        "Line, p99 ms": spoken["output"]["line"][1],
        "Common seed, median ms": spoken["output"]["common"][0],
        "Rare seed, median ms": spoken["output"]["rare"][0],
        "Memory speaking, MB": spoken["megabytes"],
    }
