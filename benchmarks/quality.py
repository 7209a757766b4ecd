"""Whether lines sound like their chat and answer like its members, beside markovify.

python -m benchmarks.quality CHAT.jsonl.gz ...
"""

import argparse
import json
import random
import statistics
from pathlib import Path

import markovify

from benchmarks import grow, judges
from benchmarks.tables import head, row
from bot.engine.learning import admission, importing
from bot.engine.speaking import converse, speak
from bot.errors import BabbleError
from bot.model import LOCAL_SERVER, TERMINAL, Message
from tests.engine.helpers import in_memory

SMALL, TERSE, AMONG = 5_000, 10_000, 20_000  # messages
COMPARED = 1_000  # lines of 4 to 30 words
JUDGED = 1_000  # lines of 7 to 14 words, whose mean coherence varies by about 0.03
CHECKED_FOR_COPIES = 500
SEEDS = 200
PLANTED = [
    ("who guards the lighthouse", "the geese do"),
    ("roll call", "present and mildly haunted"),
    ("is it soup yet", "patience, the cauldron has only just started to sing"),
    ("🦆", "quack"),
    ("what time is it", "pancake time"),
]
PLANTED_TIMES = 6
GREETINGS = ("hi", "hello")


class Babble:
    def __init__(self, chat, rng):
        self._session, self._rng = in_memory(), rng
        records = (json.dumps({"text": text, "author": author}) for text, author in chat)
        file = importing.File("\n".join(records).encode(), "chat.jsonl")
        importing.import_file(self._session, LOCAL_SERVER, file)

    def say(self, seed=""):
        request = speak.Request(seed)
        try:
            return self._session.call(speak.speak, LOCAL_SERVER, TERMINAL, request, self._rng).text
        except BabbleError:
            return None

    def replies(self, prompt, times):
        asked = converse.answer, LOCAL_SERVER, TERMINAL, prompt, self._rng
        return [self._session.call(*asked) for _ in range(times)]


def terse(chat, rng):
    """Messages in their order, just over half of them of at most four words, as among friends."""
    sizes = [len(text.split()) for text, _ in chat]
    short = [at for at, size in enumerate(sizes) if size <= 4]
    # Of the longer ones, too, the shorter are the likelier.
    long = sorted({*range(len(chat))} - {*short}, key=lambda at: rng.expovariate(1 / sizes[at]))
    count = min(len(short), TERSE * 52 // 100)
    return [chat[at] for at in sorted(rng.sample(short, count) + long[: count * 48 // 52])]


def learnable(chat):
    """Without links and the like, which neither maker is meant to say."""
    messages, _ = admission.cleaned(Message(0, text) for text, _ in chat)
    return [message.text.replace("\n", " ") for message in messages]


def collect(make_line):
    """Results until there are enough of each length; None stands for a failure."""
    results, compared, judged = [], 0, 0
    while (compared < COMPARED or judged < JUDGED) and len(results) < 50 * JUDGED:
        results.append(line := make_line())
        size = len(line.split()) if line else 0
        compared, judged = compared + (4 <= size <= 30), judged + (7 <= size <= 14)
    return results


def compare_voices(name, chat, judge, rng, only_babble):
    texts, babble = learnable(chat), Babble(chat, rng)
    counts = judge.token_counts(texts)

    def coherence(lines):
        return statistics.mean(judge.coherence(judges.sized(lines, 7, 14)[:JUDGED], counts))

    shuffled = rng.sample(texts, len(texts))
    real, real_coherence = judges.sized(shuffled, 4, 30)[:COMPARED], coherence(shuffled)
    makers = {"Babble": babble.say}
    for size, tries in () if only_babble else ((2, 10), (3, 50)):
        model = markovify.NewlineText("\n".join(texts), state_size=size).compile(inplace=True)
        makers[f"markovify, {size} words"] = lambda m=model, t=tries: m.make_sentence(tries=t)
    known = sorted({word for text in texts for word in text.split() if word.isalpha()})
    seeded = [
        seed.casefold() in (babble.say(seed) or "").casefold() for seed in rng.sample(known, SEEDS)
    ]
    for maker, make_line in makers.items():
        lines = list(filter(None, results := collect(make_line)))
        compared = judges.sized(lines, 4, 30)[:COMPARED]
        row(
            name,
            maker,
            f"{judges.told_apart(compared, real, texts):.2f}",
            f"{coherence(lines) / real_coherence:.2f}",
            f"{judges.copies(compared[:CHECKED_FOR_COPIES], texts):.1%}",
            f"{len(lines) / len(results):.0%}",
            f"{statistics.mean(seeded):.1%}" if maker == "Babble" else "",
            f"{median_words(lines):.0f} / {median_words(texts):.0f}",
        )


def median_words(lines):
    return statistics.median(len(line.split()) for line in lines)


def measure_answers(name, chat, rng):
    planted = [[message] for message in chat[:AMONG]]
    for call, answer in PLANTED * PLANTED_TIMES:
        asker, answerer = rng.sample(range(1, 50), 2)
        planted.insert(rng.randrange(len(planted)), [(call, asker), (answer, answerer)])
    babble = Babble([message for turn in planted for message in turn], rng)

    def keeps_half(reply, answer):
        wanted = set(judges.words(answer))
        return 2 * len(wanted.intersection(judges.words(reply))) >= len(wanted)

    found = [
        statistics.mean(keeps_half(reply, answer) for reply in babble.replies(call, 40))
        for call, answer in PLANTED
    ]
    greetings = [babble.replies(greeting, 30) for greeting in GREETINGS for _ in range(5)]
    row(
        name,
        f"{statistics.mean(found):.0%}",
        f"{min(found):.0%}",
        f"{max(map(median_words, greetings)):.0f}",
        min(len(set(replies)) for replies in greetings),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--judge", default="distilbert/distilgpt2")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only-babble", action="store_true")
    parser.add_argument("--only-answers", action="store_true")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    random.seed(arguments.seed)  # markovify's
    chats = {path.name.split(".")[0]: grow.real_messages(path) for path in arguments.files}

    head("Chat", "Planted answers", "of the worst call", "Words to a greeting", "Different of 30")
    for name, chat in chats.items():
        measure_answers(name, chat, rng)
    if arguments.only_answers:
        return
    judge = judges.LanguageModel(arguments.judge)
    head(
        "Chat", "Lines by", "Told apart", "Coherence", "Copies", "Answered", "Seeds", "Words / real"
    )
    for name, chat in chats.items():
        parts = {f"{SMALL:,}": chat[:SMALL], "whole": chat, "terse": terse(chat, rng)}
        for part, messages in parts.items():
            compare_voices(f"{name}, {part}", messages, judge, rng, arguments.only_babble)


if __name__ == "__main__":
    main()
