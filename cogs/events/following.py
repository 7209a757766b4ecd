"""Starts learning in a channel that has come into a learning category, from its notice on."""

import asyncio
import logging
from collections import defaultdict

import discord
from discord.ext import commands, tasks

from bot.client import Babble
from bot.engine import audiences
from bot.engine.managing import changes
from bot.errors import BabbleError
from cogs.shared import notices

log = logging.getLogger(__name__)


class Following(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)  # by server
        self._unfinished: set[int] = set()

    async def cog_load(self) -> None:
        self.try_again.start()

    async def cog_unload(self) -> None:
        self.try_again.cancel()

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener()
    async def on_permissions_changed(self, guild: discord.Guild, *_: object) -> None:
        if not (self.bot.settings.read_messages and guild.id in self.bot.arrived):
            return
        async with self._turns[guild.id]:  # or two events would bring two notices
            self._unfinished.discard(guild.id)
            try:
                await self._post_notices(guild.id)
            except BabbleError as error:  # the database is busy, or the bot is stopping
                log.warning("The new channels of server %d have to wait: %s", guild.id, error)
                self._unfinished.add(guild.id)

    @commands.Cog.listener()
    async def on_member_update(self, _: object, member: discord.Member) -> None:
        if member == member.guild.me:
            await self.on_permissions_changed(member.guild)

    @tasks.loop(hours=1)
    async def try_again(self) -> None:
        for guild in list(filter(None, map(self.bot.get_arrived, self._unfinished))):
            await self.on_permissions_changed(guild)

    async def _post_notices(self, server: int) -> None:
        for channel in await self.service.call(audiences.awaiting_notice, server):
            if notice := await notices.post(self.bot, channel):
                follow = changes.noted(audiences.follow, 0, notice)
                self.service.post(follow, server, channel.id, notice)
            elif not notices.obstacle(self.bot, channel):
                self._unfinished.add(server)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Following(bot))
