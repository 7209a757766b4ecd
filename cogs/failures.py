"""Words every failure of a command, in private."""

import logging
from contextlib import suppress

import discord
from discord import app_commands

from bot.client import Babble
from bot.errors import BabbleError, StoreError
from cogs.replies import Interaction, plain, whisper, with_living_emoji

log = logging.getLogger(__name__)


async def report(interaction: Interaction, error: Exception) -> None:
    cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
    name = interaction.command.qualified_name if interaction.command else "A button"
    if isinstance(cause, BabbleError):
        text = with_living_emoji(plain(str(cause)), interaction.guild)
        if isinstance(cause, StoreError):
            log.error("%s failed: %s", name, cause)
    elif isinstance(cause, app_commands.MissingPermissions):
        text = "You need the Manage Server permission for that."
    elif isinstance(cause, app_commands.TransformerError):
        text = "I cannot use that choice. If it is a thread, open it and run the command there."
    else:
        log.error("%s failed in server %s", name, interaction.guild_id, exc_info=cause)
        text = "Something went wrong on my side. The bot's owner can find it in the log."
    with suppress(discord.HTTPException):
        await whisper(interaction, text)


async def setup(bot: Babble) -> None:
    bot.tree.error(report)
