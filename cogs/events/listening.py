"""Passes messages, edits, deletions and changes of audience on to the engine."""

from collections.abc import Collection, Iterable, Sequence

import discord
from discord.ext import commands

from bot.client import Babble
from bot.engine import audiences
from bot.engine.learning import forget
from cogs.shared import messages, places, sightings


class Listening(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service

    async def cog_load(self) -> None:
        self.bot.arrival_hooks.append(self.on_arrival)
        self.bot.message_hooks.append(self.on_message)

    def on_message(self, message: discord.Message) -> None:
        if message.guild and self._is_learning(message.guild.id, message.channel):
            self._hear(message)

    def _is_learning(self, server: int, channel: discord.abc.Snowflake) -> bool:
        return self.service.settings(server).is_learning(places.home_id(channel))

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        # Pins and link previews come as edits too, but leave the time of editing alone.
        if event.message.edited_at and event.guild_id in self.bot.arrived:
            self._hear(event.message)

    def _hear(self, message: discord.Message) -> None:
        guild = message.guild
        if guild and self.bot.settings.read_messages and messages.is_speech(message):
            self.service.backlog.add_message(guild.id, messages.learnable(message))

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._deleted(event.guild_id, event.channel_id, [event.message_id])

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self._deleted(event.guild_id, event.channel_id, event.message_ids)

    def _deleted(self, server: int | None, channel_id: int, ids: Collection[int]) -> None:
        if server:
            guild = self.bot.get_guild(server)
            channel = guild and guild.get_channel_or_thread(channel_id)
            learning = channel is None or self._is_learning(server, channel)
            self.service.post(forget.messages_deleted, server, ids, learning)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self.service.post(forget.place_deleted, event.guild_id, event.thread_id, event.parent_id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self.service.post(forget.place_deleted, channel.guild.id, channel.id)

    def on_arrival(self, guild: discord.Guild) -> None:
        self._observe(guild, guild.channels)
        self.service.post(audiences.lose_sight, guild.id, {each.id for each in guild.channels})

    @commands.Cog.listener()
    async def on_guild_channel_create(self, channel: discord.abc.GuildChannel) -> None:
        self._changed(channel.guild, [channel])

    @commands.Cog.listener()
    async def on_guild_channel_update(self, _: object, channel: discord.abc.GuildChannel) -> None:
        self._changed(channel.guild, [channel])

    @commands.Cog.listener()
    async def on_guild_role_update(self, _: object, role: discord.Role) -> None:
        self._changed(role.guild, role.guild.channels)

    @commands.Cog.listener("on_guild_role_delete")
    @commands.Cog.listener()
    async def on_guild_role_create(self, role: discord.Role) -> None:
        self._changed(role.guild, role.guild.channels)

    @commands.Cog.listener()
    async def on_guild_update(self, before: discord.Guild, guild: discord.Guild) -> None:
        if before.owner_id != guild.owner_id:
            self._changed(guild, guild.channels)

    def _changed(self, guild: discord.Guild, channels: Sequence[discord.abc.GuildChannel]) -> None:
        self._observe(guild, channels)
        self.bot.dispatch("permissions_changed", guild, channels)

    def _observe(self, guild: discord.Guild, channels: Iterable[discord.abc.GuildChannel]) -> None:
        seen = list(map(sightings.sighting, channels))
        self.service.post(audiences.observe, guild.id, seen)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Listening(bot))
