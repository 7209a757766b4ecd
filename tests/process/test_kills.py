"""SIGKILL at random moments. KILLS=100 sets how many, shared among the six jobs.

Each job first runs undisturbed, which shows how long it takes here and what it leads to.
"""

import asyncio
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import pytest

from tests.cli.terminal import DOG, Terminal, chatter
from tests.loopback import Discord, until
from tests.process.steps import learns_exactly, say_all

KILLS_PER_JOB = max(1, int(os.environ.get("KILLS", 12)) // 6)


def moments(job: str, duration: float) -> Iterator[float]:
    """One in each equal part of the job, so that a few kills still cover it."""
    rng = Random(job)
    return (duration * (part + rng.random()) / KILLS_PER_JOB for part in range(KILLS_PER_JOB))


def run_for(babble: Terminal, seconds: float | None, *arguments: str) -> float:
    """Kill a command so long after it opens the database. Returns how long it had it open."""
    log = Path(f"{babble.database}-wal")
    sign = log if babble.database.exists() else babble.database
    with babble.start(*arguments) as child:
        while not sign.exists() and child.poll() is None:
            time.sleep(0.0002)
        opened = time.perf_counter()
        if seconds is None:
            child.stdout.readline()
        else:
            time.sleep(seconds)
            child.kill()
        spent = time.perf_counter() - opened
        child.communicate()
    return spent


def copies(original: Terminal) -> Iterator[Terminal]:
    for number in range(KILLS_PER_JOB + 1):
        original.ok("backup", name := f"copy{number}.db")
        yield original.with_settings(BABBLE_DB=name)


@pytest.mark.parametrize(
    "command", ["import more.jsonl", "forget --user ada"], ids=["import", "forget"]
)
def test_a_killed_command_is_all_or_nothing_and_can_be_run_again(babble, command):
    babble.teach([DOG], author="bob")
    babble.teach(chatter(6000), author="ada")
    babble.write("more.jsonl", chatter(12_000, seed=1))
    undisturbed, *victims = copies(babble)
    duration = run_for(undisturbed, None, *command.split())
    before, after = babble.stats(), undisturbed.stats()
    assert before != after
    for victim, moment in zip(victims, moments(command, duration), strict=True):
        run_for(victim, moment, *command.split())
        victim.ok("doctor")
        assert victim.stats() in (before, after)
        victim.ok(*command.split())
        assert victim.ok("export") == undisturbed.ok("export")
        assert not victim.sql("SELECT 1 FROM volumes WHERE state != 'shelved' OR dropped NOT NULL")


def test_a_killed_upgrade_loses_nothing(babble):
    shutil.copyfile(Path(__file__).parents[1] / "fixtures" / "format-1.db", babble.database)
    babble.sql(
        """WITH RECURSIVE copies(n) AS (SELECT 1 UNION SELECT n + 1 FROM copies WHERE n < 5000)
           INSERT INTO messages SELECT source, id + 1000 * n, chain, author, channel, thread,
           edited, import, tokens FROM messages, copies WHERE id > 0"""
    )
    undisturbed, *victims = [
        babble.with_settings(
            BABBLE_DB=str(shutil.copyfile(babble.database, babble.folder / f"{n}.db"))
        )
        for n in range(KILLS_PER_JOB + 1)
    ]
    duration = run_for(undisturbed, None, "stats")
    for victim, moment in zip(victims, moments("upgrade", duration), strict=True):
        run_for(victim, moment, "stats")
        assert victim.texts("--server", 7) == undisturbed.texts("--server", 7)
        assert len(victim.texts("--server", 7)) == 15_003
        victim.ok("doctor")


def test_a_killed_creation_of_the_schema_is_done_again(babble):
    schema = "SELECT sql FROM sqlite_master"
    duration = run_for(babble, None, "stats")
    for number, moment in enumerate(moments("schema", duration)):
        victim = babble.with_settings(BABBLE_DB=f"{number}.db")
        run_for(victim, moment, "stats")
        victim.ok("doctor")
        assert victim.sql(schema) == babble.sql(schema)


async def learn_for(babble: Terminal, seconds: float | None, backfill: bool) -> float:
    """Kill the bot so long into its job, and see the next start finish it."""
    texts = chatter(4000)
    async with Discord() as discord:
        channel = discord.add_server()
        discord.add_history(channel, texts if backfill else [])
        async with discord.run_babble(babble.folder):
            await discord.command(channel, "learning on")
            if backfill:
                await discord.command(channel, "learning backfill")
            else:
                say_all(discord, channel, texts)
            began = time.perf_counter()
            if seconds is None:
                await until(
                    lambda: babble.stats("--server", channel.server)["messages"] == len(texts)
                )
                return time.perf_counter() - began
            await asyncio.sleep(seconds)
        babble.ok("doctor")
        async with discord.run_babble(babble.folder):
            await learns_exactly(babble, channel, texts)
    return seconds


@pytest.mark.parametrize("job", ["live", "backfill"])
async def test_a_killed_bot_finishes_its_learning_at_the_next_start(tmp_path, job):
    duration = await learn_for(Terminal(tmp_path), None, job == "backfill")
    for number, moment in enumerate(moments(job, duration)):
        await learn_for(Terminal(tmp_path / str(number)), moment, job == "backfill")
