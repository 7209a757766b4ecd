"""Whatever the connection does, each message is counted once."""

from tests.cli.terminal import chatter
from tests.loopback import until
from tests.process.steps import learns_exactly, say_all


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
