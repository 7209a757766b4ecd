"""/babble, and its Again button."""

import math
import re
from random import Random
from typing import Any, Literal, Self, cast

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import Babble
from bot.engine import hearing, speak
from bot.engine.speak import MOST_LINES, Request
from bot.errors import BabbleError
from bot.generate.recent import Recent
from bot.model import SERVER, Wildness
from cogs import again, failures
from cogs.completion import known_words, source_names
from cogs.guards import Cooldown
from cogs.places import here
from cogs.replies import Interaction, in_time, refuse_if_muted, say, with_living_emoji


class Babbling(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.service = bot.service
        self._recent = Recent()
        self._cooldown = Cooldown(5, bot.settings.cooldown)

    @app_commands.command(description="Make up a line")
    @app_commands.describe(
        seed="A word or a few to start with",
        source="server (the default), lyrics, or a corpus",
        mix="A second source to blend in",
        user="Imitate this member",
        lines="How many lines: a verse from lyrics, a paragraph from prose",
        wildness="tame makes the most sense, wild the least",
        anywhere="Let the seed stand anywhere in the line",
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
    ) -> None:
        request = Request(
            seed, source, mix, user.id if user else 0, lines, Wildness(wildness), anywhere
        )
        await self.answer(interaction, request)

    async def answer(self, interaction: Interaction, request: Request | re.Match[str]) -> None:
        """Reply to a request, or to the id of a button that holds one."""
        refuse_if_muted(interaction)
        if wait := self._cooldown.wait_for((interaction.guild_id, interaction.user.id)):
            raise BabbleError(f"Let me catch my breath: try again in {math.ceil(wait)} s.")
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
        place = here(interaction)
        if not isinstance(request, Request):
            request = again.unpack(
                request, await self.service.ask(place.server, hearing.names, place)
            )
        return await self.service.ask(
            place.server, speak.speak, place, request, Random(), self._recent
        )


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
