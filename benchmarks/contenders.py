"""Each contender's part, to be run as a process of its own: python -m ... FUNCTION ARGUMENT..."""

import gc
import json
import random
import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

from benchmarks import measure
from bot.cli import GC_THRESHOLD

LINES = 1000


def _texts(chat):
    with Path(chat).open(encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]


def markovify_build(chat, model):
    import markovify

    Path(model).write_text(markovify.NewlineText("\n".join(_texts(chat))).to_json(), "utf-8")


def markovify_speak(model, common, rare):
    import markovify

    start = time.perf_counter()
    text = markovify.NewlineText.from_json(Path(model).read_text("utf-8"))
    load = time.perf_counter() - start
    text.compile(inplace=True)
    random.seed(1)

    def seeded(word):
        with suppress(markovify.text.ParamError, KeyError):
            text.make_sentence_with_start(word, strict=False)

    return {"load": load} | _lines(lambda _: text.make_sentence(), seeded, common, rare)


def markovify_three_words(chat):
    """As it is set to rival Babble's coherence."""
    import markovify

    text = markovify.NewlineText("\n".join(_texts(chat)), state_size=3).compile(inplace=True)
    random.seed(1)
    gc.set_threshold(GC_THRESHOLD)
    return measure.each(lambda _: text.make_sentence(tries=50), range(LINES))


def _session(database):
    from bot.engine.running.session import Session
    from bot.store.database.connection import Location
    from bot.store.opening import connect

    return Session(connect(Location(Path(database))))


def babble_speak(database, common, rare):
    from bot.engine.speaking import speak
    from bot.model import TERMINAL

    session, rng = _session(database), random.Random(1)

    def say(seed):
        session.call(speak.speak, 0, TERMINAL, speak.Request(seed), rng)

    return _lines(say, say, common, rare)


def babble_reply(database, chat):
    """Each reply has a new connection, and nothing kept from before."""
    from bot.engine.speaking import converse
    from bot.model import TERMINAL

    rng = random.Random(1)
    with Path(chat).open(encoding="utf-8") as file:
        prompts = [json.loads(line)["text"] for line in islice(file, 0, 2000, 10)]
    gc.set_threshold(GC_THRESHOLD)
    return measure.each(
        lambda prompt: _session(database).call(converse.answer, 0, TERMINAL, prompt, rng), prompts
    )


def _lines(plain, seeded, common, rare):
    gc.set_threshold(GC_THRESHOLD)  # as `babble` does, and for the peer too
    return {
        "line": measure.each(plain, [""] * LINES),
        "common": measure.each(seeded, common.split()),
        "rare": measure.each(seeded, rare.split()),
    }


def cobe_batch(chat, brain):
    from cobe.brain import Brain

    learner = Brain(brain)
    learner.start_batch_learning()
    for text in _texts(chat):
        learner.learn(text)
    learner.stop_batch_learning()


def cobe_live(chat, brain):
    from cobe.brain import Brain

    learner, texts = Brain(brain), _texts(chat)[:5000]
    start = time.perf_counter()
    for text in texts:
        learner.learn(text)
    return len(texts) / (time.perf_counter() - start)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
