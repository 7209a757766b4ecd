"""/babble, /song and /story, and their buttons."""

import re
from random import Random
from typing import Any, Literal, Self, cast

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import Babble
from bot.engine.speaking import hearing, speak, writing
from bot.engine.speaking.speak import MOST_LINES, Request, Speech
from bot.engine.speaking.writing import Form, Order, Written
from bot.model import Length, Wildness
from cogs.shared import again, failures, pacing, silence
from cogs.shared.completion import SOURCE, known_words, source_names
from cogs.shared.pieces import typeset
from cogs.shared.places import here, server_of
from cogs.shared.replies import Interaction, clickable, in_time, say, with_living_emoji

_UNTAUGHT = (
    "-# That is from my lyrics, as I have learned nothing that I may say here yet. "
    "An admin can change that with `/setup` or `/learning on`."
)


class Babbling(commands.Cog):
    def __init__(self, bot: Babble) -> None:
        self.service = bot.service

    @app_commands.command(description="Make up a line")
    @app_commands.describe(
        seed="A word or a few to start with",
        source=SOURCE,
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
        source: str = "",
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

    @app_commands.command(description="Write a song, with verses, a chorus and a bridge")
    @app_commands.describe(source=SOURCE, seed="A word or a few for the chorus")
    @app_commands.autocomplete(source=source_names, seed=known_words)
    async def song(self, interaction: Interaction, source: str = "", seed: str = "") -> None:
        await self.answer(interaction, Order(Form.SONG, source, seed))

    @app_commands.command(description="Write a short story")
    @app_commands.describe(source=SOURCE, seed="Who or what it is about")
    @app_commands.autocomplete(source=source_names, seed=known_words)
    async def story(self, interaction: Interaction, source: str = "", seed: str = "") -> None:
        await self.answer(interaction, Order(Form.STORY, source, seed))

    async def answer(self, interaction: Interaction, wish: again.Wish | str) -> None:
        """Reply to a wish, or to the id of a button that holds one."""
        silence.refuse_if_silenced(interaction)
        pacing.SPEAKING.keep(interaction)
        made = await in_time(interaction, self._make(interaction, wish))
        if isinstance(made, Written):
            lines, view = [typeset(made.piece, interaction.guild)], again.button(made.next)
        else:
            lines = [with_living_emoji(made.text, interaction.guild)]
            view = again.button(made.request)
            if made.request.user:
                lines.insert(0, f"-# An imitation of <@{made.request.user}>, not their words:")
        if made.seed_shortened:
            lines.append("-# I have not seen the seed's words in that order, so I used a part.")
        if made.untaught:
            lines.append(clickable(interaction.client, _UNTAUGHT))
        await say(interaction, "\n".join(lines), view=view)

    async def _make(self, interaction: Interaction, wish: again.Wish | str) -> Speech | Written:
        server, place, call = server_of(interaction), here(interaction), self.service.call
        if isinstance(wish, str):
            wish = again.unpack(wish, await call(hearing.names, server, place))
        if isinstance(wish, Request):
            return await call(speak.speak, server, place, wish, Random())
        if isinstance(wish, Order):
            return await call(writing.write, server, place, wish, Random())
        before = interaction.message.content if interaction.message else ""
        return await call(writing.go_on, server, place, wish, before, Random())


class Again(discord.ui.DynamicItem[discord.ui.Button[Any]], template=again.PATTERN):
    """Continue is one too."""

    @classmethod
    async def from_custom_id(cls, _: Any, item: Any, match: re.Match[str], /) -> Self:
        return cls(item)

    async def callback(self, interaction: Interaction) -> None:  # type: ignore[override]
        cog = cast(Babbling, interaction.client.get_cog("Babbling"))
        try:
            await cog.answer(interaction, self.custom_id)
        except Exception as error:
            await failures.report(interaction, error)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Babbling(bot))
    bot.add_dynamic_items(Again)
