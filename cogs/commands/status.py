"""/learning status: all that is in force, as far as the member who asks can view it."""

from collections.abc import Iterator, Sequence
from itertools import islice

import discord

from bot.engine.managing import status
from bot.engine.managing.status import Status
from bot.model import Place
from bot.store.chosen.changes import Setting
from bot.store.chosen.channels import Channel
from cogs.commands import categories, corpus, schedule
from cogs.shared import dialogs, notices, pacing, places, progress, silence, targets
from cogs.shared.replies import Interaction, counted, mentions, think

_CHANGES_SHOWN = 5
_IN_A_LINE = 25  # channels
_SHORTER_LISTS = (10, 5, 3, 2, 1)
_NAMED_IN_A_CHANGE = 3
_OFF = "Learning is off everywhere that you can view. `/setup` turns it on."

# For a setting that has a value, and for one that has lost it
_DEEDS = {
    Setting.LEARNING: ("turned learning on in {where}", "turned learning off in {where}"),
    Setting.SHARING: ("shared {where} with the server", "stopped sharing {where}"),
    Setting.CHATTER: ("set chatter to {value}% in {where}", "turned chatter off in {where}"),
    Setting.SPEAKING: ("chose where I may speak", "let me speak anywhere"),
    Setting.MUTE: ("muted me until <t:{value}:f>", "ended the mute"),
    Setting.DEFAULT: ("made `{value}` the default in {where}", "cleared the default in {where}"),
    Setting.SCHEDULES: ("changed the schedules in {where}", "removed the schedules in {where}"),
    Setting.BLOCKLIST: ("changed the blocklist", "emptied the blocklist"),
    Setting.FORGETTING: ("", "had me forget some text"),
}


async def show(interaction: Interaction) -> None:
    pacing.LOOKING.keep(interaction)
    await think(interaction)
    found = await interaction.client.service.call(status.in_force, places.server_of(interaction))
    await dialogs.show(interaction, _pages(_Report(interaction, found)))


def _pages(report: "_Report") -> list[str]:
    """If it does not fit on one, the first sums it up, and what was cut there follows in full."""
    full = report.sections(0)
    pages = _paged(full)
    for most in _SHORTER_LISTS if pages[1:] else ():
        short = report.sections(most)
        if len(summary := _paged(short)) == 1:
            cut = {
                f"{name}, in full": lines for name, lines in full.items() if lines != short[name]
            }
            return summary + _paged(cut)
    return pages


def _paged(sections: dict[str, list[str]]) -> list[str]:
    return dialogs.paged(
        line
        for heading, lines in sections.items()
        if lines
        for line in (f"**{heading}**\n{lines[0]}", *lines[1:])
    )


