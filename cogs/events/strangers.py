"""Keeps the bot to the servers of BABBLE_SERVERS."""

import logging

from discord.ext import commands

from bot.client import Babble
from bot.engine import membership, operate
from bot.errors import StoreError
from bot.gateway import PASSING_FAULTS

log = logging.getLogger(__name__)


class Strangers(commands.Cog):
    """Another server's events are dropped as they come in, so no other cog has to ask."""

    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self._listed = bot.settings.servers

    async def cog_load(self) -> None:
        self.bot.keep_to(self._listed)

    @commands.Cog.listener()
    async def on_stranger(self, server: int, is_new: bool) -> None:
        await self.bot.wait_until_ready()
        try:
            if await self._may_be_meant(server, is_new):
                log.warning(
                    "Ignoring server %d, which is not in BABBLE_SERVERS. The bot stays there, "
                    "since that list may be mistyped: it names %s, where the bot is not.",
                    *(server, ", ".join(map(str, self._missing()))),
                )
                return
            await self.bot.http.leave_guild(server)
            log.warning("Left server %d, which is not in BABBLE_SERVERS", server)
        except (StoreError, *PASSING_FAULTS) as error:
            log.warning(
                "Ignoring server %d, which is not in BABBLE_SERVERS. Leaving it failed (%s), and "
                "is tried again at the next start.",
                *(server, type(error).__name__),
            )

    async def _may_be_meant(self, server: int, is_new: bool) -> bool:
        """Leaving cannot be taken back, so in doubt the bot stays where that would cost most."""
        if not (missing := self._missing()):
            return False
        if not is_new and len(missing) == len(self._listed):
            return True
        return await self.bot.service.call(membership.has_something_to_lose, server)

    def _missing(self) -> list[int]:
        """The listed servers of this process's shards that the bot is not in."""
        return [
            server
            for server in sorted(self._listed)
            if operate.shard_of(server, self.bot.shard_count or 1) in self.bot.shards
            and not self.bot.get_guild(server)
        ]


async def setup(bot: Babble) -> None:
    if bot.settings.servers:
        await bot.add_cog(Strangers(bot))
