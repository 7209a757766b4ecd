"""/chatter: how much the bot says of its own accord."""

from discord import app_commands

from bot.client import Babble
from bot.engine import audiences, moderation
from cogs.shared import places, sightings
from cogs.shared.guards import ManagerCog
from cogs.shared.replies import Interaction, think, whisper


class Chatter(ManagerCog, name="chatter", description="Unprompted replies, and silence"):
    @app_commands.command(description="Set the chance of replying to a message unprompted")
    @app_commands.describe(percent="Such as 2 or 0.5; 0 is never", channel="By default, this one")
    async def chance(
        self,
        interaction: Interaction,
        percent: app_commands.Range[float, 0.0, 100.0],
        channel: places.Channel | None = None,
    ) -> None:
        home = places.chosen(interaction, channel)
        await think(interaction)
        await self.service.call(
            audiences.set_chance, home.guild.id, sightings.sighting(home), percent
        )
        how_often = (
            f"to {percent:g}% of messages, at most once a minute,"
            if percent
            else "only when called"
        )
        await whisper(interaction, f"I reply {how_often} in {home.mention}.")

    @app_commands.command(description="Silence the bot in this server for a while")
    @app_commands.describe(minutes="60 by default; 0 ends the silence")
    async def mute(
        self, interaction: Interaction, minutes: app_commands.Range[int, 0, 43_200] = 60
    ) -> None:
        await think(interaction)
        until = minutes and int(interaction.created_at.timestamp()) + 60 * minutes
        await self.service.call(moderation.mute, places.server_of(interaction), until)
        await whisper(
            interaction, f"I am muted until <t:{until}:f>." if until else "I can speak again."
        )


async def setup(bot: Babble) -> None:
    await bot.add_cog(Chatter(bot))
