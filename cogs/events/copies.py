"""Keeps a database that was put back from fetching what members may have refused since."""

import logging

import discord
from discord.ext import commands, tasks

from bot.client import Babble
from bot.engine import copies
from bot.errors import StoreError
from bot.model import LOCAL_SERVER, id_at

log = logging.getLogger(__name__)


class Copies(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.service = bot.service
        self._database = bot.settings.database.path

    async def cog_load(self) -> None:
        if await self.service.call(copies.is_copy, LOCAL_SERVER, self._database):
            await self.service.call(copies.adopt, LOCAL_SERVER, self._database)
        now = id_at(discord.utils.utcnow().timestamp())
        for server in await self.service.call(copies.servers_with_a_gap, LOCAL_SERVER):
            self.service.post(copies.skip_gap, server, now)
            log.warning(
                "Not catching up in server %d: the database is a backup or a copy, and lacks any "
                "opt-outs and settings from after it was made. Once those are given again, "
                "/learning backfill fetches the gap.",
                server,
            )
        self.outdate_copies.start()

    async def cog_unload(self) -> None:
        self.outdate_copies.cancel()

    @tasks.loop(hours=1)
    async def outdate_copies(self) -> None:
        """Not only at the start, since people also copy the file of a running bot."""
        try:
            await self.service.call(copies.renew_witness, LOCAL_SERVER, self._database)
            await self.service.call(copies.remove_old_witnesses, LOCAL_SERVER, self._database)
        except StoreError as error:
            log.error("%s", error)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Copies(bot))