class _Report:
    def __init__(self, interaction: Interaction, found: Status) -> None:
        self._interaction, self._bot, self._found = interaction, interaction.client, found
        self._in_sight = targets.visible_channels(interaction)
        self._channels = [each for each in found.channels if targets.may_name(interaction, each)]

    def sections(self, most: int) -> dict[str, list[str]]:
        """Each list is cut to `most` entries, unless that is zero."""
        found = self._found
        return {
            "Learning": list(self._learning(most)),
            "Speaking": list(self._speaking(most)),
            "Schedules": _cut(
                [schedule.described(each, self._interaction) for each in found.schedules], most
            ),
            "Storage": [_storage(found)],
            "Last changes": list(islice(self._changes(most), _CHANGES_SHOWN)),
        }

    def _learning(self, most: int) -> Iterator[str]:
        yield from _rows(notices.grouped(self._channels, self._state), most) or [_OFF]
        yield from categories.left_out(self._channels, most or _IN_A_LINE)
        if hidden := _in_use(self._found.channels) - _in_use(self._channels):
            yield f"Not shown: {counted(hidden, 'channel')} that you cannot view."
        if self._found.backfill:
            yield progress.worded(self._found.backfill)

    def _state(self, channel: Channel) -> str:
        bot, shared = self._bot, "shared with the whole server by an admin"
        if channel.is_learning_category:
            return "a learning category, which new channels follow"
        if channel.awaits_notice:
            why = notices.problem(bot, channel) or notices.obstacle(bot, channel)
            return (
                f"not learning until I can post my notice ({why or 'I will try again'}). "
                "`/learning on` there starts without one"
            )
        if not channel.learning_since:
            return f"learning is off, and what it taught is {shared}" if channel.share else ""
        if problem := notices.problem(bot, channel):
            return f"not learning: {problem}" + (f"; {shared}" if channel.share else "")
        text = f"learning, {shared if channel.share else f'spoken {notices.reach(channel)}'}"
        problem = notices.problem(bot, channel, history=True)
        return f"{text}; I cannot read its history: {problem}" if problem else text

    def _speaking(self, most: int) -> Iterator[str]:
        found, server = self._found, places.server_of(self._interaction)
        if until := silence.muted_until(self._bot, server):
            yield f"I am muted until <t:{until}:f>. `/chatter mute minutes:0` ends that."
        if not found.speaking_places:
            yield "I may speak in any channel."
        else:
            shown = [each.id for each in self._channels if each.id in found.speaking_places]
            yield "I keep to some channels, which `/setup` chooses."
            yield from _rows({"I may speak there": shown} if shown else {}, most)
        chatter = _rows(notices.grouped(self._channels, self._chatter), most)
        yield from chatter or ["Chatter is off: I speak only when asked."]
        yield from _cut(
            [corpus.described(each) for each in found.defaults if self._can_name(each.place)], most
        )
        if found.blocked:
            yield f"Blocked words and phrases: {found.blocked:,}. `/blocklist list` shows them."

    def _chatter(self, channel: Channel) -> str:
        if not channel.chance:
            return ""
        text = f"chatter at {channel.chance:g}% of messages"
        server = places.server_of(self._interaction)
        is_welcome = silence.is_welcome(self._bot, server, channel.place.channel)
        return text if is_welcome else f"{text}, but I may not speak there"

    def _can_name(self, place: Place) -> bool:
        if not place.thread:
            return not place.channel or place.channel in self._in_sight
        is_private = any(each.id == place.thread for each in self._found.channels)
        return targets.is_visible(self._interaction, place, is_private=is_private)

    def _changes(self, most: int) -> Iterator[str]:
        named = min(most or _NAMED_IN_A_CHANGE, _NAMED_IN_A_CHANGE)
        for change in self._found.changes:
            if visible := list(filter(self._can_name, change.places)):
                ids = [place.thread or place.channel for place in visible if place.channel]
                where = mentions(ids, named) or "the server"
                deed = _DEEDS[change.setting][0 if change.value else 1]
                who = f"<@{change.member}>" if change.member else "Its category"
                when = discord.utils.format_dt(discord.utils.snowflake_time(change.moment), "R")
                yield f"{when}: {who} {deed.format(value=change.value, where=where)}."


def _in_use(channels: Sequence[Channel]) -> int:
    return sum(bool(each.learning_since or each.share or each.chance) for each in channels)


def _rows(groups: dict[str, list[int]], most: int) -> list[str]:
    if most:
        return _cut([f"{mentions(ids, most)}: {what}" for what, ids in groups.items()], most + 2)
    return [
        f"{mentions(ids[start : start + _IN_A_LINE], _IN_A_LINE)}: {what}"
        for what, ids in groups.items()
        for start in range(0, len(ids), _IN_A_LINE)
    ]


def _cut(lines: list[str], most: int) -> list[str]:
    if not most or len(lines) <= most:
        return lines
    return [*lines[:most], f"…and {len(lines) - most:,} more on the next pages"]


def _storage(found: Status) -> str:
    text = f"{found.size / 1e6:,.1f} MB of this server's {found.quota / 1e6:,g} MB are used."
    if found.size < found.quota:
        return text
    return f"{text} ⚠️ I learn nothing more until some is forgotten, or my owner allows more."
