"""/blocklist: words and phrases that the bot never says."""

import io

import discord
from discord import app_commands

from bot.client import Babble
from bot.engine import moderation
from cogs.shared import pacing
from cogs.shared.guards import FOR_ROLES_TOO, ManagerCog, change
from cogs.shared.places import server_of
from cogs.shared.replies import LIMIT, Interaction, plain, think, whisper

_PHRASES = "Words or phrases, with commas between them"


class Blocklist(ManagerCog, name="blocklist", description="Words that the bot never says"):
    @app_commands.command(
        description="Block words or phrases, at once and in every source", extras=FOR_ROLES_TOO
    )
    @app_commands.describe(words=_PHRASES)
    async def add(self, interaction: Interaction, words: str) -> None:
        pacing.MODERATING.keep(interaction)
        await think(interaction)
        added = await change(interaction, moderation.block, words)
        done = f"Added {_entries(added)} to the blocklist" if added else "That is blocked already"
        await whisper(
            interaction,
            f"{done}. I never say what is on it. To also unlearn the messages that hold a word, "
            "use `/learning forget containing:`.",
        )

    @app_commands.command(description="Allow blocked words or phrases again", extras=FOR_ROLES_TOO)
    @app_commands.describe(words=_PHRASES)
    async def remove(self, interaction: Interaction, words: str) -> None:
        pacing.MODERATING.keep(interaction)
        await think(interaction)
        if gone := await change(interaction, moderation.unblock, words):
            await whisper(interaction, f"Took {_entries(gone)} off the blocklist.")
        else:
            await whisper(interaction, "That was not blocked. `/blocklist list` shows what is.")

    @app_commands.command(description="Show what is blocked", extras=FOR_ROLES_TOO)
    async def list(self, interaction: Interaction) -> None:
        pacing.LOOKING.keep(interaction)
        await think(interaction)
        phrases = await self.service.call(moderation.blocked, server_of(interaction))
        text = plain(", ".join(phrases))
        if len(text) < LIMIT - 20:
            await whisper(interaction, f"Blocked: {text}" if phrases else "Nothing is blocked.")
        else:
            file = discord.File(io.BytesIO("\n".join(phrases).encode()), "blocklist.txt")
            await whisper(interaction, f"The blocklist has {_entries(len(phrases))}.", file=file)


def _entries(number: int) -> str:
    return "1 word or phrase" if number == 1 else f"{number:,} words or phrases"


async def setup(bot: Babble) -> None:
    await bot.add_cog(Blocklist(bot))
