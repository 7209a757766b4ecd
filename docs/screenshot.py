"""Makes exchange.png: the real bot's replies in simcord, drawn by simcord's preview.

With Chromium on PATH, in an environment of its own:

    pip install -e . "simcord[screenshot]==3.2.1" "linkify-it-py<3"
    python docs/screenshot.py
"""

import asyncio
import shutil
import sys
from functools import partialmethod
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import simcord
from playwright.async_api import BrowserType

from bot.client import Babble
from bot.settings import Settings
from bot.store.database.connection import Location

PICTURE = Path(__file__).with_name("exchange.png")
RNG_SEED = 1
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


async def photograph(database: Path) -> None:
    bot = Babble(Settings(Location(database), shard_count=1))
    async with simcord.run(bot, settle_timeout=50) as env:
        try:
            rng = Random(RNG_SEED)
            bot.extensions["cogs.commands.babble"].Random = lambda: rng
            env.backend.bot_user.name = "Babble"
            guild = env.create_guild()
            channel = guild.create_text_channel("general")
            member = guild.add_member(env.create_user("member"))
            await env.settle()
            await member.slash(channel, "babble", source="lyrics", lines=4)
            await member.slash(channel, "babble", source="lyrics", seed="the moon")
            await member.slash(channel, "chain next", source="lyrics", words="the morning")
            async with env.preview(
                channel, viewers=[member], layout="channel", width=720, height=640
            ) as preview:
                await preview.screenshot(PICTURE, mode="viewport")
        finally:
            await bot.close()


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("Install Chromium and put it on PATH.")
    # simcord has no setting for the browser, and would look for Playwright's own.
    launch = partialmethod(BrowserType.launch, executable_path=chromium, args=OFFLINE)
    with TemporaryDirectory() as folder, patch.object(BrowserType, "launch", launch):
        asyncio.run(photograph(Path(folder, "babble.db")))


if __name__ == "__main__":
    main()
