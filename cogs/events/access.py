"""Which channels are shut to the bot, so that it sends no request that Discord would refuse.

Discord bans an address that is refused too often.
"""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar, cast

import discord
from discord.ext import commands

from bot.client import Babble
from bot.engine.learning import forget
from bot.model import Place
from cogs.shared import places

log = logging.getLogger(__name__)

T = TypeVar("T")

UNKNOWN_CHANNEL = 10003


class Access(commands.Cog):
    """Tells by the event `places_reopened` where the bot can read again."""

    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self._shut: defaultdict[int, set[int]] = defaultdict(set)  # by server
        self._logged: set[int] = set()

    async def cog_load(self) -> None:
        self.bot.arrival_hooks.append(self.on_arrival)

    def on_arrival(self, guild: discord.Guild) -> None:
        self._shut[guild.id] = {each.id for each in guild.channels if _is_shut(each)}

    @commands.Cog.listener()
    async def on_permissions_changed(
        self, guild: discord.Guild, changed: Iterable[discord.abc.GuildChannel | discord.Thread]
    ) -> None:
        shut, reopened = self._shut[guild.id], set()
        for place in changed:
            if _is_shut(place):
                shut.add(place.id)
            elif place.id in shut:
                reopened.add(place.id)
        if reopened:
            # A thread may have been refused for its channel's sake.
            reopened |= {each for each in shut if not guild.get_channel(each)}
            shut -= reopened
            self._logged -= reopened
            self.bot.dispatch("places_reopened", guild, reopened)

    @commands.Cog.listener()
    async def on_member_update(self, _: object, member: discord.Member) -> None:
        """Discord tells a bot of its own roles without the members intent."""
        if member == member.guild.me:
            await self.on_permissions_changed(member.guild, member.guild.channels)

    @commands.Cog.listener()
    async def on_thread_remove(self, thread: discord.Thread) -> None:
        if thread.is_private():
            self._shut[thread.guild.id].add(thread.id)

    @commands.Cog.listener()
    async def on_thread_join(self, thread: discord.Thread) -> None:
        await self.on_permissions_changed(thread.guild, [thread])

    def shut(self, server: int) -> frozenset[int]:
        return frozenset(self._shut[server])

    def holds_up(self, server: int, place: Place) -> bool:
        """Whether a place is shut. The log is told the first time."""
        for each in (place.channel, place.thread):
            if each in self._shut[server]:
                self._note_refusal(server, each)
                return True
        return False

    def _note_refusal(self, server: int, place: int) -> None:
        self._shut[server].add(place)
        if place not in self._logged:
            self._logged.add(place)
            log.warning("Reading channel %d waits until the bot has the permission.", place)

    async def visit(
        self,
        guild: discord.Guild,
        place: Place,
        read: Callable[[places.Channel], Awaitable[T]],
        listed: discord.Thread | None = None,
    ) -> T | None:
        """Read a place, after one request to find it if it is neither cached nor `listed`.

        None if it is shut, or if it was deleted, and is now unlearned.
        """
        if self.holds_up(guild.id, place):
            return None
        wanted = place.thread or place.channel
        asked = wanted if guild.get_channel_or_thread(place.channel) else place.channel
        found = listed or guild.get_channel_or_thread(asked)
        try:
            found = found or await guild.fetch_channel(asked)
            if found.id == wanted and isinstance(found, places.Channel) and not _is_shut(found):
                return await read(found)
        except discord.NotFound as error:
            if error.code != UNKNOWN_CHANNEL:
                raise
            await self.bot.service.call(forget.place_deleted, guild.id, asked, place.channel)
            return None
        except (discord.Forbidden, discord.InvalidData):  # the second if it is another server's
            pass
        # A public thread is refused for its channel's sake, and so would all the others be.
        self._note_refusal(guild.id, places.home_id(found) if found else asked)
        return None


def _is_shut(place: discord.abc.GuildChannel | discord.Thread) -> bool:
    return isinstance(place, places.Channel) and bool(places.lacking(place, history=True))


def of(bot: Babble) -> Access:
    return cast(Access, bot.get_cog("Access"))


async def exists(place: discord.abc.Messageable, message: int) -> bool:
    """Without Read Message History this is refused, while history just comes back empty."""
    try:
        await place.fetch_message(message)
    except discord.NotFound:
        return False
    return True


async def setup(bot: Babble) -> None:
    await bot.add_cog(Access(bot))
