"""The bots that are run against the stand-in for Discord: bots.py babble, or bots.py bare COUNT."""

import asyncio
import os
import sys
import time

import discord
from discord.ext import commands


def bare(count):
    """Only parses messages: the ceiling for any discord.py bot."""
    intents = discord.Intents(guilds=True, guild_messages=True, message_content=True)
    bot = commands.Bot("!", intents=intents, max_messages=None)
    heard = 0

    @bot.event
    async def on_ready():
        print("Ready in", flush=True)

    @bot.event
    async def on_message(_):
        nonlocal heard
        heard += 1
        if heard == count:
            print("Heard all", flush=True)

    bot.run(os.environ["DISCORD_TOKEN"], log_handler=None)


def watched_babble():
    """`babble run`, reporting whenever its event loop is late."""
    from bot import cli, client

    async def watch():
        while True:
            start = time.perf_counter()
            await asyncio.sleep(0.01)
            if (late := time.perf_counter() - start - 0.01) > 0.005:
                print(f"late {1000 * late:.0f}", flush=True)

    async def on_ready(bot):
        bot.watch = asyncio.create_task(watch())

    client.Babble.on_ready = on_ready
    sys.argv = ["babble", "run"]
    cli.main()


if __name__ == "__main__":
    bare(int(sys.argv[2])) if sys.argv[1] == "bare" else watched_babble()
