"""/setup: one panel that drafts a plan, shows what it would do, and saves it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot.client import Babble
from bot.engine.managing import plans
from bot.engine.managing.plans import Outcome, Plan
from bot.errors import BabbleError
from bot.store.chosen.channels import Channel, Choice, Kind
from cogs.commands import outlook
from cogs.shared import dialogs, notices, pacing, places, progress, targets
from cogs.shared.guards import MANAGE_SERVER, change, require_manager
from cogs.shared.replies import Interaction, rewrite, think

_MOST_PICKED = 25  # Discord's limit
_UNCHANGED = "Nothing was changed. `/setup` opens the panel again."
_READING = "I am reading the history, which can take a while. The status calls that a backfill."
_UNEVEN = "Join in unasked: as it is set for each channel"  # the other menu always has a choice
_HISTORY = {"no": "Learn only what is said from now on", "yes": "Also read the history"}
_TYPES = [
    discord.ChannelType[name]
    for name in ("text", "news", "forum", "media", "voice", "stage_voice", "category")
]
_CHANCES = {0.0: "never", 0.5: "rarely", 2.0: "now and then", 5.0: "often"}  # in percent


def _may_go_on(interaction: Interaction) -> None:
    require_manager(interaction)
    places.refuse_until_arrived(interaction)
    if places.lacks_bot(interaction):
        raise places.NeedsInvite


@app_commands.command(name="setup", description="Choose where the bot learns and speaks")
@app_commands.default_permissions(MANAGE_SERVER)
async def open_panel(interaction: Interaction) -> None:
    _may_go_on(interaction)
    pacing.LOOKING.keep(interaction)
    await think(interaction)
    await _Panel(interaction).show(interaction, refill=True)


class _Panel(dialogs.View):
    def __init__(self, interaction: Interaction) -> None:
        super().__init__(dialogs.READING_TIME, _may_go_on)
        self._latest = interaction
        self._plan = Plan(frozenset())
        self._reads_history = False
        self._picked: dict[str, list[int]] = {}  # what each picker shows

    async def show(self, interaction: Interaction, *, refill: bool = False) -> None:
        """Unless refilled, a picker holds what was left in it, so that there is room to add."""
        self._latest, outcome = interaction, await self._foresee(interaction)
        channels, speaking = outcome.after.channels, outcome.after.speaking_places
        wanted = {
            "learn": [at for at, each in channels.items() if each.choice is Choice.ON],
            "speak": [at for at in channels if at in speaking],
        }
        for name, ids in wanted.items():
            kept = ids if refill else [at for at in self._picked[name] if at in ids]
            self._picked[name] = kept[:_MOST_PICKED]
        if self.is_finished():  # it was saved meanwhile
            return
        self._lay_out(outcome)
        unshown = sum(len(ids) - len(self._picked[name]) for name, ids in wanted.items())
        text = outlook.draft(interaction.client, outcome, self._reads_history, unshown)
        await rewrite(interaction, text, self)

    def _plan_for(self, interaction: Interaction) -> Plan:
        """What its maker can view may change while the panel is open."""
        return replace(self._plan, visible=targets.visible_channels(interaction))

    async def _foresee(self, interaction: Interaction) -> Outcome:
        server, plan = places.server_of(interaction), self._plan_for(interaction)
        return await interaction.client.service.call(plans.foresee, server, plan, interaction.id)

    def _lay_out(self, outcome: Outcome) -> None:
        self.clear_items()
        self._add_picker("learn", "Learn in these channels and categories")
        self._add_picker("speak", "Speak only in these (empty: anywhere)")
        history = "yes" if self._reads_history else "no"
        self._add_menu("history", _HISTORY, history, self._set_history)
        chance = outcome.after.chance if self._plan.chance is None else self._plan.chance
        labels = {
            f"{each:g}": f"Join in unasked: {_CHANCES.get(each, 'as now')} ({each:g}% of messages)"
            for each in sorted({*_CHANCES, chance or 0.0})
        }
        self._add_menu("chatter", labels, "" if chance is None else f"{chance:g}", self._set_chance)
        self.add_button("Save", self._save, discord.ButtonStyle.primary)
        self.add_button("Every channel as open as this one", self._add_open_channels)
        self.add_button("Cancel", self._cancel)

    def _add_picker(self, name: str, placeholder: str) -> None:
        picker: Any = discord.ui.ChannelSelect(
            custom_id=name,
            placeholder=placeholder,
            channel_types=_TYPES,
            min_values=0,
            max_values=_MOST_PICKED,
            default_values=list(map(discord.Object, self._picked[name])),
        )
        picker.callback = partial(self._pick, name)
        self.add_item(picker)

    def _add_menu(
        self, name: str, labels: Mapping[str, str], present: str, choose: Callable[[str], None]
    ) -> None:
        async def chosen(interaction: Interaction) -> None:
            choose(_values(interaction)[0])
            await interaction.response.defer()
            await self.show(interaction)

        options = [
            discord.SelectOption(label=label, value=value, default=value == present)
            for value, label in labels.items()
        ]
        menu: Any = discord.ui.Select(custom_id=name, options=options, placeholder=_UNEVEN)
        menu.callback = chosen
        self.add_item(menu)

    def _set_history(self, value: str) -> None:
        self._reads_history = value == "yes"

    def _set_chance(self, value: str) -> None:
        self._plan = replace(self._plan, chance=float(value))

    async def _pick(self, name: str, interaction: Interaction) -> None:
        before, picked = self._picked[name], list(map(int, _values(interaction)))
        wishes = {at: at in picked for at in {*before} ^ {*picked}}
        if name == "learn":
            self._plan = replace(self._plan, learn={**self._plan.learn, **wishes})
        else:
            self._plan = replace(self._plan, speak={**self._plan.speak, **wishes})
        self._picked[name] = picked
        await interaction.response.defer()
        await self.show(interaction)
        if not targets.visible_channels(interaction).issuperset(picked):
            raise BabbleError(
                "I left out a channel that is hidden from you or from me. If you can view it, "
                "give me View Channel there."
            )

    async def _add_open_channels(self, interaction: Interaction) -> None:
        await interaction.response.defer()
        channels = (await self._foresee(interaction)).after.channels
        here = channels.get(places.here(interaction).channel) or Channel(0)
        added = {
            each.id: True
            for each in channels.values()
            if each.kind is Kind.CHANNEL
            and each.is_as_open_as(here)
            and not each.learning_since
            and (each.choice is not Choice.OFF or each.id in self._plan.learn)
        }
        self._plan = replace(self._plan, learn={**self._plan.learn, **added})
        await self.show(interaction, refill=True)
        if not added:
            raise BabbleError(
                "There is no other such channel. To add one that is more private, age-restricted "
                "or was turned off, pick it in the first list."
            )

    async def _save(self, interaction: Interaction) -> None:
        pacing.MODERATING.keep(interaction)
        self.stop()
        await rewrite(interaction, "Saving…")
        bot, plan = interaction.client, self._plan_for(interaction)
        outcome = await change(interaction, plans.carry_out, plan, interaction.id)
        notes = await notices.announce(bot, outcome.started)
        if self._reads_history:
            begun, skipped = await progress.begin(interaction, outcome.after.learning)
            notes += skipped
            if begun:
                notes.insert(0, _READING)
                bot.dispatch("history_planned", interaction.guild)
        await rewrite(interaction, outlook.saved(bot, outcome, notes))

    async def _cancel(self, interaction: Interaction) -> None:
        self.stop()
        await rewrite(interaction, _UNCHANGED)

    async def on_timeout(self) -> None:
        with suppress(discord.HTTPException):  # it may have been dismissed
            await rewrite(self._latest, _UNCHANGED)


def _values(interaction: Interaction) -> list[str]:
    data: Any = interaction.data
    return list(data["values"])


async def setup(bot: Babble) -> None:
    bot.tree.add_command(open_panel)
