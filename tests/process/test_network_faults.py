"""Whatever the connection does, the bot goes on, and each message is counted once."""

import shutil
import ssl
import subprocess

import pytest

from tests.cli.terminal import chatter
from tests.loopback import Discord, until
from tests.process.steps import last_words, learns_exactly, say_all


async def test_a_cut_connection_is_resumed(discord, channel, bot, babble):
    texts = say_all(discord, channel, chatter(2000))
    await until(lambda: discord.gateway.sessions[0].sent > 200)
    await discord.gateway.disconnect()
    texts += say_all(discord, channel, chatter(100, seed=1))
    await learns_exactly(babble, channel, texts)
    assert (discord.gateway.logins, discord.gateway.resumes) == (1, 1)


async def test_replayed_events_count_once_and_revive_nothing(discord, channel, bot, babble):
    texts = say_all(discord, channel, chatter(100))
    discord.delete(channel, discord.say(channel, "soon regretted"))
    texts += say_all(discord, channel, ["the last before the break"])
    await until(lambda: texts[-1] in babble.texts("--server", channel.server))
    await discord.gateway.disconnect(4000, replayed=50)
    texts += say_all(discord, channel, ["the first after it"])
    await learns_exactly(babble, channel, texts)
    assert discord.gateway.resumes == 1


async def test_a_new_session_catches_up_from_history(discord, channel, bot, babble):
    texts = say_all(discord, channel, chatter(50))
    await learns_exactly(babble, channel, texts)
    await discord.gateway.disconnect(4009, resumable=False)
    texts += say_all(discord, channel, chatter(1200, seed=1))
    await until(lambda: discord.gateway.logins == 2)
    texts += say_all(discord, channel, chatter(50, seed=2))
    await learns_exactly(babble, channel, texts)


async def test_a_backfill_outlasts_rate_limits_and_server_errors(discord, channel, bot, babble):
    discord.add_history(channel, texts := chatter(1500))
    await discord.gateway.disconnect(4009, resumable=False)
    await until(lambda: bot.log.count("Ready in") == 2)
    discord.faults["messages"] = [429, 502, 429, 429]
    await discord.command(channel, "learning backfill")
    await learns_exactly(babble, channel, texts)
    assert discord.faults["messages"] == []


async def test_a_backfill_that_an_outage_stopped_goes_on_after_a_restart(discord, channel, babble):
    discord.add_history(channel, texts := chatter(1500))
    async with discord.run_babble(babble.folder) as bot:
        await discord.command(channel, "learning on")
        discord.faults["messages"] = [503]
        await discord.command(channel, "learning backfill")
        await bot.logged("paused")
    async with discord.run_babble(babble.folder):
        await learns_exactly(babble, channel, texts)


@pytest.mark.parametrize("faults", [[503, 4000], [4000, 4000, 502, 1000]])
async def test_it_outlives_an_unstable_gateway(discord, channel, bot, babble, faults):
    discord.gateway.faults = faults
    await discord.gateway.disconnect()
    texts = say_all(discord, channel, chatter(50))
    await until(lambda: discord.gateway.logins == 2 or not bot.running)
    assert bot.running and not discord.gateway.faults
    await learns_exactly(babble, channel, texts)


async def test_a_new_session_says_nothing_of_a_server_until_it_has_been_described(discord, babble):
    general = discord.add_server()
    adults = discord.add_channel(general.server)
    async with discord.run_babble(babble.folder):
        await discord.command(adults, "learning on")
        await learns_exactly(babble, adults, texts := say_all(discord, adults, ["whisky tasting"]))
        await discord.gateway.disconnect(4009, resumable=False)
        discord.change(adults, nsfw=True)
        texts += say_all(discord, adults, ["said in the gap"])
        discord.late.add(general.server)
        await until(lambda: discord.gateway.logins == 2)
        texts += say_all(discord, adults, ["said too early"])
        assert "still connecting" in (await discord.command(general, "babble", seed="whisky")).text
        assert not (await discord.autocomplete(general, "babble", "seed", "whisky")).choices
        discord.announce(general.server)
        assert "don't know" in (await discord.command(general, "babble", seed="tasting")).text
        await until(lambda: babble.texts("--server", general.server) == sorted(texts))


@pytest.mark.parametrize("announced", [True, False])
async def test_a_backfill_that_is_shut_out_asks_no_more_until_it_is_let_in(
    discord, channel, babble, announced
):
    threads = [discord.add_archived_thread(channel) for _ in range(120)]
    for thread, text in zip(threads, texts := chatter(120), strict=True):
        discord.add_history(thread, [text])
    async with discord.run_babble(babble.folder) as bot:
        await discord.command(channel, "learning on")
        discord.before[f"{threads[10].id}/messages"] = lambda: discord.shut_out(
            channel, announced=announced
        )
        await discord.command(channel, "learning backfill")
        await bot.logged("waits until the bot has the permission")
        await discord.command(channel, "learning backfill")  # which goes through its list again
        await discord.command(channel, "learning status")
        assert discord.refused == 1 and bot.log.count("WARNING") == 1
        discord.shut_out(channel, False)
        await learns_exactly(babble, channel, texts)


async def test_an_obfuscated_voice_channel_does_not_stop_it(discord, channel, tmp_path):
    voice = discord.add_channel(channel.server, type=2, bitrate=64_000, user_limit=0)
    discord.shut_out(voice)
    async with discord.run_babble(tmp_path):
        discord.change(voice)
        assert not (await discord.command(channel, "babble")).private


@pytest.mark.skipif(not shutil.which("openssl"), reason="it makes the certificate")
async def test_missing_root_certificates_are_named(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    files = ["-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *request, *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    async with Discord(tls=tls) as discord:
        with discord.launch(tmp_path, "babble", "run") as bot:
            assert "Install Certificates.command" in await last_words(bot)
