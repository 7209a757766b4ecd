"""Starting, learning, answering and stopping."""

import re
import signal

import pytest

from tests.cli.terminal import DOG, chatter, posix_only
from tests.loopback import TOKEN
from tests.loopback.payloads import BOT
from tests.process.steps import last_words, learns_exactly, locked, say_all

SYNC = f"PUT /applications/{BOT}/commands"


async def test_it_learns_from_the_gateway_and_answers(discord, channel, bot, babble):
    texts = say_all(discord, channel, [*chatter(1000), "we met Blaine at noon"])
    await learns_exactly(babble, channel, texts)
    line = await discord.command(channel, "babble")
    assert not line.private and set(line.text.split()) <= set(" ".join(texts).split())
    assert (await discord.command(channel, "babble", seed="blaine")).text.startswith("Blaine at")
    assert not (await discord.command(channel, "babble", source="lyrics")).private
    assert (await discord.autocomplete(channel, "babble", "seed", "blai")).choices[0] == "Blaine"

    permissions = int(re.search(rf"Invite link: \S+={BOT}\S+permissions=(\d+)", bot.log)[1])
    view, send, history, send_in_threads = 1 << 10, 1 << 11, 1 << 16, 1 << 38
    attach = 1 << 15
    assert permissions == view | send | history | send_in_threads | attach


@pytest.mark.parametrize(
    ("token", "advice"),
    [("", "DISCORD_TOKEN is not set"), ("mistaken", "Reset Token"), ("two\nlines", "Reset Token")],
)
async def test_a_missing_or_wrong_token_ends_in_one_line(discord, tmp_path, token, advice):
    with discord.launch(tmp_path, "babble", "run", DISCORD_TOKEN=token) as bot:
        assert advice in await last_words(bot)
    assert not token or token not in bot.log


async def test_without_the_intent_it_stops_before_connecting(discord, tmp_path):
    discord.content_intent = False
    with discord.launch(tmp_path, "babble", "run") as bot:
        assert "Message Content intent is off" in await last_words(bot)
    assert discord.gateway.logins == 0


async def test_lyrics_need_no_intent(discord, channel, tmp_path):
    discord.content_intent = False
    async with discord.run_babble(tmp_path, BABBLE_READ_MESSAGES="false"):
        assert not (await discord.command(channel, "babble", source="lyrics")).private


@pytest.mark.parametrize(
    ("code", "advice"),
    [(4014, "Message Content intent is off"), (4004, "Reset Token"), (4011, "BABBLE_SHARD_COUNT")],
)
async def test_a_refusal_by_the_gateway_ends_in_one_line(discord, tmp_path, code, advice):
    discord.gateway.refusal = code
    with discord.launch(tmp_path, "babble", "run") as bot:
        assert advice in await last_words(bot)


@pytest.mark.parametrize(("path", "advice"), [("commands", "503"), ("gateway/bot", "reached")])
async def test_an_error_from_discord_at_the_start_ends_in_one_line(discord, tmp_path, path, advice):
    discord.faults[path] = [503]
    with discord.launch(tmp_path, "babble", "run") as bot:
        assert advice in await last_words(bot)


async def test_doctor_checks_the_token_and_the_intent(discord, tmp_path):
    with discord.launch(tmp_path, "babble", "doctor") as doctor:
        assert await doctor.ended() == 0 and "ok: the token" in doctor.log
    discord.content_intent = False
    with discord.launch(tmp_path, "babble", "doctor") as doctor:
        assert await doctor.ended() == 1
    assert "PROBLEM: The Message Content" in doctor.log and "ok: the counts" in doctor.log


@posix_only
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_a_stop_signal_writes_the_queue_and_exits_0(discord, channel, bot, babble, how):
    with locked(babble):
        texts = say_all(discord, channel, chatter(500))
        await discord.command(channel, "help")  # so every message before it has been queued
        bot.signal(how)
        await bot.logged("Stopping")
        bot.signal(how)
    assert await bot.ended() == 0
    assert babble.texts("--server", channel.server) == sorted(texts)
    assert all(" INFO " in line for line in bot.log.splitlines())


async def test_commands_are_synced_only_when_they_have_changed(discord, channel, bot, babble):
    bot.kill()
    async with discord.run_babble(babble.folder):
        assert discord.requests.count(SYNC) == 1
    babble.sql("UPDATE notes SET value = 'an older release' WHERE name = 'commands'")
    async with discord.run_babble(babble.folder):
        assert discord.requests.count(SYNC) == 2


async def test_the_log_holds_no_message_token_or_key(discord, channel, babble):
    key = "open sesame street"
    async with discord.run_babble(babble.folder, BABBLE_DB_KEY=key) as bot:
        await discord.command(channel, "learning on")
        await learns_exactly(
            babble.with_settings(BABBLE_DB_KEY=key), channel, say_all(discord, channel, [DOG])
        )
        await discord.command(channel, "babble", seed="xylophone")
        discord.faults["callback"] = [400]
        await discord.command(channel, "babble", seed="brown")
        await bot.logged("HTTPException")
    assert not [secret for secret in (TOKEN, key, "brown", "xylophone") if secret in bot.log]


async def test_nor_does_a_bug_bring_them_there(discord, tmp_path):
    (tmp_path / "buggy.py").write_text(
        "import asyncio, logging, os\n"
        "from bot.cli.owner import logs\n"
        "token, word = os.environ['DISCORD_TOKEN'], os.environ['WORD']\n"
        "logs.start([token])\n"
        "logging.error('sent %s', token)\n"
        "async def fail(): raise KeyError(word)\n"
        "async def main(): await asyncio.wait([asyncio.create_task(fail())])\n"
        "asyncio.run(main())\n"
        "raise ValueError(word)\n"
    )
    with discord.launch(tmp_path, "buggy.py", WORD="xylophone") as buggy:
        assert await buggy.ended() == 1
    assert all(part in buggy.log for part in ("sent [secret]", "KeyError", "ValueError"))
    assert "xylophone" not in buggy.log
