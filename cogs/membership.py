"""Which servers the bot is in, and deleting the data of those that it has been removed from."""

import logging

import discord
from discord.ext import commands, tasks

from bot.client import Babble
from bot.engine import chores
from bot.errors import StoreError

log = logging.getLogger(__name__)


def _now() -> int:
    return int(discord.utils.utcnow().timestamp())


class Membership(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service

    async def cog_unload(self) -> None:
        self.roll_call.cancel()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        log.info("Ready in %d servers", len(self.bot.guilds))
        if not self.roll_call.is_running():
            self.roll_call.start()

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.service.post(chores.arrive, guild.id, _now())

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.service.post(chores.absent, guild.id, _now())

    @tasks.loop(hours=1)
    async def roll_call(self) -> None:
        """Finds removals that happened offline. A server in an outage is still listed."""
        try:
            for server in await self.service.read(chores.joined):
                shard = (server >> 22) % (self.bot.shard_count or 1)
                if shard in self.bot.shards and self.bot.get_guild(server) is None:
                    await self.service.write(chores.absent, server, _now())
            await self.service.scrub()
        except StoreError as error:
            log.error("%s", error)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Membership(bot))
