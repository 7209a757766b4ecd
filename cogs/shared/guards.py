"""Who may use a command, how often, and asking before something is destroyed."""

import discord
from discord.ext import commands

from bot.client import Babble
from cogs.shared.replies import Interaction, whisper

MANAGE_SERVER = discord.Permissions(manage_guild=True)


class ManagerCog(commands.GroupCog):
    """A group for members with Manage Server. A server's overrides can show it, but not open it."""

    def __init__(self, bot: Babble) -> None:
        self.bot = bot
        self.service = bot.service
        assert self.app_command
        self.app_command.default_permissions = MANAGE_SERVER

    def interaction_check(self, interaction: Interaction, /) -> bool:  # type: ignore[override]
        if not interaction.permissions.manage_guild:
            raise discord.app_commands.MissingPermissions(["manage_guild"])
        return True


class _Confirmation(discord.ui.View):
    def __init__(self) -> None:
        super().__init__(timeout=120)
        self.confirmed: Interaction | None = None

    @discord.ui.button(label="Forget", style=discord.ButtonStyle.danger)
    async def forget(self, interaction: Interaction, _: discord.ui.Button["_Confirmation"]) -> None:
        await interaction.response.edit_message(content="Forgetting…", view=None)
        self.confirmed = interaction
        self.stop()

    @discord.ui.button(label="Cancel")
    async def cancel(self, interaction: Interaction, _: discord.ui.Button["_Confirmation"]) -> None:
        await interaction.response.edit_message(content="Nothing was forgotten.", view=None)
        self.stop()


async def confirm(interaction: Interaction, question: str) -> Interaction | None:
    """Ask in private. On a yes, returns the interaction whose message is to tell the outcome."""
    view = _Confirmation()
    await whisper(interaction, question, view=view)
    if await view.wait():
        await interaction.edit_original_response(content="Nothing was forgotten.", view=None)
    return view.confirmed
