"""A stand-in for Discord on 127.0.0.1, for trying a bot as a whole process.

async with Discord() as discord:
    channel = discord.add_server()
    async with discord.run_babble(folder) as bot:
        await discord.command(channel, "learning on")
        discord.say(channel, "the brown dog jumped")
        reply = await discord.command(channel, "babble", seed="brown")
        await bot.stop()
"""

from tests.loopback.payloads import Channel
from tests.loopback.process import Process, environment, until
from tests.loopback.stand_in import TOKEN, Discord, Reply

__all__ = ["TOKEN", "Channel", "Discord", "Process", "Reply", "environment", "until"]
