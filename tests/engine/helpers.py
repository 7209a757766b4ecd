"""Teaching and asking the engine directly, on real SQLite."""

import json
from collections import Counter
from itertools import count, pairwise
from random import Random

from bot.engine import operate
from bot.engine.learning import admission, export
from bot.engine.running.session import Session
from bot.engine.speaking import converse, speak
from bot.engine.usecase import writes
from bot.model import SERVER, TERMINAL, Message
from bot.store import opening
from bot.store.database.connection import Db
from bot.store.learned import ledger, sources
from bot.text.tokens import key, letters, tokenize
from bot.volumes import lexicon

_ids = count(1)


def in_memory():
    db = Db(":memory:", isolation_level=None)
    opening.prepare(db)
    return Session(db)


@writes
def _add(store, source, messages):
    if cleaned := admission.cleaned(messages)[0]:
        ledger.add(store, sources.ensure(store, source), cleaned)


def teach(session, texts, *, author=0, source=SERVER, server=0):
    """A text may come with its author, as a pair."""
    said = [text if isinstance(text, tuple) else (text, author) for text in texts]
    session.call(_add, server, source, [Message(next(_ids), *each) for each in said])
    return session


def taught(texts):
    return teach(in_memory(), texts)


def say(session, times, **options):
    rng, request = Random(7), speak.Request(**options)
    return [session.call(speak.speak, 0, TERMINAL, request, rng).text for _ in range(times)]


def replies(session, times, prompt):
    rng = Random(7)
    return [session.call(converse.answer, 0, TERMINAL, prompt, rng) for _ in range(times)]


def exported(session, server, source=SERVER):
    """The stored messages of all audiences, oldest first."""
    data = []
    session.call(export.export_source, server, source, data.append)
    records = map(json.loads, b"".join(data).splitlines())
    return [each["text"] for each in sorted(records, key=lambda each: max(0, int(each["id"])))]


def assert_counted_rightly(session):
    for server in session.call(operate.all_servers, 0):
        assert session.call(operate.check_counts, server) == operate.Diagnosis([], 0)


def words(line):
    return [letters(token) for tokens in tokenize(line) for token in tokens if letters(token)]


def small_talk(size, seed=1):
    """Distinct messages that share many phrases, as chat does."""
    rng = Random(seed)
    who = ["i", "we", "my aunt", "the new neighbour", "nobody", "your cat", "that plumber"]
    did = ["put", "left", "found", "hid", "painted", "dropped", "sold", "borrowed"]
    things = [f"{a} {b}" for a in ("red", "old", "wet", "tiny") for b in ("kettle", "sock", "map")]
    where = [
        f"{a} the {b}" for a in ("in", "behind", "near") for b in ("shed", "van", "pond", "gym")
    ]
    when = ["last night", "on a whim", "before lunch", "again", "and it was fine", "for no reason"]
    texts = {}
    while len(texts) < size:
        thing = f"the {rng.choice(things)} n{rng.randrange(size)}" if rng.random() < 0.5 else "it"
        texts[" ".join([*map(rng.choice, (who, did)), thing, *map(rng.choice, (where, when))])] = (
            None
        )
    return list(texts)


def counts_in(volumes):
    """The transitions and the totals that volumes give when they are asked."""
    keys = ["", *lexicon.starting_with(volumes, "", 10**6)]
    transitions = {
        (before, after): times
        for before in keys
        for after, times in lexicon.followers(volumes, [before]).items()
    }
    totals = [sum(getattr(each, total) for each in volumes) for total in ("messages", "lines")]
    return transitions, totals


def counted_afresh(texts):
    """The same, counted from the texts in the plainest way."""
    messages = [lines for text in texts if (lines := tokenize(text))]
    lines = [line for lines in messages for line in lines]
    transitions = Counter(pair for line in lines for pair in pairwise(["", *map(key, line), ""]))
    return dict(transitions), [len(messages), len(lines)]
