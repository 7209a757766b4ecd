"""Passes messages, edits, deletions and changes of audience on to the engine."""

from collections.abc import Collection, Iterable

import discord
from discord.ext import commands

from bot.client import Babble
from bot.engine import audiences, forget
from cogs import places


class Listening(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service

    async def cog_load(self) -> None:
        self.bot.message_hooks.append(self.on_message)

    def on_message(self, message: discord.Message) -> None:
        if self._is_learning(message.channel):
            self._hear(message)

    def _is_learning(self, channel: discord.abc.Snowflake) -> bool:
        settings = self.service.active.get(places.home_id(channel))
        return bool(settings and settings.learning_since)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        # Pins and link previews come as edits too, but leave the time of editing alone.
        if event.message.edited_at:
            self._hear(event.message)

    def _hear(self, message: discord.Message) -> None:
        guild = message.guild
        if guild and self.bot.settings.read_messages and places.is_speech(message):
            assert self.bot.user
            self.service.backlog.add_message(guild.id, places.learnable(message, self.bot.user.id))

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._deleted(event.guild_id, event.channel_id, [event.message_id])

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self._deleted(event.guild_id, event.channel_id, event.message_ids)

    def _deleted(self, server: int | None, channel_id: int, ids: Collection[int]) -> None:
        if server:
            channel = self.bot.get_channel(channel_id)
            learning = channel is None or self._is_learning(channel)
            self.service.post(forget.messages_deleted, server, ids, learning)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self.service.post(forget.place_deleted, event.guild_id, event.thread_id, event.parent_id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self.service.post(forget.place_deleted, channel.guild.id, channel.id)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._observe(guild, guild.channels)
        listed = {each.id for each in (*guild.channels, *guild.threads)}
        self.service.post(audiences.lose_sight, guild.id, listed)
        # A channel that is not listed may only be closed to the bot, or be an archived thread.
        for channel in await self.service.read(audiences.unlisted, guild.id, listed):
            try:
                await self.bot.fetch_channel(channel.id)
            except discord.HTTPException as error:
                if places.is_gone(error):
                    self.service.post(forget.place_deleted, guild.id, channel.id)

    @commands.Cog.listener()
    async def on_guild_channel_create(self, channel: discord.abc.GuildChannel) -> None:
        self._observe(channel.guild, [channel])

    @commands.Cog.listener()
    async def on_guild_channel_update(self, _: object, channel: discord.abc.GuildChannel) -> None:
        self._observe(channel.guild, [channel])

    @commands.Cog.listener()
    async def on_guild_role_update(self, _: object, role: discord.Role) -> None:
        if role.is_default():
            self._observe(role.guild, role.guild.channels)

    def _observe(self, guild: discord.Guild, channels: Iterable[discord.abc.GuildChannel]) -> None:
        seen = [places.sighting(each) for each in channels if isinstance(each, places.Channel)]
        self.service.post(audiences.observe, guild.id, seen)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Listening(bot))
