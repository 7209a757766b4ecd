"""What several of these tests do."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from tests.cli.terminal import Terminal
from tests.loopback import Channel, Discord, Process, until


def say_all(discord: Discord, channel: Channel, texts: list[str]) -> list[str]:
    discord.send([discord.prepare(channel, text) for text in texts])
    return texts


async def learns_exactly(babble: Terminal, channel: Channel, texts: list[str]) -> None:
    """Wait for these texts to be stored, and check that each is stored and counted once."""
    server = "--server", channel.server
    await until(lambda: babble.stats(*server)["messages"] >= len(texts))
    assert babble.texts(*server) == sorted(texts)
    babble.ok("doctor")


async def last_words(process: Process) -> str:
    """The one line with which a process fails; before it come only notes."""
    assert await process.ended() == 1, process.log
    [line] = [line for line in process.log.splitlines() if " INFO " not in line]
    return line


@contextmanager
def locked(babble: Terminal) -> Iterator[None]:
    with closing(sqlite3.connect(babble.database, timeout=60)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield
