"""Words every failure of a command, in private."""

import logging
from contextlib import suppress

import discord
from discord import app_commands

from bot.client import Babble
from bot.errors import Advice, BabbleError, StoreError
from cogs.shared import places
from cogs.shared.replies import Interaction, plain, whisper, with_living_emoji

log = logging.getLogger(__name__)


async def report(interaction: Interaction, error: Exception) -> None:
    cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
    name = interaction.command.qualified_name if interaction.command else "A button"
    if isinstance(cause, app_commands.TransformerError):
        cause = _unusable(interaction, cause.value)
    if isinstance(cause, places.NeedsInvite):
        text = f"{cause} <{interaction.client.invite_link}>"
    elif isinstance(cause, Advice):
        text = str(cause)
    elif isinstance(cause, BabbleError):
        text = with_living_emoji(plain(str(cause)), interaction.guild)
        if isinstance(cause, StoreError):
            log.error("%s failed: %s", name, cause)
    elif isinstance(cause, app_commands.MissingPermissions):
        needed = cause.missing_permissions[0].replace("guild", "server").replace("_", " ").title()
        text = f"You need the {needed} permission for that."
    else:
        log.error("%s failed in server %s", name, interaction.guild_id, exc_info=cause)
        text = "Something went wrong on my side. The bot's owner can find it in the log."
    with suppress(discord.HTTPException):
        await whisper(interaction, text)


def _unusable(interaction: Interaction, choice: object) -> BabbleError:
    """discord.py takes only the channels and threads that it has been told of."""
    if places.lacks_bot(interaction):
        return places.NeedsInvite()
    if isinstance(choice, app_commands.AppCommandChannel):
        return BabbleError(places.CANNOT_SEE)
    return BabbleError(
        "I cannot use that choice. If it is a thread, open it and run the command there."
    )


async def setup(bot: Babble) -> None:
    bot.tree.error(report)
