"""/corpus: a server's named collections of text."""

from functools import partial
from typing import Literal

import discord
from discord import app_commands

from bot.client import Babble
from bot.engine.learning import corpora, importing
from bot.engine.learning.staging import Thread
from bot.engine.speaking import defaults
from bot.errors import BabbleError
from bot.model import Style
from cogs.shared import dialogs, pacing, places, targets
from cogs.shared.completion import all_source_names, corpus_names, import_numbers
from cogs.shared.guards import ManagerCog, change
from cogs.shared.replies import Interaction, counted, listing, plain, think, whisper

LARGEST_UPLOAD = 25_000_000
# A small archive can hold far more.
MOST_UNPACKED = 200_000_000
MOST_MESSAGES = 1_000_000
_UNITS = {Style.CHAT: "message", Style.LINES: "line", Style.PROSE: "sentence"}


class Corpus(
    ManagerCog, name="corpus", description="Books, lyrics and lists for the bot to speak from"
):
    @app_commands.command(description="Make a corpus from a file, or add a file to one")
    @app_commands.describe(
        name="What members pick in /babble source:",
        file="Text, lyrics, HTML, EPUB, CSV, JSON or a chat export",
        layout="For plain text: one entry a line, or prose. By default I guess",
        share="Let the whole server hear an export of a channel that is not public",
        dry_run="Only show what would be learned",
        field="For a table or JSON: the column or key that holds the text",
    )
    @app_commands.autocomplete(name=corpus_names)
    async def add(
        self,
        interaction: Interaction,
        name: str,
        file: discord.Attachment,
        layout: Literal["lines", "prose"] | None = None,
        share: bool = False,
        dry_run: bool = False,
        field: str = "",
    ) -> None:
        name = corpora.corpus_name(name)
        if file.size > LARGEST_UPLOAD:
            raise BabbleError(
                f"Uploads are limited to {LARGEST_UPLOAD // 10**6} MB. My owner can add larger "
                "files with babble import."
            )
        pacing.UPLOADING.keep(interaction)
        await think(interaction)
        server, uploader = places.server_of(interaction), _uploader(interaction)
        async with self.service.long_job(server) as run:
            # Fetched only in its turn, and never written to a disk.
            wanted = importing.File(
                await file.read(),
                file.filename,
                name,
                layout and Style(layout),
                field,
                share,
                dry_run,
            )
            report = await run(
                partial(importing.import_file, server=server, file=wanted, uploader=uploader)
            )
        await whisper(interaction, _worded(report, wanted))

    @app_commands.command(
        description="List the corpora: the named collections of text that were added"
    )
    async def list(self, interaction: Interaction) -> None:
        pacing.LOOKING.keep(interaction)
        await think(interaction)
        found = await self.service.call(corpora.corpora, places.server_of(interaction))
        lines = (f"`{each.name}`: {counted(each.messages, _UNITS[each.style])}" for each in found)
        nothing = "There are none yet. `/corpus add` makes a corpus from a book, lyrics or a list."
        await dialogs.show(interaction, dialogs.paged(lines) or [nothing])

    @app_commands.command(description="Delete a corpus")
    @app_commands.describe(name="The corpus to delete")
    @app_commands.autocomplete(name=corpus_names)
    async def remove(self, interaction: Interaction, name: str) -> None:
        name = corpora.corpus_name(name)
        pacing.MODERATING.keep(interaction)
        await think(interaction)
        await change(interaction, corpora.remove_corpus, name)
        await whisper(interaction, f"Removed `{name}`, and forgot all that it held.")

    @app_commands.command(description="Take back one imported file")
    @app_commands.describe(number="The number that its import gave; type a name to find it")
    @app_commands.autocomplete(number=import_numbers)
    async def undo(self, interaction: Interaction, number: int) -> None:
        pacing.MODERATING.keep(interaction)
        await think(interaction)
        gone = await change(interaction, corpora.undo_import, number)
        await whisper(
            interaction, f"Took back import {number}, and forgot its {counted(gone, 'line')}."
        )

    @app_commands.command(description="Choose the source that speaks when none is named")
    @app_commands.describe(
        name="A corpus, a genre, lyrics or server. Without it, the choices so far are shown",
        channel="By default, the whole server",
        clear="Take the choice back",
    )
    @app_commands.autocomplete(name=all_source_names)
    async def default(
        self,
        interaction: Interaction,
        name: str = "",
        channel: places.Channel | None = None,
        clear: bool = False,
    ) -> None:
        if name and clear:
            raise BabbleError("Either name a source or clear the choice, but not both.")
        server = places.server_of(interaction)
        place = places.place_of(channel and targets.named(interaction, channel))
        pacing.MODERATING.keep(interaction)
        await think(interaction)
        if clear:
            await change(interaction, defaults.clear, place)
        elif name:
            await change(interaction, defaults.choose, place, name)
        found = await self.service.call(defaults.listed, server)
        found.sort(key=lambda each: each.place != place)
        lines = [
            described(each)
            for each in found
            if not each.place.channel or targets.is_visible(interaction, each.place)
        ]
        unset = "No default is chosen, so I speak from the chat, else the corpora, else the lyrics."
        await whisper(interaction, listing(lines, 1900) or unset)


def described(default: defaults.Default) -> str:
    where = f"In {targets.mention(default.place)}" if default.place.channel else "In this server"
    problem = f" **{default.problem}**" if default.problem else ""
    return f"{where} I speak from `{default.source}` by default.{problem}"


def _uploader(interaction: Interaction) -> importing.Uploader:
    guild = interaction.guild
    channels, threads = (guild.channels, guild.threads) if guild else ((), ())
    hidden = {
        each.id for each in (*channels, *threads) if not places.is_in_sight(interaction, each)
    }
    parents = {each.id: Thread(each.parent_id, each.is_private()) for each in threads}
    return importing.Uploader(MOST_UNPACKED, MOST_MESSAGES, frozenset(hidden), parents)


def _worded(report: importing.Report, file: importing.File) -> str:
    lines = [f"{plain(file.name)}: {plain(report.summary())}."]
    lines += [f"> {plain(sample)}" for sample in report.samples]
    if report.other_style:
        lines.append(report.style_note())
    if report.unshared:
        lines.append(
            "Text from a channel that not everyone can read is spoken only to those who can. To "
            "share it (never if it is age-restricted), add the file again with `share:True`."
        )
    if file.dry_run:
        lines.append("That was a dry run: nothing was learned.")
    elif report.learned:
        lines.append(
            f"Try `/babble source:{file.corpus}`. "
            f"To take it back: `/corpus undo number:{report.number}`"
        )
    return "\n".join(lines)


async def setup(bot: Babble) -> None:
    await bot.add_cog(Corpus(bot))
