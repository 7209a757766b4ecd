"""A bot as a process behind the stand-in for Discord, and databases for it to start from."""

import re
from contextlib import asynccontextmanager, closing
from pathlib import Path

import psutil

from bot.engine import audiences, membership
from bot.engine.learning import learn
from bot.engine.running.session import Session
from bot.model import Message
from bot.readers import Readers
from bot.store.database.connection import Location, writing
from bot.store.learned import ledger
from bot.store.opening import connect
from tests.loopback.payloads import MEMBER

_BOTS = str(Path(__file__).with_name("bots.py"))
AUTHORS = 2_000
_AT_ONCE = 20_000


@asynccontextmanager
async def running(discord, folder, *arguments):
    with discord.launch(folder, _BOTS, *arguments) as bot:
        await bot.logged("Ready in")
        yield bot


def megabytes(bot):
    return psutil.Process(bot.pid).memory_info().rss / 1e6


def longest_stall(bot, since):
    return max(map(int, re.findall(r"late (\d+)", bot.log[since:])), default=0)


async def learned(discord, channel):
    reply = await discord.command(channel, "chain stats")
    return int(re.search(r"[\d,]+", reply.text)[0].replace(",", ""))


def peak_megabytes(bot):
    status = Path(f"/proc/{bot.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def bytes_written(bot):
    return psutil.Process(bot.pid).io_counters().write_chars


def prepare(folder, texts_by_channel):
    """A database in which these channels are learning, and have learned these texts."""
    folder.mkdir(parents=True, exist_ok=True)
    with closing(connect(Location(folder / "babble.db"))) as db:
        session, last_id = Session(db), -(1 << 60)  # no ids of Discord's, so none is checked there
        with writing(db):
            for channel, texts in texts_by_channel.items():
                store = session.store(channel.server)
                membership.arrive(store, "A server", 1)
                audiences.turn_on(
                    store, audiences.Sighting(channel.id, Readers()), None, channel.id
                )
                messages = [
                    Message(last_id + at, text, MEMBER + at % AUTHORS, channel.id)
                    for at, text in enumerate(texts, 1)
                ]
                last_id += len(messages)
                # The last of them are left in the tail, which is as full as chance has it.
                tail = max(0, len(messages) - (channel.id >> 22) % 200)
                for start in range(0, tail, _AT_ONCE):
                    learn.learn(store, messages[start : min(start + _AT_ONCE, tail)])
                    while store.untidy:
                        store.untidy = False
                        ledger.tidy(store)
                learn.learn(store, messages[tail:])
