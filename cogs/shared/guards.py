"""Who may use a command, and noting what they change with it."""

import discord
from discord.ext import commands

from bot.client import Babble
from bot.engine.managing import changes
from bot.engine.usecase import P, T, UseCase
from cogs.shared.places import server_of
from cogs.shared.replies import Interaction

MANAGE_SERVER = discord.Permissions(manage_guild=True)
# As a command's `extras`. Discord sends the command only if the server's overrides let its user in.
FOR_ROLES_TOO = {"for roles too": True}


def require_manager(interaction: Interaction) -> None:
    if not interaction.permissions.manage_guild:
        raise discord.app_commands.MissingPermissions(["manage_guild"])


def is_moderator(interaction: Interaction) -> bool:
    return interaction.permissions.manage_messages or interaction.permissions.manage_guild


def require_moderator(interaction: Interaction) -> None:
    if not is_moderator(interaction):
        raise discord.app_commands.MissingPermissions(["manage_messages"])


class ManagerCog(commands.GroupCog):
    """A group for members with Manage Server. An override opens only what is FOR_ROLES_TOO."""

    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service
        assert self.app_command
        self.app_command.default_permissions = MANAGE_SERVER

    def interaction_check(self, interaction: Interaction, /) -> bool:  # type: ignore[override]
        if not (interaction.command and interaction.command.extras == FOR_ROLES_TOO):
            require_manager(interaction)
        return True


async def change(
    interaction: Interaction, use_case: UseCase[P, T], /, *args: P.args, **kwargs: P.kwargs
) -> T:
    """Run a use case in a member's name, for the list of changes in /learning status."""
    noted = changes.noted(use_case, interaction.user.id, interaction.id)
    return await interaction.client.service.call(noted, server_of(interaction), *args, **kwargs)
