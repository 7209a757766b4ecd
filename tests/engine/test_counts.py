"""The counts are always exactly what the remembered messages add up to."""

import json
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from bot.engine import audiences, chores, corpora, forget, history, learn, privacy
from bot.errors import StoreError
from bot.model import LATEST, SERVER, Audience, Message
from bot.store import pages, rows, sources, tally, upkeep
from bot.store.connection import Location, connect, connect_in_memory, number, reading
from bot.store.consent import Rule
from bot.text.tokens import tokenize
from tests.engine.helpers import counted_afresh, small_talk, stored, taught, teach

GUILD = 1
FIRST_ID = 1 << 50
WORDS = [
    "a",
    "A",
    "b",
    "cat",
    "Cat",
    "cat.",
    "(b)",
    "don’t",
    "don't",
    "猫が",
    "🙂",
    "\n",
    "www.x.org",
]
texts = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join)
authors = st.sampled_from([11, 12, 13])
channels = st.sampled_from([21, 22])
picks = st.integers(0, 50)


class Server(RuleBasedStateMachine):
    """The engine beside a plain model of what Discord holds and what should be remembered."""

    def __init__(self):
        super().__init__()
        # Tiny pages, so that a few messages split, empty and cross them.
        self.patches = [
            patch.object(pages, "PAGE_ROWS", 4),
            patch.object(pages, "_PAGES_AT_ONCE", 3),
        ]
        for each in self.patches:
            each.start()
        self.db = connect_in_memory()
        self.now = FIRST_ID
        self.on_discord, self.remembered = {}, {}
        self.barred, self.opted_out, self.hidden = set(), set(), set()
        for channel in (21, 22):
            self.do(audiences.turn_on, audiences.Sighting(channel, 0, Audience.EVERYONE), None, 1)

    def teardown(self):
        self.db.close()
        for each in self.patches:
            each.stop()

    def do(self, use_case, *arguments):
        return chores.erase(self.db, use_case, GUILD, *arguments)

    def tick(self):
        self.now += 1
        return self.now

    def pick(self, number):
        messages = list(self.on_discord.values())
        return [messages[number % len(messages)]] if messages else []

    def expect(self, message):
        if message.id not in self.barred and message.author not in self.opted_out:
            self.remembered[message.id] = message

    def bar(self, test):
        for message in [*self.on_discord.values(), *self.remembered.values()]:
            if test(message):
                self.barred.add(message.id)
                self.remembered.pop(message.id, None)

    @rule(said=st.lists(st.tuples(texts, authors, channels), max_size=4), online=st.booleans())
    def post(self, said, online):
        messages = [Message(self.tick(), *each) for each in said]
        self.on_discord |= {message.id: message for message in messages}
        if online:
            self.do(learn.hear, messages + messages[:1])
            for message in messages:
                self.expect(message)

    @rule(number=picks, text=texts, online=st.booleans())
    def edit(self, number, text, online):
        for old in self.pick(number):
            new = Message(old.id, text, old.author, old.channel, edited=self.tick())
            self.on_discord[old.id] = new
            if online:
                self.do(learn.hear, [new])
                self.do(learn.hear, [old])  # an old event that comes again
                self.expect(new)

    @rule(number=picks, online=st.booleans())
    def delete(self, number, online):
        for message in self.pick(number):
            if online:
                self.do(forget.messages_deleted, [message.id], True)
                self.do(learn.hear, [message])
                self.bar(message.__eq__)
                self.remembered.pop(message.id, None)
            del self.on_discord[message.id]

    @rule(author=authors)
    def opt_out(self, author):
        self.do(privacy.opt_out, author)
        self.opted_out.add(author)
        self.bar(lambda message: message.author == author)

    @rule(author=authors)
    def opt_in(self, author):
        self.do(privacy.opt_in, author, self.tick())
        if author in self.opted_out:
            self.opted_out.remove(author)
            self.bar(lambda message: message.author == author)

    @rule(author=st.sampled_from([0, 11]), channel=st.sampled_from([0, 21]), age=st.integers(1, 9))
    def forget_some(self, author, channel, age):
        first, last = self.now - age, self.tick()
        self.do(forget.forget, Rule(author, channel, first, last))
        self.bar(lambda m: author in (0, m.author) and channel in (0, m.channel) and m.id >= first)

    @rule(channel=channels)
    def backfill(self, channel):
        self.do(history.begin_backfill, [channel], self.tick())
        (scan,) = history.waiting(self.db, GUILD)
        there = {m.id: m for m in self.on_discord.values() if m.channel == channel}
        stretch = history.Findings(
            scan, replace(scan, cursor=0), [*there.values()], {*there}, set()
        )
        self.do(history.record, stretch)
        self.bar(lambda message: message.channel == channel and message.id not in there)
        for message in there.values():
            self.expect(message)

    @rule(channel=channels)
    def import_an_export(self, channel):
        messages = [m for m in self.on_discord.values() if m.channel == channel and m.text.strip()]
        fields = "id", "text", "author", "channel", "edited"
        if messages:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "export.jsonl")
                records = [{name: getattr(m, name) for name in fields} for m in messages]
                path.write_text("\n".join(map(json.dumps, records)), "utf-8")
                self.do(corpora.import_file, corpora.Upload(path, path.name))
        for message in messages:
            self.expect(message)

    @rule(channel=channels)
    def hide_or_show(self, channel):
        self.hidden ^= {channel}
        audience = Audience.HIDDEN if channel in self.hidden else Audience.EVERYONE
        self.do(audiences.observe, [audiences.Sighting(channel, 0, audience)])

    @invariant()
    def counts_equal_those_built_afresh(self):
        expected = {}
        for message in self.remembered.values():
            if tokenize(message.text):
                room = message.channel if message.channel in self.hidden else 0
                expected.setdefault(room, []).append(message.text)
        every = [sources.Chain(*row) for row in self.db.execute("SELECT * FROM chains")]
        assert expected.keys() <= {chain.room for chain in every}
        for chain in every:
            assert stored(self.db, chain) == counted_afresh(expected.get(chain.room, []))


