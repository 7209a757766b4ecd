"""A database that is locked, full, read-only, damaged or too new."""

import ctypes
import os
from contextlib import closing

import pytest

from bot.errors import Unavailable
from bot.store.database.connection import Location, attach, writing
from tests.cli.terminal import DOG, chatter, linux_only
from tests.process.steps import last_words, learns_exactly, locked, say_all

FULL = 40_000  # bytes: more than the bot's log needs, and less than a write to the database


def limit_files(pid, size):
    import resource

    hard = resource.prlimit(pid, resource.RLIMIT_FSIZE)[1]
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size or hard, hard))


async def test_while_it_is_locked_the_bot_answers_and_queues(discord, channel, bot, babble):
    await learns_exactly(babble, channel, say_all(discord, channel, [DOG]))
    with locked(babble):
        texts = say_all(discord, channel, chatter(300))
        assert (await discord.command(channel, "babble", seed="dog")).text.startswith("dog")
    await learns_exactly(babble, channel, [DOG, *texts])


def test_a_write_that_has_waited_too_long_says_why(babble):
    babble.teach([DOG])
    with (
        closing(attach(Location(babble.database), patience=0)) as db,
        locked(babble),
        pytest.raises(Unavailable, match="busy with another program"),
        writing(db),
    ):
        pass


@linux_only
async def test_a_full_disk_is_logged_and_outlasted(discord, channel, bot, babble):
    limit_files(bot.pid, FULL)
    texts = say_all(discord, channel, chatter(1000))
    await bot.logged("may be full")
    assert not (await discord.command(channel, "babble")).private
    limit_files(bot.pid, None)
    await bot.logged("can be written again")
    await learns_exactly(babble, channel, texts)


@linux_only
async def test_a_stop_on_a_full_disk_says_so_and_the_next_start_catches_up(
    discord, channel, bot, babble
):
    limit_files(bot.pid, FULL)
    texts = say_all(discord, channel, chatter(1000))
    await bot.logged("may be full")
    assert await bot.stop() == 1
    assert "were not stored" in bot.log.splitlines()[-1] and "Traceback" not in bot.log
    async with discord.run_babble(babble.folder):
        await learns_exactly(babble, channel, texts)


@linux_only
@pytest.mark.parametrize("command", ["import more.jsonl", "backup copy.db", "export copy.jsonl"])
def test_a_command_on_a_full_disk_fails_cleanly(babble, command):
    babble.teach(texts := chatter(2000))
    babble.write("more.jsonl", chatter(2000, seed=1))
    with babble.start(*command.split(), preexec_fn=lambda: limit_files(0, FULL)) as child:
        [error] = child.communicate()[1].splitlines()
    assert child.returncode == 1 and (b"may be full" in error or b"too large" in error)
    assert babble.texts() == sorted(texts)
    assert not [*babble.folder.glob("copy*"), *babble.folder.glob("*.partial*")]


def obey_file_modes():
    """Root ignores file modes, unless it gives up CAP_DAC_OVERRIDE for what it starts."""
    drop_from_bounding_set, dac_override = 24, 1
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(drop_from_bounding_set, dac_override, 0, 0, 0)


@linux_only
@pytest.mark.parametrize(("name", "mode"), [("data/babble.db", 0o400), ("data", 0o500)])
def test_a_read_only_file_or_folder_is_named_and_works_once_mended(babble, name, mode):
    babble = babble.with_settings(BABBLE_DB="data/babble.db")
    babble.teach([DOG])
    babble.write("more.jsonl", ["more words"])

    def import_with(mode):
        (babble.folder / name).chmod(mode)
        with babble.start("import", "more.jsonl", preexec_fn=obey_file_modes) as child:
            return child.communicate()[1], child.returncode

    error, code = import_with(mode)
    if code == 0 and os.geteuid() == 0:
        pytest.skip("this root cannot give up its right to write anywhere")
    assert code == 1 and b"permissions" in error
    assert import_with(mode | 0o200)[1] == 0
    assert babble.texts() == [DOG, "more words"]


async def test_the_bot_does_not_start_on_a_newer_or_ruined_database(discord, babble):
    babble.teach([DOG])
    babble.sql("PRAGMA user_version = 999")
    with discord.launch(babble.folder, "babble", "run") as bot:
        assert "newer Babble" in await last_words(bot)
    babble.database.write_bytes(ruin := b"\xa5" * 20_000)
    with discord.launch(babble.folder, "babble", "run") as bot:
        assert "damaged" in await last_words(bot)
    assert babble.database.read_bytes() == ruin and discord.gateway.logins == 0
