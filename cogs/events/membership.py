"""Which servers the bot is in, and deleting the data of those that it has been removed from."""

import logging

import discord
from discord.ext import commands, tasks

from bot.client import Babble
from bot.engine import membership, operate
from bot.engine.learning import staging
from bot.errors import StoreError
from bot.gateway import PASSING_FAULTS
from bot.model import LOCAL_SERVER

log = logging.getLogger(__name__)


def _now() -> int:
    return int(discord.utils.utcnow().timestamp())


class Membership(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service
        self._announced: set[int] = set()  # by Discord, in the present session

    async def cog_load(self) -> None:
        await self._discard_imports(uploads=True)

    async def _discard_imports(self, *, uploads: bool) -> None:
        for server in await self.service.call(staging.servers_importing, LOCAL_SERVER):
            self.service.post(staging.discard_abandoned, server, uploads)

    async def cog_unload(self) -> None:
        self.roll_call.cancel()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        count = len(self.bot.guilds)
        log.info("Ready in %d server%s", count, "s" * (count != 1))
        if not self.roll_call.is_running():
            self.roll_call.start()

    @commands.Cog.listener()
    async def on_shard_connect(self, shard: int) -> None:
        self._announced -= {guild.id for guild in self.bot.guilds if guild.shard_id == shard}

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._announced.add(guild.id)
        self.service.post(membership.arrive, guild.id, guild.name, _now())

    @commands.Cog.listener()
    async def on_guild_update(self, before: discord.Guild, guild: discord.Guild) -> None:
        if before.name != guild.name:
            self.service.post(membership.arrive, guild.id, guild.name, _now())

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.service.post(membership.absent, guild.id, _now())

    @tasks.loop(hours=1)
    async def roll_call(self) -> None:
        """Finds removals that happened offline, and wipes what is out of use."""
        try:
            for server in await self.service.call(membership.joined, LOCAL_SERVER):
                shard = operate.shard_of(server, self.bot.shard_count or 1)
                if shard in self.bot.shards and await self._has_left(server):
                    await self.service.call(membership.absent, server, _now())
            await self._discard_imports(uploads=False)
            await self.service.wipe_all()
        except StoreError as error:
            log.error("%s", error)

    async def _has_left(self, server: int) -> bool:
        guild = self.bot.get_guild(server)
        if guild is None:
            return True
        if guild.unavailable or server in self._announced:
            return False
        # discord.py keeps a server that a new session no longer lists.
        try:
            await self.bot.fetch_guild(server, with_counts=False)
        except PASSING_FAULTS as error:
            return isinstance(error, discord.NotFound | discord.Forbidden)
        return False


async def setup(bot: Babble) -> None:
    await bot.add_cog(Membership(bot))