TestAnySequenceOfEvents = Server.TestCase
TestAnySequenceOfEvents.settings = settings(
    derandomize=True,
    database=None,
    max_examples=80,
    stateful_step_count=30,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def only_chain(db):
    (chain,) = sources.chains(db, sources.find(db, 0, SERVER))
    return chain


def test_counting_in_parts_gives_the_same_counts(monkeypatch):
    monkeypatch.setattr(rows, "_ROWS_AT_ONCE", 970)
    monkeypatch.setattr(tally, "_SLICE", 500)
    messages = small_talk(1500)
    db = teach(taught(messages[:700]), messages[700:])
    assert stored(db, only_chain(db)) == counted_afresh(messages)


def test_servers_that_learn_in_one_transaction_get_only_their_own_words():
    said = {1: ["red Fox runs", "a RED hen"], 2: ["blue fox naps", "red sky"], 3: ["hen!"]}

    def take_turns(ledger):
        for turn in range(2):
            for server, texts in said.items():
                messages = [Message(FIRST_ID + turn, text) for text in texts[turn : turn + 1]]
                learn.learn(ledger, server, sources.ensure(db, server, SERVER), messages)

    db = connect_in_memory()
    chores.transact(db, take_turns)
    for server, texts in said.items():
        (chain,) = sources.chains(db, sources.find(db, server, SERVER))
        assert stored(db, chain) == counted_afresh(texts)


def test_a_word_in_more_spellings_than_there_is_room_for_is_counted_and_unlearned():
    word = "spongecake"
    spellings = [
        "".join(c.upper() if number >> at & 1 else c for at, c in enumerate(word))
        for number in range(300)
    ]
    db = teach(taught(["plain"]), spellings, author=5)
    assert (only_chain(db).words, only_chain(db).transitions) == (2, 602)
    chores.erase(db, forget.forget, 0, Rule(5))
    assert stored(db, only_chain(db)) == counted_afresh(["plain"])


def test_forgotten_words_leave_no_bytes_even_after_rows_have_moved_between_pages(tmp_path):
    with closing(connect(Location(tmp_path / "babble.db"))) as db:
        for turn in range(40):
            teach(db, [f"{n * 7919 % 1000}keep{turn} x" for n in range(150)], author=1)
            teach(db, [f"{n * 6007 % 1000}secret{turn} x" for n in range(40)], author=2)
        chores.erase(db, forget.forget, 0, Rule(2, last=LATEST))
        everything = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"keep" in everything
    assert b"secret" not in everything


def test_forgetting_says_so_when_a_long_read_keeps_the_bytes_and_the_next_wipe_ends_them(tmp_path):
    location = Location(tmp_path / "babble.db")
    with closing(connect(location, patience=0.05)) as db, closing(connect(location)) as backup:
        teach(db, ["my secret"], author=2)
        with reading(backup):
            assert number(backup, "SELECT count(*) FROM messages") == 1
            with pytest.raises(StoreError, match="next wipe"):
                chores.erase(db, forget.forget, 0, Rule(2, last=LATEST))
        assert number(db, "SELECT count(*) FROM messages") == 0
        upkeep.scrub(db)
        assert b"secret" not in b"".join(path.read_bytes() for path in tmp_path.iterdir())
