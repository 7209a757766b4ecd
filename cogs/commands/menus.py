"""The Apps menu of a message: "Forget this message" and "Where did this come from?"."""

import discord
from discord import app_commands

from bot.client import Babble
from bot.engine.finding import tracing
from bot.engine.finding.tracing import Borrowing
from bot.engine.learning import forget
from bot.errors import Advice
from bot.gateway import PASSING_FAULTS
from bot.text.shorten import sample_line
from cogs.shared import dialogs, notices, pacing, pieces, places, samples
from cogs.shared.guards import change, is_moderator, require_moderator
from cogs.shared.replies import (
    Interaction,
    counted,
    plain,
    rewrite,
    think,
    whisper,
    with_living_emoji,
)

_FORGET, _BOTH, _DELETE = "Forget", "Forget and delete the reply", "Delete the reply"
_BY_WORDS = "`/learning forget containing:` unlearns every message that holds some words."


@app_commands.context_menu(name="Forget this message")
async def forget_message(interaction: Interaction, message: discord.Message) -> None:
    if message.author == interaction.client.user:
        if not is_moderator(interaction):
            raise Advice(
                "I never learn my own messages: I piece them together from other people's. A "
                "moderator can find and forget those with **Where did this come from?** in the "
                "same menu. If the words were yours, use this on your own message, or "
                "`/privacy forget` for all of yours."
            )
        await _trace(interaction, message)
        return
    if not is_moderator(interaction):
        if message.author != interaction.user:
            raise Advice("Only its author or a moderator can have me forget a message.")
        pacing.FORGETTING.keep(interaction)
    await think(interaction)
    server = places.server_of(interaction)
    gone = await interaction.client.service.call(
        forget.forget_messages, server, [message.id], lasting=message.author == interaction.user
    )
    await whisper(interaction, "Forgotten." if gone else "I had not learned it, and I never will.")


@app_commands.context_menu(name="Where did this come from?")
@app_commands.default_permissions(manage_messages=True)
async def trace_message(interaction: Interaction, message: discord.Message) -> None:
    require_moderator(interaction)
    if message.author != interaction.client.user:
        raise Advice(
            "That works on my own lines, songs and stories. To have me unlearn this message, "
            "choose **Forget this message** in the same menu."
        )
    await _trace(interaction, message)


async def _trace(interaction: Interaction, message: discord.Message) -> None:
    if not _is_made_up(message):
        raise Advice(f"That is not one of my made-up lines. {_BY_WORDS}")
    server, viewer = places.server_of(interaction), samples.viewer(interaction)
    pacing.LOOKING.keep(interaction)
    await think(interaction)
    text = pieces.made_up_part(message.content)
    found = await interaction.client.service.call(tracing.trace, server, viewer, text, message.id)
    if messages := len(found.selection.ids):
        heading = (
            f"I found its pieces in {counted(messages, 'learned message')}. "
            "**Forget** unlearns just those, for good."
        )
    else:
        heading = "I found no particular learned message behind it."
    room = dialogs.PAGE - len(heading)
    pages = [
        f"{heading}\n{page}" for page in dialogs.paged(_lines(interaction, found.borrowings), room)
    ]
    answers = [_FORGET, _BOTH, _DELETE] if messages else [_DELETE]
    answer = await dialogs.ask(interaction, pages, answers, require_moderator, dialogs.READING_TIME)
    if not answer:
        return
    done = []
    if answer.label != _DELETE:
        gone = await change(answer.interaction, forget.forget_selection, found.selection)
        done.append(f"Forgot {counted(gone, 'message')}.")
    if answer.label != _FORGET:
        done.append(await _delete(message))
    await rewrite(answer.interaction, " ".join(done))


def _is_made_up(message: discord.Message) -> bool:
    """Of the answers to commands, only those have a button."""
    if message.interaction_metadata:
        return bool(message.components) and not message.flags.ephemeral
    return not message.content.startswith(notices.OPENING)


def _lines(interaction: Interaction, found: list[Borrowing]) -> list[str]:
    def quoted(borrowing: Borrowing) -> str:
        return f"“{with_living_emoji(plain(sample_line(borrowing.text)), interaction.guild)}”"

    lines = []
    for borrowing in found:
        if borrowing.messages:
            shown = [
                samples.worded(interaction, each, borrowing.text) for each in borrowing.samples
            ]
            if others := borrowing.messages - len(shown):
                hidden = f"> {counted(others, 'message')} that I may not show you"
                shown.append(f"> and {others:,} more" if shown else hidden)
            lines.append("\n".join([f"{quoted(borrowing)} is from:", *shown]))
    lines += [f"{quoted(each)} is in many messages." for each in found if each.is_common]
    if sung := [each for each in found if each.is_lyrics]:
        what = "All of it" if sung == found else "The rest" if sung[1:] else quoted(sung[0])
        lines.append(
            f"{what} is from my built-in song lyrics. `/blocklist add` hides a word of those."
        )
    if any(each.is_common for each in found):
        lines.append(f"-# {_BY_WORDS}")
    return lines or ["What it came from is forgotten by now, or may no longer be heard here."]


async def _delete(message: discord.Message) -> str:
    try:
        await message.delete()
    except discord.NotFound:
        return "The reply was deleted already."
    except PASSING_FAULTS:
        return "I could not delete the reply, so please delete it yourself."
    return "Deleted the reply."


async def setup(bot: Babble) -> None:
    bot.tree.add_command(forget_message)
    bot.tree.add_command(trace_message)
