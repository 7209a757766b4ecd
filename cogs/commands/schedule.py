"""/schedule: a line, verse, song or story at fixed times. cogs/events/timetable.py posts them."""

import asyncio
from typing import Literal

from discord import app_commands
from discord.app_commands import Choice

from bot.client import Babble
from bot.engine.scheduling import schedules, times
from bot.engine.scheduling.schedules import Listed
from bot.engine.speaking.writing import Form, Order
from bot.errors import Advice
from cogs.shared import dialogs, pacing, places, silence, targets
from cogs.shared.completion import SOURCE, choices, for_managers, known_words, source_names
from cogs.shared.guards import ManagerCog, change
from cogs.shared.replies import Interaction, plain, think, whisper


async def _zones(_: Interaction, typed: str) -> list[Choice[str]]:
    return choices(await asyncio.to_thread(times.zones_like, typed))


async def _numbers(interaction: Interaction, typed: str) -> list[Choice[int]]:
    found = [each.schedule for each in await for_managers(interaction, schedules.listed)]
    labels = {
        each.number: f"{each.number}: a {each.form} {times.described(each.when)}" for each in found
    }
    return [
        Choice(name=label, value=number)
        for number, label in labels.items()
        if typed.casefold() in label.casefold()
    ][:25]


class Scheduling(ManagerCog, name="schedule", description="Post a new piece every day or week"):
    @app_commands.command(description="Post a line, verse, song or story every day or week")
    @app_commands.describe(
        kind="What to post",
        time="The time of day, such as 18:30 or 6:30 pm",
        zone="The time zone: type a large city near you",
        day="Once a week, on this day. By default, every day",
        channel="By default, this one",
        source=SOURCE,
        seed="A word or a few for every piece to hold",
    )
    @app_commands.choices(day=[Choice(name=name, value=name) for name in times.WEEKDAYS])
    @app_commands.autocomplete(zone=_zones, source=source_names, seed=known_words)
    async def add(
        self,
        interaction: Interaction,
        kind: Literal["line", "verse", "song", "story"],
        time: str,
        zone: str,
        day: str = "",
        channel: places.Channel | None = None,
        source: str = "",
        seed: str = "",
    ) -> None:
        target = targets.named(interaction, channel)
        if problem := silence.hindrance(self.bot, target):
            raise Advice(problem)
        pacing.SPEAKING.keep(interaction)
        await think(interaction)
        server, place = target.guild.id, places.place_of(target)
        order, weekday = Order(Form(kind), source, seed), times.WEEKDAYS.index(day) if day else None
        now = int(interaction.created_at.timestamp())
        planned = await self.service.call(
            schedules.plan, server, place, order, time, zone, weekday, now
        )
        added = await change(interaction, schedules.add, planned)
        self.bot.dispatch("schedule_added", target.guild)
        await whisper(interaction, f"Added schedule {described(Listed(added, ''), interaction)}")

    @app_commands.command(name="list", description="List the schedules, and what hinders any")
    async def show(self, interaction: Interaction) -> None:
        pacing.LOOKING.keep(interaction)
        await think(interaction)
        found = await self.service.call(schedules.listed, places.server_of(interaction))
        pages = dialogs.paged(described(each, interaction) for each in found)
        await dialogs.show(interaction, pages or ["There are none yet. `/schedule add` makes one."])

    @app_commands.command(description="Stop a schedule")
    @app_commands.describe(number="Its number in /schedule list")
    @app_commands.autocomplete(number=_numbers)
    async def remove(self, interaction: Interaction, number: int) -> None:
        pacing.MODERATING.keep(interaction)
        await think(interaction)
        await change(interaction, schedules.remove, number)
        await whisper(interaction, f"Removed schedule {number}.")


def described(listed: Listed, interaction: Interaction) -> str:
    """One line. Of a channel that is hidden from the member who asks, it tells only the time."""
    schedule = listed.schedule
    text = f"**{schedule.number}**: a {schedule.form} {plain(times.described(schedule.when))}"
    channel = targets.channel_at(interaction.guild, schedule.place)
    if not targets.is_visible(interaction, schedule.place):
        return f"{text}, in a channel that is hidden from you or from me."
    text += f", in {targets.mention(schedule.place)}"
    text += f", from `{schedule.source}`" if schedule.source else ""
    text += f", with “{plain(schedule.seed)}”" if schedule.seed else ""
    bot, server = interaction.client, places.server_of(interaction)
    problem = (channel and silence.hindrance(bot, channel)) or listed.problem
    if not silence.is_welcome(bot, server, schedule.place.channel):  # even if it is archived
        problem = silence.KEPT_OUT
    return f"{text}. Next: <t:{schedule.due}:f>." + (f" **{problem}**" if problem else "")


async def setup(bot: Babble) -> None:
    await bot.add_cog(Scheduling(bot))
