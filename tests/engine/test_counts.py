"""The counts are always exactly what the remembered messages add up to."""

import json
from dataclasses import replace
from unittest.mock import patch

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from bot.engine import audiences, privacy
from bot.engine.learning import forget, history, importing, learn
from bot.engine.speaking import hearing
from bot.engine.usecase import writes
from bot.model import SERVER, TERMINAL, Message, Place
from bot.readers import Grant, Readers
from bot.store.chosen.consent import Rule
from bot.store.database.connection import writing
from bot.store.learned import ledger, shelf
from bot.text.commands import is_command
from bot.text.tokens import tokenize, untokenize
from bot.volumes import lexicon, making
from tests.engine.helpers import (
    assert_counted_rightly,
    counted_afresh,
    counts_in,
    exported,
    in_memory,
    small_talk,
    taught,
    teach,
)

GUILD = 1
FIRST_ID = 1 << 50
WORDS = ["a", "A", "b", "cat", "Cat", "cat.", "(b)", "don’t", "don't", "猫が", "🙂", "www.x.org"]
COLLIDING = [
    "ι",
    "\u0345",
    "\u1fbe",
    "ß",
    "ẞ",
    "ss",
    "ſ",
    "İ",
    "i̇",
    "ﬁ",
    "fi",
    "K",
    "k",
]  # casefolded
pieces = st.sampled_from([*WORDS, *COLLIDING, "\n"]) | st.text(st.characters(), max_size=6)
texts = st.lists(pieces, max_size=9).map(" ".join)
hear = writes(learn.hear)
authors = st.sampled_from([11, 12, 13])
channels = st.sampled_from([21, 22])
picks = st.integers(0, 50)


class Server(RuleBasedStateMachine):
    """The engine beside a plain model of what Discord holds and what should be remembered."""

    def __init__(self):
        super().__init__()
        # Tiny tails and volumes, so that a few messages are folded, merged and kept apart.
        self.patches = [
            patch.object(ledger, "TAIL_BYTES", 120),
            patch.object(making, "MOST_TOKENS", 40),
        ]
        for each in self.patches:
            each.start()
        self.session = in_memory()
        self.now = FIRST_ID
        self.on_discord, self.remembered = {}, {}
        self.barred, self.opted_out, self.hidden = set(), set(), set()
        for channel in (21, 22):
            self.do(audiences.turn_on, audiences.Sighting(channel, Readers()), None, 1)

    def teardown(self):
        self.session.db.close()
        for each in self.patches:
            each.stop()

    def do(self, use_case, *arguments):
        """As the bot writes an event: nothing is wiped or tidied until its time comes."""
        with writing(self.session.db):
            return use_case(self.session.store(GUILD), *arguments)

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
            self.do(hear, messages + messages[:1])
            for message in messages:
                self.expect(message)

    @rule(number=picks, text=texts, online=st.booleans())
    def edit(self, number, text, online):
        for old in self.pick(number):
            new = Message(old.id, text, old.author, old.channel, edited=self.tick())
            self.on_discord[old.id] = new
            if online:
                self.do(hear, [new])
                self.do(hear, [old])  # an old event that comes again
                self.expect(new)

    @rule(number=picks, online=st.booleans())
    def delete(self, number, online):
        for message in self.pick(number):
            if online:
                self.do(forget.messages_deleted, [message.id], True)
                self.do(hear, [message])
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
        (scan,) = self.do(history.waiting)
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
            records = [{name: getattr(m, name) for name in fields} for m in messages]
            file = importing.File("\n".join(map(json.dumps, records)).encode(), "export.jsonl")
            importing.import_file(self.session, GUILD, file)
        for message in messages:
            self.expect(message)

    @rule(channel=channels)
    def hide_or_show(self, channel):
        self.hidden ^= {channel}
        viewers = Grant(members_allowed=frozenset([channel]))
        readers = Readers(viewers) if channel in self.hidden else Readers()
        self.do(audiences.observe, [audiences.Sighting(channel, readers)])

    @rule(step=st.sampled_from([ledger.tidy, ledger.wipe]))
    def take_a_step_of_upkeep(self, step):
        self.do(step)

    def learnable(self, channels):
        messages = sorted(self.remembered.values(), key=lambda message: message.id)
        return [m.text for m in messages if m.channel in channels and not is_command(m.text)]

    @invariant()
    def counts_equal_those_made_afresh(self):
        for place in (TERMINAL, Place(21)):
            heard = {21, 22} - self.hidden | {place.channel}
            volumes = hearing.source(self.session.store(GUILD), place, SERVER).volumes
            assert counts_in(volumes) == counted_afresh(self.learnable(heard))
        tokenized = filter(None, map(tokenize, self.learnable({21, 22})))
        spelled = ["\n".join(map(untokenize, lines)) for lines in tokenized]
        assert exported(self.session, GUILD) == spelled
        assert_counted_rightly(self.session)


TestAnySequenceOfEvents = Server.TestCase
TestAnySequenceOfEvents.settings = settings(
    derandomize=True,
    database=None,
    max_examples=60,
    stateful_step_count=30,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def everything(session):
    return shelf.heard(session.store(0), None)


def test_folding_and_merging_change_no_count(monkeypatch):
    monkeypatch.setattr(ledger, "TAIL_BYTES", 2000)
    monkeypatch.setattr(making, "MOST_TOKENS", 6000)
    messages, session = small_talk(1500), in_memory()
    for start in range(0, len(messages), 20):
        teach(session, messages[start : start + 20])
    assert 3 <= len(everything(session)) <= 7
    assert counts_in(everything(session)) == counted_afresh(messages)
    assert exported(session, 0) == messages


def test_a_word_in_hundreds_of_spellings_keeps_each_and_is_unlearned():
    spellings = [
        "".join(c.upper() if number >> at & 1 else c for at, c in enumerate("spongecake"))
        for number in range(900)
    ]
    session = teach(taught(["plain"]), spellings, author=5)
    assert exported(session, 0) == ["plain", *spellings]
    session.call(forget.forget, 0, Rule(5))
    assert counts_in(everything(session)) == counted_afresh(["plain"])


def test_a_volume_may_have_more_keys_than_two_bytes_can_number():
    messages = [f"w{n} x{n} y{n} again" for n in range(23_000)]
    session = taught(messages)
    assert exported(session, 0) == messages
    assert len(everything(session)[0].vocabulary.keys) > 1 << 16
    assert_counted_rightly(session)


def test_an_excerpt_lists_none_of_the_words_that_it_leaves_out():
    session = teach(taught(["walnut wafer"]), ["walrus"], author=5)
    excerpt = shelf.heard(session.store(0), None, author=5)
    assert lexicon.starting_with(excerpt, "wa", 10) == ["walrus"]
