"""/blocklist: words and phrases that the bot never says."""

import io

import discord
from discord import app_commands

from bot.client import Babble
from bot.engine import moderation
from cogs.shared.guards import ManagerCog
from cogs.shared.places import server_of
from cogs.shared.replies import LIMIT, Interaction, plain, think, whisper

_PHRASES = "Words or phrases, with commas between them"


class Blocklist(ManagerCog, name="blocklist", description="Words that the bot never says"):
    @app_commands.command(description="Block words or phrases, at once and in every source")
    @app_commands.describe(words=_PHRASES)
    async def add(self, interaction: Interaction, words: str) -> None:
        await think(interaction)
        added = await self.service.call(moderation.block, server_of(interaction), words)
        await whisper(interaction, f"Blocked {added:,} more." if added else "Already blocked.")

    @app_commands.command(description="Allow blocked words or phrases again")
    @app_commands.describe(words=_PHRASES)
    async def remove(self, interaction: Interaction, words: str) -> None:
        await think(interaction)
        gone = await self.service.call(moderation.unblock, server_of(interaction), words)
        await whisper(interaction, f"Unblocked {gone:,}." if gone else "That was not blocked.")

    @app_commands.command(description="Show what is blocked")
    async def list(self, interaction: Interaction) -> None:
        await think(interaction)
        phrases = await self.service.call(moderation.blocked, server_of(interaction))
        text = plain(", ".join(phrases))
        if len(text) < LIMIT - 20:
            await whisper(interaction, f"Blocked: {text}" if phrases else "Nothing is blocked.")
        else:
            file = discord.File(io.BytesIO("\n".join(phrases).encode()), "blocklist.txt")
            await whisper(interaction, f"{len(phrases):,} entries are blocked.", file=file)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Blocklist(bot))
