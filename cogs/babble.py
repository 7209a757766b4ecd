"""/babble, and its Again button."""

import re
from random import Random
from typing import Any, Literal, Self, cast

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import Babble
from bot.engine.speaking import hearing, speak
from bot.engine.speaking.speak import MOST_LINES, Request
from bot.model import SERVER, Length, Wildness
from cogs import again, failures, pacing
from cogs.completion import known_words, source_names
from cogs.places import here, server_of
from cogs.replies import Interaction, in_time, refuse_if_muted, say, with_living_emoji


class Babbling(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.service = bot.service

    @app_commands.command(description="Make up a line")
    @app_commands.describe(
        seed="A word or a few to start with",
        source="server (the default), lyrics, or a corpus",
        mix="A second source to blend in",
        user="Imitate this member",
        lines="How many lines: a verse from lyrics, a paragraph from prose",
        wildness="tame makes the most sense, wild the least",
        anywhere="Let the seed stand anywhere in the line",
        length="By default, a line is as long as the source's own",
    )
    @app_commands.autocomplete(seed=known_words, source=source_names, mix=source_names)
    async def babble(
        self,
        interaction: Interaction,
        seed: str = "",
        source: str = SERVER,
        mix: str = "",
        user: discord.User | None = None,
        lines: app_commands.Range[int, 1, MOST_LINES] = 1,
        wildness: Literal["tame", "normal", "wild"] = "normal",
        anywhere: bool = False,
        length: Literal["short", "long"] | None = None,
    ) -> None:
        request = Request(
            seed,
            source,
            mix,
            user.id if user else 0,
            lines,
            Wildness(wildness),
            anywhere,
            Length(length or Length.USUAL),
        )
        await self.answer(interaction, request)

    async def answer(self, interaction: Interaction, request: Request | re.Match[str]) -> None:
        """Reply to a request, or to the id of a button that holds one."""
        refuse_if_muted(interaction)
        pacing.SPEAKING.keep(interaction)
        speech = await in_time(interaction, self._speak(interaction, request))
        lines = [with_living_emoji(speech.text, interaction.guild)]
        if speech.request.user:
            lines.insert(0, f"-# An imitation of <@{speech.request.user}>, not their words:")
        if speech.seed_shortened:
            lines.append("-# I have not seen the seed's words in that order, so I used a part.")
        if speech.untaught:
            lines.append(
                "-# That is from my lyrics, as I have learned nothing here yet. "
                "An admin can use `/learning on` in a channel."
            )
        view = discord.ui.View(timeout=None).add_item(Again(again.pack(speech.request)))
        view.stop()  # the button is found by its id, so no view is kept for each reply
        await say(interaction, "\n".join(lines), view=view)

    async def _speak(
        self, interaction: Interaction, request: Request | re.Match[str]
    ) -> speak.Speech:
        server, place = server_of(interaction), here(interaction)
        if not isinstance(request, Request):
            request = again.unpack(request, await self.service.call(hearing.names, server, place))
        return await self.service.call(speak.speak, server, place, request, Random())


class Again(discord.ui.DynamicItem[discord.ui.Button[Any]], template=again.PATTERN):
    def __init__(self, custom_id: str) -> None:
        super().__init__(discord.ui.Button(label="Again", custom_id=custom_id))

    @classmethod
    async def from_custom_id(cls, _: Any, item: Any, match: re.Match[str], /) -> Self:
        return cls(match[0])

    async def callback(self, interaction: Interaction) -> None:  # type: ignore[override]
        cog = cast(Babbling, interaction.client.get_cog("Babbling"))
        found = again.PATTERN.fullmatch(self.custom_id)
        assert found
        try:
            await cog.answer(interaction, found)
        except Exception as error:
            await failures.report(interaction, error)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Babbling(bot))
    bot.add_dynamic_items(Again)
