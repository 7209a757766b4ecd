"""/chain: a look at the counts."""

from discord import app_commands
from discord.ext import commands

from bot.client import Babble
from bot.engine.speaking import explore
from cogs.shared import pacing, silence
from cogs.shared.completion import SOURCE, known_words, source_names
from cogs.shared.places import here, server_of
from cogs.shared.replies import (
    Interaction,
    in_time,
    listing,
    plain,
    say,
    with_living_emoji,
)


class Chain(commands.GroupCog, name="chain", description="Look at what the bot has counted"):
    def __init__(self, bot: Babble) -> None:
        self.service = bot.service

    @app_commands.command(description="Chart what follows one to three words")
    @app_commands.describe(words="One to three words", source=SOURCE)
    @app_commands.autocomplete(words=known_words, source=source_names)
    async def next(self, interaction: Interaction, words: str, source: str = "") -> None:
        silence.refuse_if_silenced(interaction)
        pacing.LOOKING.keep(interaction)
        server, place = server_of(interaction), here(interaction)
        work = self.service.call(explore.following, server, place, source, words, 12)
        chart = await in_time(interaction, work)
        rows = [
            f"`{bar}` {plain(each.word) if each.word else '*end of line*'}"
            for bar, each in zip(chart.bars(), chart.followers, strict=True)
        ]
        if others := chart.kinds - len(rows):
            rows.append(f"-# and {others:,} rarer")
        text = f"After “{plain(chart.context)}”:\n{listing(rows)}"
        await say(interaction, with_living_emoji(text, interaction.guild))

    @app_commands.command(description="How much the bot knows here")
    @app_commands.describe(source=SOURCE)
    @app_commands.autocomplete(source=source_names)
    async def stats(self, interaction: Interaction, source: str = "") -> None:
        silence.refuse_if_silenced(interaction)
        pacing.LOOKING.keep(interaction)
        server, place = server_of(interaction), here(interaction)
        known = await in_time(interaction, self.service.call(explore.stats, server, place, source))
        await say(
            interaction,
            f"Messages: **{known.messages:,}**\n"
            f"Different words: **{known.words:,}**\n"
            f"Steps from one word to the next: **{known.transitions:,}**",
        )


async def setup(bot: Babble) -> None:
    await bot.add_cog(Chain(bot))
