"""Commands from a server whose permissions the bot does not know: not yet, or not at all."""

import discord

from bot.client import Babble
from bot.engine import membership
from bot.errors import BabbleError
from cogs.shared import failures, places
from cogs.shared.replies import Interaction

# They speak no learned text and depend on no channel, and an opt-out is never refused.
_ALWAYS = ("privacy", "help", "Forget this message")


async def admit(interaction: Interaction) -> bool:
    if places.lacks_bot(interaction):
        now = int(interaction.created_at.timestamp())
        interaction.client.service.post(
            membership.used_in_absence, places.server_of(interaction), now
        )
    try:
        if interaction.command and not interaction.command.qualified_name.startswith(_ALWAYS):
            places.refuse_until_arrived(interaction)
    except BabbleError as error:
        if interaction.type is discord.InteractionType.autocomplete:
            await interaction.response.autocomplete([])
        else:
            await failures.report(interaction, error)
        return False
    return True


async def setup(bot: Babble) -> None:
    bot.tree.interaction_check = admit  # type: ignore[method-assign]
