"""Answering in time, and keeping what people wrote from acting as markup."""

import asyncio
import re
from collections.abc import Awaitable, Iterable, Sequence
from typing import Any, TypeVar

import discord

from bot.client import Babble
from bot.errors import BabbleError
from bot.text.shorten import shortened

T = TypeVar("T")
Interaction = discord.Interaction[Babble]

LIMIT = 2000
_DEFER_AFTER = 2.0  # of the three seconds that Discord allows
_BARE_LINK = re.compile(r"(?<!<)https?://[^\s<>]+")
_EMOJI = re.compile(r"<a?:(\w+):(\d+)>")
_COMMAND = re.compile(r"`/(?P<name>[a-z]+(?: [a-z]+)?)(?: (?P<options>[a-z_]+:[^`\\]*))?`")
_MARKUP = re.compile(r"<(?:a?:\w+:|@[!&]?|#)\d+>|([\\*_~|`\[<>#])")


async def in_time(interaction: Interaction, work: Awaitable[T]) -> T:
    """Wait for a public reply. Only a slow one is deferred, as that fixes who sees it."""
    task = asyncio.ensure_future(work)
    await asyncio.wait([task], timeout=_DEFER_AFTER)
    if not task.done():
        await interaction.response.defer(thinking=True)
        interaction.extras["deferred in public"] = True
    return await task


async def in_time_or(nothing: T, work: Awaitable[T]) -> T:
    """For autocomplete, which can neither defer nor show an error."""
    try:
        return await asyncio.wait_for(work, _DEFER_AFTER)
    except (BabbleError, TimeoutError):
        return nothing


async def think(interaction: Interaction) -> None:
    """Promise a private reply, before a write that may have to wait its turn."""
    await interaction.response.defer(ephemeral=True, thinking=True)


async def say(interaction: Interaction, text: str, **extras: Any) -> None:
    await _send(interaction, text, **extras)


async def whisper(interaction: Interaction, text: str, **extras: Any) -> None:
    """Whatever a member wrote must have passed `plain`."""
    text = clickable(interaction.client, text)
    if not interaction.extras.pop("deferred in public", False):
        await _send(interaction, text, ephemeral=True, **extras)
        return
    # The first reply takes the place of the public "thinking", and so is public too.
    await _send(interaction, "…")
    await _send(interaction, text, ephemeral=True, **extras)
    await interaction.delete_original_response()


async def rewrite(interaction: Interaction, text: str, view: discord.ui.View | None = None) -> None:
    """Replace a private reply, or the one whose button was pressed."""
    content = _editable(clickable(interaction.client, text))
    if interaction.response.is_done():
        await interaction.edit_original_response(content=content, view=view)
    else:
        await interaction.response.edit_message(content=content, view=view)


async def _send(
    interaction: Interaction, text: str, *, ephemeral: bool = False, **extras: Any
) -> None:
    if "file" in extras and not interaction.app_permissions.attach_files:
        raise BabbleError(
            "I lack the Attach Files permission here. Ask an admin for it, or try another channel."
        )
    is_deferred = (
        interaction.response.type is discord.InteractionResponseType.deferred_channel_message
    )
    if is_deferred and "finished" not in interaction.extras:
        if "file" in extras:
            extras["attachments"] = [extras.pop("file")]
        await interaction.edit_original_response(content=_editable(text), **extras)
        interaction.extras["finished"] = True
        return
    is_done = interaction.response.is_done()
    send = interaction.followup.send if is_done else interaction.response.send_message
    await send(_fitting(text), ephemeral=ephemeral, suppress_embeds=True, **extras)


def _editable(text: str) -> str:
    """An edit cannot suppress embeds, but brackets do."""
    return _fitting(_BARE_LINK.sub(r"<\g<0>>", text))


def _fitting(text: str) -> str:
    return shortened(text, LIMIT)


def clickable(bot: Babble, text: str) -> str:
    """Each `/command` as Discord's link to it, if there is room. `plain` leaves none to find."""

    def link(found: re.Match[str]) -> str:
        if not (command := bot.command_ids.get(found["name"])):
            return found[0]
        options = f" `{found['options']}`" if found["options"] else ""
        return f"</{found['name']}:{command}>{options}"

    linked = _COMMAND.sub(link, text)
    return linked if len(linked) <= LIMIT else text


def plain(text: str) -> str:
    """Text that shows as it is written, but for emoji and mentions."""
    return _MARKUP.sub(lambda found: "\\" + found[1] if found[1] else found[0], text)


def with_living_emoji(text: str, guild: discord.Guild | None) -> str:
    """A custom emoji that the bot cannot use here, such as a deleted one, becomes its name."""

    def shown(found: re.Match[str]) -> str:
        emoji = guild.get_emoji(int(found[2])) if guild else None
        return found[0] if emoji and emoji.is_usable() else plain(f":{found[1]}:")

    return _EMOJI.sub(shown, text)


def listing(lines: Iterable[str], room: int = 1500) -> str:
    """As many lines as fit, and how many did not."""
    kept, left_out = "", 0
    for line in lines:
        if left_out or len(kept) + len(line) > room:
            left_out += 1
        else:
            kept += line + "\n"
    return kept + f"…and {left_out:,} more" if left_out else kept.rstrip()


def mentions(places: Sequence[int], most: int = 8) -> str:
    """Some channels in a row, and how many more there are."""
    more = f" and {len(places) - most:,} more" if len(places) > most else ""
    return ", ".join(f"<#{each}>" for each in places[:most]) + more


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
