"""babble status, and one bot to a database."""

import asyncio
import json
import select
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

from bot.cli.owner import pulse
from tests.cli.terminal import DOG, chatter, posix_only
from tests.loopback import environment, until
from tests.process.steps import last_words, learns_exactly, locked, say_all

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.db"


async def says(babble, words):
    await until(lambda: words in babble.run("status").out)
    return babble.run("status")


async def test_it_tells_of_a_running_bot_and_then_of_a_killed_one(discord, channel, bot, babble):
    await learns_exactly(babble, channel, say_all(discord, channel, chatter(30)))
    row = [str(channel.server), "30", "<0.1", "MB", "A", "server", "[learning", "in", "1"]
    up = babble.ok("status")
    assert f"process {bot.pid}" in up and "connected to Discord since" in up
    assert up.splitlines()[-1].split()[:9] == row
    assert str(channel.server) not in babble.ok("status", "--brief")
    bot.kill()
    down = babble.run("status")
    assert down.code == 1 and "not running" in down.out
    assert down.out.splitlines()[-1].split()[:9] == row


async def test_it_counts_the_queue_while_the_database_is_locked(discord, channel, bot, babble):
    with locked(babble):
        say_all(discord, channel, chatter(300))
        found = await says(babble, "Queued: 30")
    assert found.code == 0 and "A server" in found.out


async def test_a_lost_connection_counts_as_down_until_it_is_back(discord, channel, bot, babble):
    discord.gateway.refusal = 4000
    await discord.gateway.disconnect(4009, resumable=False)
    assert (await says(babble, "it lost Discord")).code == 1
    discord.gateway.refusal = 0
    assert (await says(babble, "connected to Discord since")).code == 0


@posix_only
async def test_a_bot_that_hangs_counts_as_down(bot, babble, monkeypatch):
    monkeypatch.setattr(pulse, "PATIENCE", 0.2)
    bot.signal(signal.SIGSTOP)
    found = babble.run("status")
    assert found.code == 1 and "does not answer" in found.out


async def test_it_answers_during_an_upgrade_and_starts_none_itself(discord, babble):
    shutil.copyfile(FORMAT_1, babble.database)
    babble.sql("PRAGMA journal_mode = WAL")
    assert "until it has been upgraded" in babble.run("status").out
    assert babble.sql("PRAGMA user_version") == [(1,)]
    with locked(babble), discord.launch(babble.folder, "babble", "run"):
        assert (await says(babble, "upgrading its database")).code == 1


async def test_a_second_bot_is_refused_before_it_logs_in(discord, channel, bot, babble):
    requests = len(discord.requests)
    with discord.launch(babble.folder, "babble", "run") as second:
        assert "already running" in await last_words(second)
    assert len(discord.requests) == requests
    babble.ok("status")


async def test_nor_is_a_running_bots_database_restored_or_moved(discord, channel, bot, babble):
    babble.ok("backup", "saved.db")
    server = "--server", channel.server
    assert "Stop it first" in babble.refused("restore", "saved.db")
    assert "Stop it first" in babble.refused("move", "other.db", *server)
    saved = babble.with_settings(BABBLE_DB="saved.db")
    assert "Stop it first" in saved.refused("move", "babble.db", *server)
    await learns_exactly(babble, channel, say_all(discord, channel, [DOG]))


@posix_only
async def test_what_lies_beside_the_database_is_private_and_at_rest(discord, channel, bot, babble):
    await learns_exactly(babble, channel, say_all(discord, channel, [DOG]))
    beside = [babble.folder / "babble.db-lock", babble.folder / "babble.db-status"]
    beside += babble.folder.glob(".babble.db-witness-*")
    before = [path.stat().st_mtime_ns for path in beside]
    babble.ok("status")
    assert [path.stat().st_mode & 0o777 for path in beside] == [0o600] * 3
    assert [path.stat().st_mtime_ns for path in beside] == before
    assert not any(b"brown" in path.read_bytes() for path in beside)


async def test_it_answers_only_whoever_can_read_the_secret(bot, babble):
    port, secret = (babble.folder / "babble.db-status").read_bytes().split()

    def answer_to(given):
        with socket.create_connection((pulse.HOST, int(port))) as connection:
            connection.sendall(given)
            return connection.recv(10_000)

    assert await asyncio.to_thread(answer_to, b"0" * len(secret)) == b""
    assert json.loads(await asyncio.to_thread(answer_to, secret))[0] == bot.pid


def test_it_leaves_the_port_of_a_dead_bot_alone(babble):
    with socket.create_server((pulse.HOST, 0)) as successor:
        pulse.announce(babble.database, successor.getsockname()[1], b"secret")
        assert "not running" in babble.run("status").out
        assert select.select([successor], [], [], 0)[0] == []


def test_a_health_check_loads_no_large_library_and_makes_no_file(tmp_path):
    program = (
        "import sys, atexit; from bot.cli import main;"
        "atexit.register(lambda: print({'numpy', 'discord'} & {*sys.modules})); main()"
    )
    command = [sys.executable, "-c", program, "status", "--brief"]
    ran = subprocess.run(command, cwd=tmp_path, env=environment(tmp_path), capture_output=True)
    assert (ran.returncode, ran.stdout.splitlines()[-1]) == (1, b"set()")
    assert not list(tmp_path.iterdir())


async def test_if_no_listed_server_is_the_bots_it_stays_and_is_silent(discord, channel, babble):
    async with discord.run_babble(babble.folder, BABBLE_SERVERS=str(channel.server + 1)) as bot:
        await bot.logged("may be mistyped")
        listed = babble.with_settings(BABBLE_SERVERS=str(channel.server + 1))
        assert "ignored: not in BABBLE_SERVERS" in listed.ok("status")
    assert not [request for request in discord.requests if request.startswith("DELETE")]


async def test_a_server_that_cannot_be_left_is_neither_learned_nor_answered(discord, babble):
    home, other = discord.add_server(), discord.add_server()
    async with discord.run_babble(babble.folder):
        for channel in (home, other):
            await discord.command(channel, "learning on")
    say_all(discord, other, ["while it was away"])
    discord.faults[f"guilds/{other.server}"] = [403]
    async with discord.run_babble(babble.folder, BABBLE_SERVERS=str(home.server)) as bot:
        await bot.logged("Leaving it failed")
        ignored = asyncio.create_task(discord.command(other, "help"))
        await asyncio.sleep(0)
        say_all(discord, other, ["while it was there"])
        await learns_exactly(babble, home, say_all(discord, home, [DOG]))
        await discord.command(home, "help")
        assert ignored.cancel()
    assert babble.texts("--server", other.server) == []
