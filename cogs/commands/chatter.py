"""/chatter: how much the bot says of its own accord."""

from discord import app_commands

from bot.client import Babble
from bot.engine import audiences, moderation
from cogs.shared import pacing, places, sightings, silence
from cogs.shared.guards import FOR_ROLES_TOO, ManagerCog, change
from cogs.shared.replies import Interaction, think, whisper


class Chatter(ManagerCog, name="chatter", description="Joining in unasked, and silence"):
    @app_commands.command(
        description="Set how often the bot joins in unasked", extras=FOR_ROLES_TOO
    )
    @app_commands.describe(
        percent="The share of messages that it answers, such as 2 or 0.5; 0 is never",
        channel="By default, this one",
    )
    async def chance(
        self,
        interaction: Interaction,
        percent: app_commands.Range[float, 0.0, 100.0],
        channel: places.Channel | None = None,
    ) -> None:
        home = places.chosen(interaction, channel)
        pacing.MODERATING.keep(interaction)
        await think(interaction)
        await change(interaction, audiences.set_chance, sightings.sighting(home), percent)
        text = f"I reply only when called in {home.mention}."
        if percent:
            text = f"I reply to {percent:g}% of messages, at most once a minute, in {home.mention}."
            if not silence.is_welcome(self.bot, home.guild.id, places.place_of(home).channel):
                text += f"\n⚠️ {silence.KEPT_OUT}"
            elif lacking := places.lacking_to_post(home):
                text += f"\n⚠️ I need {lacking} there."
        await whisper(interaction, text)

    @app_commands.command(
        description="Silence the bot in this server for a while", extras=FOR_ROLES_TOO
    )
    @app_commands.describe(minutes="60 by default; 0 ends the silence")
    async def mute(
        self, interaction: Interaction, minutes: app_commands.Range[int, 0, 43_200] = 60
    ) -> None:
        await think(interaction)
        until = minutes and int(interaction.created_at.timestamp()) + 60 * minutes
        await change(interaction, moderation.mute, until)
        muted = (
            f"I am muted until <t:{until}:f>, and go on learning meanwhile. "
            "`/chatter mute minutes:0` ends it sooner."
        )
        await whisper(interaction, muted if until else "I can speak again.")


async def setup(bot: Babble) -> None:
    await bot.add_cog(Chatter(bot))
