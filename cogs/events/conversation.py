"""Answering when spoken to, and now and then when not."""

import logging
from random import Random

import discord
from discord.ext import commands

from bot.client import Babble
from bot.engine.speaking import converse
from bot.errors import BabbleError, StoreError
from bot.text.commands import is_command
from cogs.shared import messages, pacing, places, silence
from cogs.shared.replies import with_living_emoji

log = logging.getLogger(__name__)


class Conversation(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service
        self.rng = Random()
        self._unprompted = pacing.Cooldown(1, 60)

    async def cog_load(self) -> None:
        self.bot.message_hooks.append(self.on_message)

    def on_message(self, message: discord.Message) -> None:
        if not (guild := message.guild):
            return
        home = self.service.settings(guild.id).active.get(places.home_id(message.channel))
        called = messages.is_pinging(message) or bool(
            home and home.learning_since and messages.naming(message)
        )
        if not (called or (home and home.chance and self._feels_like_it(message, home.chance))):
            return
        if not (messages.is_speech(message) and self._may_speak(message)):
            return
        if called:
            wait = pacing.ANSWERING.wait_for(self.bot, guild.id, message.author.id)
        else:
            wait = self._unprompted.wait_for(places.home_id(message.channel))
        if not wait:
            self.bot.dispatch("prompt", message)

    def _feels_like_it(self, message: discord.Message, percent: float) -> bool:
        return self.rng.random() * 100 < percent and not is_command(message.content)

    def _may_speak(self, message: discord.Message) -> bool:
        channel = message.channel
        if not isinstance(channel, places.Channel) or silence.hindrance(self.bot, channel):
            return False
        return not silence.muted_until(self.bot, channel.guild.id)

    @commands.Cog.listener("on_prompt")
    async def _reply(self, message: discord.Message) -> None:
        guild, channel = message.guild, message.channel
        assert guild and self.bot.user and isinstance(channel, places.Channel)
        place = places.place_of(channel)
        prompt = messages.prompt(message)
        reference = message.to_reference(fail_if_not_exists=False)
        try:
            line = await self.service.call(converse.answer, guild.id, place, prompt, Random())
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
