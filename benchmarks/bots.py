"""The bots that are run against the stand-in for Discord: bots.py babble [COUNT], or bare COUNT."""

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


def watched_babble(count=0):
    """`babble run`, saying when its event loop is late, and when it has stored `count`."""
    from bot import cli, client
    from bot.engine.running.service import Service
    from bot.model import Message

    async def watch():
        while True:
            start = time.perf_counter()
            await asyncio.sleep(0.01)
            if (late := time.perf_counter() - start - 0.01) > 0.005:
                print(f"late {1000 * late:.0f}", flush=True)

    def counting(service, turn, note_written=Service._note_written):
        nonlocal count
        note_written(service, turn)
        stored = sum(isinstance(entry, Message) for entry in turn.entries)
        if stored and not (count := count - stored):
            print("Stored all", flush=True)

    async def on_ready(bot):
        bot.watch = asyncio.create_task(watch())

    client.Babble.on_ready, Service._note_written = on_ready, counting
    sys.argv = ["babble", "run"]
    cli.main()


if __name__ == "__main__":
    (bare if sys.argv[1] == "bare" else watched_babble)(*map(int, sys.argv[2:]))
