"""Teaching and asking the engine directly, on real SQLite."""

from collections import Counter
from itertools import count
from random import Random

from bot.engine import chores, learn, speak
from bot.generate.recent import Recent
from bot.model import SERVER, Message, Place
from bot.store import sources
from bot.store.connection import connect_in_memory
from bot.store.rows import FINGERPRINT, SPELLING_BITS, Packer
from bot.text.tokens import key, letters, tokenize

HERE = Place(0)
_ids = count(1)


def teach(db, texts, *, author=0, source=SERVER):
    messages = [Message(next(_ids), text, author) for text in texts]
    chores.transact(
        db, lambda ledger: learn.learn(ledger, 0, sources.ensure(db, 0, source), messages)
    )
    return db


def taught(texts):
    return teach(connect_in_memory(), texts)


def say(db, times, **options):
    rng, recent = Random(7), Recent()
    return [speak.speak(db, HERE, speak.Request(**options), rng, recent).text for _ in range(times)]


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


def stored(db, chain):
    """A chain's transitions, token counts, long lines and totals, decoded from its tables."""
    tokens = db.execute(
        "SELECT id, key, coalesce(spelling, key), count FROM tokens WHERE chain = ?", [chain.id]
    ).fetchall()
    keys = {0: ""} | {number >> SPELLING_BITS: name for number, name, _, _ in tokens}
    spellings = {0: ""} | {number: spelling for number, _, spelling, _ in tokens}
    transitions, long_lines = {}, 0
    for (data,) in db.execute("SELECT data FROM pages WHERE chain = ?", [chain.id]):
        for row in map(bytes, Packer().unpack(data)):
            d, c, b, a = (int.from_bytes(row[at : at + 3]) for at in (0, 3, 6, 9))
            e, n = int.from_bytes(row[12:16]), int.from_bytes(row[16:])
            if d == FINGERPRINT:
                long_lines += n
            else:
                run = keys[a], keys[b], keys[c], keys[d], spellings[e]
                assert run not in transitions
                transitions[run] = n
    totals = chain.messages, chain.words, chain.lines, chain.transitions
    return transitions, {spelling: n for _, _, spelling, n in tokens}, long_lines, totals


def counted_afresh(texts):
    """The same, counted from the texts in the plainest way."""
    messages = [lines for text in texts if (lines := tokenize(text))]
    lines = [line for lines in messages for line in lines]
    transitions = Counter()
    for line in lines:
        context = ["", "", "", "", *map(key, line)]
        transitions.update((*context[at : at + 4], token) for at, token in enumerate([*line, ""]))
    tokens = Counter(token for line in lines for token in line)
    long_lines = sum(sum(bool(letters(token)) for token in line) >= 6 for line in lines)
    different = len({key(token) for token in tokens if letters(token)})
    totals = len(messages), different, len(lines), transitions.total()
    return dict(transitions), dict(tokens), long_lines, totals
