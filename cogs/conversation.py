"""Answering when spoken to, and now and then when not."""

import logging
from random import Random

import discord
from discord.ext import commands

from bot.client import Babble
from bot.engine import converse
from bot.errors import BabbleError, StoreError
from bot.generate.recent import Recent
from cogs import places
from cogs.guards import Cooldown
from cogs.replies import muted_until, with_living_emoji

log = logging.getLogger(__name__)


class Conversation(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service
        self.rng = Random()
        self._recent = Recent()
        self._called = Cooldown(5, bot.settings.cooldown)
        self._unprompted = Cooldown(1, 60)

    async def cog_load(self) -> None:
        self.bot.message_hooks.append(self.on_message)

    def on_message(self, message: discord.Message) -> None:
        called = self._is_called(message)
        if not (called or self._feels_like_it(message)):
            return
        if not (places.is_speech(message) and self._may_speak(message)):
            return
        if called:
            wait = self._called.wait_for(message.author.id)
        else:
            wait = self._unprompted.wait_for(places.home_id(message.channel))
        if not wait:
            self.bot.dispatch("prompt", message)

    def _is_called(self, message: discord.Message) -> bool:
        # Not mentioned_in, which is true for @everyone. A reply with its ping off has no mention.
        replied_to = message.reference and message.reference.resolved
        if (
            message.role_mentions
            and message.guild
            and message.guild.self_role in message.role_mentions
        ):
            return True  # Discord's picker offers the bot's own role under the same name
        return self.bot.user in message.mentions or (
            isinstance(replied_to, discord.Message) and replied_to.author == self.bot.user
        )

    def _feels_like_it(self, message: discord.Message) -> bool:
        channel = self.service.active.get(places.home_id(message.channel))
        return channel is not None and self.rng.random() * 100 < channel.chance

    def _may_speak(self, message: discord.Message) -> bool:
        channel = message.channel
        if not isinstance(channel, places.Channel) or places.lacking(channel):
            return False
        allowed = channel.permissions_for(channel.guild.me)
        in_thread = isinstance(channel, discord.Thread)
        can_send = allowed.send_messages_in_threads if in_thread else allowed.send_messages
        return can_send and not muted_until(self.bot, channel.guild.id)

    @commands.Cog.listener("on_prompt")
    async def _reply(self, message: discord.Message) -> None:
        guild, channel = message.guild, message.channel
        assert guild and self.bot.user and isinstance(channel, places.Channel)
        place = places.place_of(guild.id, channel)
        prompt = places.learnable(message, self.bot.user.id).text
        reference = message.to_reference(fail_if_not_exists=False)
        try:
            line = await self.service.ask(
                guild.id, converse.answer, place, prompt, Random(), self._recent
            )
            text = with_living_emoji(line, guild)
            if places.lacking(channel, history=True):  # Discord asks that permission of a reply
                await channel.send(text, suppress_embeds=True)
            else:
                await channel.send(text, suppress_embeds=True, reference=reference)
        except (BabbleError, discord.HTTPException) as error:
            cause = error if isinstance(error, StoreError) else type(error).__name__
            log.warning("No reply in channel %d: %s", channel.id, cause)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Conversation(bot))
