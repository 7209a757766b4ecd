"""How well the lines read, beside markovify, with a language model as the judge.

python -m benchmarks.quality CHAT.jsonl.gz NOVEL.txt ...
"""

import argparse
import math
import random
import re
import statistics
from itertools import islice, pairwise
from pathlib import Path

import markovify
import torch
from bot.generate.recent import Recent
from transformers import AutoModelForCausalLM, AutoTokenizer

from bot import importers
from bot.engine import chores, learn, speak
from bot.errors import BabbleError
from bot.model import LOCAL_SERVER, SERVER, Place, Style
from bot.store import sources
from bot.store.connection import connect_in_memory

SMALL = 5_000
PAIRS = 1_800


class Judge:
    def __init__(self, name):
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name).eval()

    def perplexity(self, lines):
        edge = self.tokenizer.eos_token_id
        encoded = sorted(([edge, *self.tokenizer(line).input_ids] for line in lines), key=len)
        loss = 0.0
        for start in range(0, len(encoded), 16):
            batch = [torch.tensor(ids) for ids in encoded[start : start + 16]]
            ids = torch.nn.utils.rnn.pad_sequence(batch, batch_first=True, padding_value=-100)
            with torch.inference_mode():
                logits = self.model(ids.clamp(min=0)).logits[:, :-1].flatten(0, 1)
                targets = ids[:, 1:].flatten()
                loss += torch.nn.functional.cross_entropy(logits, targets, reduction="sum").item()
        return math.exp(loss / sum(len(ids) - 1 for ids in encoded))


def words(line):
    """Without case or punctuation, and without Babble's tokenizer."""
    return re.sub(r"[^\w\s]", "", line.casefold()).split()


def variety(lines):
    pairs = list(islice((pair for line in lines for pair in pairwise(line.lower().split())), PAIRS))
    return len(set(pairs)) / len(pairs)


def near_copies(lines, texts):
    corpus = "\n".join(f" {' '.join(words(text))} " for text in texts)

    def copied(line):
        size = min(int(0.7 * len(line)), 15) + 1
        runs = (line[at : at + size] for at in range(len(line) - size + 1))
        return any(f" {' '.join(run)} " in corpus for run in runs)

    return statistics.mean(copied(words(line)) for line in lines)


def collect(make_line, wanted):
    """Every result, up to the one that makes `wanted` lines of 8 to 20 words; and those lines."""
    results, judged = [], []
    while len(judged) < wanted and len(results) < 30 * wanted:
        results.append(make_line())
        if results[-1] and 8 <= len(results[-1].split()) <= 20:
            judged.append(results[-1])
    return results, judged


def babbler(messages, style, rng):
    db = connect_in_memory()

    def teach(ledger):
        source = sources.ensure(db, LOCAL_SERVER, SERVER)
        number = sources.begin_import(db, source, "benchmark", "", style)
        learn.learn(ledger, LOCAL_SERVER, source, messages, number)
        sources.finish_import(db, number, len(messages))

    chores.transact(db, teach)
    recent = Recent()

    def say(seed=""):
        try:
            return speak.speak(db, Place(LOCAL_SERVER), speak.Request(seed), rng, recent).text
        except BabbleError:
            return None

    return say


def measure(name, messages, style, judge, arguments):
    rng = random.Random(arguments.seed)
    random.seed(arguments.seed)  # markovify's
    texts = [message.text for message in messages]
    say = babbler(messages, style, rng)
    makers = {"Babble": say, "real messages": lambda: rng.choice(texts)}
    for size, tries in ((2, 10), (3, 50)):
        model = markovify.NewlineText("\n".join(texts), state_size=size)
        makers[f"markovify, state {size}"] = lambda m=model, t=tries: m.make_sentence(tries=t)
    if arguments.only_babble:
        makers = {"Babble": say}
    plain = [text for text in texts if "/" not in text and "@" not in text]  # links are not learned
    known = sorted({w for text in plain for w in text.split() if w.isalpha() and len(w) < 30})
    seeds = rng.sample(known, 200)
    for maker, make_line in makers.items():
        results, judged = collect(make_line, arguments.lines)
        lines, seeded = list(filter(None, results)), ""
        if maker == "Babble":
            found = [seed.casefold() in (say(seed) or "").casefold() for seed in seeds]
            seeded = f"{statistics.mean(found):.1%}"
        print(
            f"| {name} | {maker} | {judge.perplexity(judged):.0f} | {variety(judged):.2f} "
            f"| {near_copies(lines[:300], texts):.1%} | {len(lines) / len(results):.0%} "
            f"| {seeded} "
            f"| {statistics.median(len(line.split()) for line in lines):.0f} |",
            flush=True,
        )
        if maker == "Babble":
            print(*(f"    {line}\n" for line in lines[: arguments.show]), sep="", end="")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--judge", default="openai-community/gpt2")
    parser.add_argument("--lines", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=0, help="lines of Babble's to print")
    parser.add_argument("--only-babble", action="store_true")
    arguments = parser.parse_args()
    judge = Judge(arguments.judge)
    print("| Corpus | Lines by | Perplexity | Variety | Near copies | Answered | Seeds | Words |")
    print("|---" * 8 + "|")
    for path in arguments.files:
        with importers.read(path) as reading:
            messages, style = list(reading.messages), reading.style
        name = path.name.split(".")[0]
        if style is Style.CHAT and len(messages) > SMALL:
            measure(f"{name}, {SMALL:,}", messages[:SMALL], style, judge, arguments)
        measure(f"{name}, {len(messages):,}", messages, style, judge, arguments)


if __name__ == "__main__":
    main()
