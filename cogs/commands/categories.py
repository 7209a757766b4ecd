"""/learning on and off, for a category."""

from collections.abc import Collection

import discord

from bot.engine.managing import plans
from bot.errors import BabbleError
from bot.store.chosen.channels import Channel, Choice
from cogs.shared import dialogs, notices, places, progress, targets
from cogs.shared.guards import change
from cogs.shared.replies import Interaction, counted, mentions, think, whisper


async def turn_on(interaction: Interaction, category: discord.CategoryChannel) -> None:
    places.refuse_if_hidden(interaction, category)
    plan = plans.Plan(targets.visible_channels(interaction), {category.id: True})
    if category.id not in plan.visible:
        raise BabbleError(places.CANNOT_SEE)
    await think(interaction)
    outcome = await change(interaction, plans.carry_out, plan, interaction.id)
    inside = [
        each for each in outcome.after.channels.values() if category.id in (each.id, each.parent)
    ]
    learning = [each for each in inside if each.learning_since]
    lines = [
        f"Learning is on in the category {category.mention}. A channel that is made there or "
        "moved there starts learning too, with its notice.",
        *(
            f"{mentions(ids)}: learning, spoken {reach}."
            for reach, ids in notices.grouped(learning, notices.reach).items()
        ),
        *left_out(inside),
        *notices.warnings(interaction.client, learning),
        *await notices.announce(interaction.client, outcome.started),
        progress.HINT,
    ]
    await dialogs.show(interaction, dialogs.paged(lines))


def left_out(channels: Collection[Channel], most: int = 8) -> list[str]:
    """Why some of these do not learn, though their category is among them and does."""
    learning = {each.id for each in channels if each.is_learning_category}
    inside = [each for each in channels if each.parent in learning]

    def why(channel: Channel) -> str:
        if channel.learning_since or channel.awaits_notice:
            return ""
        if channel.choice is Choice.OFF:
            return "it was turned off"
        if channel.seal:
            return "it is age-restricted or for spoilers"
        return "fewer can read it than its category"

    return [
        f"{mentions(ids, most)}: left out, as {reason}. `/learning on` there includes it."
        for reason, ids in notices.grouped(inside, why).items()
    ]


async def turn_off(interaction: Interaction, category: discord.CategoryChannel) -> None:
    visible = targets.visible_channels(interaction) | {category.id}
    await change(interaction, plans.turn_off_category, category.id, visible, interaction.id)
    text = (
        f"Learning is off in the category {category.mention} and its channels. What I learned "
        "stays until `/learning forget`."
    )
    settings = interaction.client.service.settings(category.guild.id)
    if hidden := sum(settings.is_learning(each.id) for each in category.channels):
        text += f"\n⚠️ It stays on in {counted(hidden, 'channel')} that you or I cannot view."
    await whisper(interaction, text)
