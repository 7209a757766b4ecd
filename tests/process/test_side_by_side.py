"""The command line beside the bot, and two bots beside each other."""

from tests.cli.terminal import DOG, Terminal, chatter
from tests.loopback.payloads import MEMBER
from tests.process.steps import learns_exactly, say_all


async def test_the_next_answer_reflects_an_import_and_a_forget(discord, channel, bot, babble):
    async def seeded():
        return await discord.command(channel, "babble", seed="zebras")

    await learns_exactly(babble, channel, say_all(discord, channel, [DOG]))
    assert (await seeded()).private
    babble.teach(["zebras graze here"], "--server", channel.server, author=str(MEMBER + 1))
    assert (await seeded()).text == "zebras graze here"
    babble.ok("forget", "--user", MEMBER + 1, "--server", channel.server)
    assert (await seeded()).private


async def test_a_backup_made_during_learning_is_consistent(discord, channel, bot, babble):
    await learns_exactly(babble, channel, say_all(discord, channel, [DOG]))
    texts = [DOG, *say_all(discord, channel, chatter(5000))]
    with discord.launch(babble.folder, "babble", "backup", "copy.db") as backup:
        assert await backup.ended() == 0
    copy = babble.with_settings(BABBLE_DB="copy.db")
    copy.ok("doctor")
    copied = copy.texts("--server", channel.server)
    assert copied and copied == sorted(texts[: len(copied)])
    await learns_exactly(babble, channel, texts)


async def test_encrypt_refuses_while_the_bot_has_the_file_open(discord, channel, bot, babble):
    assert "Stop the bot" in babble.with_settings(BABBLE_DB_KEY="a key").refused("encrypt")
    await learns_exactly(babble, channel, say_all(discord, channel, [DOG]))


async def test_one_process_grows_into_two(discord, babble):
    discord.shards = 2
    even, odd = discord.add_server(), discord.add_server()
    texts = {}
    async with discord.run_babble(babble.folder):
        assert len(discord.gateway.sessions) == 2
        for seed, channel in enumerate((even, odd)):
            await discord.command(channel, "learning on")
            texts[channel] = say_all(discord, channel, chatter(50, seed))
            await learns_exactly(babble, channel, texts[channel])

    second = Terminal(babble.folder / "second")
    babble.with_settings(BABBLE_SHARD_COUNT="2").ok("move", second.database, "--shard", 1)
    texts[odd] += say_all(discord, odd, ["said while it was moving"])

    async with (
        discord.run_babble(babble.folder, BABBLE_SHARD_COUNT="2", BABBLE_SHARD_IDS="0"),
        discord.run_babble(second.folder, BABBLE_SHARD_COUNT="2", BABBLE_SHARD_IDS="1"),
    ):
        for channel, home, away in ((even, babble, second), (odd, second, babble)):
            texts[channel] += say_all(discord, channel, [f"hello from {channel.id}"])
            await learns_exactly(home, channel, texts[channel])
            assert away.texts("--server", channel.server) == []
            reply = await discord.command(channel, "babble", seed="hello")
            assert reply.text == f"hello from {channel.id}"
