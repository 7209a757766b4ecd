"""/corpus: a server's named collections of text."""

from asyncio import to_thread
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import discord
from discord import app_commands

from bot.client import Babble
from bot.engine import corpora
from bot.errors import BabbleError
from bot.model import Style
from cogs import places
from cogs.completion import corpus_names, import_numbers
from cogs.guards import ManagerCog
from cogs.replies import Interaction, counted, listing, plain, think, whisper

LARGEST_UPLOAD = 25_000_000
MOST_TEXT = 50_000_000  # characters, since a small archive can hold far more


class Corpus(ManagerCog, name="corpus", description="Manage this server's named corpora"):
    @app_commands.command(description="Make a corpus from a file, or add a file to one")
    @app_commands.describe(
        name="What members pick in /babble source:",
        file="Text, lyrics, HTML, EPUB, CSV, JSON or a chat export",
        layout="For plain text: one entry a line, or prose. By default I guess",
        share="Let the whole server hear an export of a channel that is not public",
        dry_run="Only show what would be learned",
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
    ) -> None:
        name = corpora.corpus_name(name)
        if file.size > LARGEST_UPLOAD:
            raise BabbleError(
                f"Uploads are limited to {LARGEST_UPLOAD // 10**6} MB. My owner can add larger "
                "files with babble import."
            )
        await think(interaction)
        with TemporaryDirectory() as folder:
            path = Path(folder, "upload")
            await to_thread(path.write_bytes, await file.read())
            upload = corpora.Upload(
                path, file.filename, name, layout and Style(layout), share, MOST_TEXT
            )
            run = self.service.rehearse if dry_run else self.service.write
            report = await run(corpora.import_file, places.server_of(interaction), upload)
        lines = [f"{plain(file.filename)}: {plain(report.summary())}."]
        if report.unshared:
            lines.append(
                "Text from a channel that I do not know to be public is spoken only there. To "
                "share it (never if it is age-restricted), add the file again with `share:True`."
            )
        if dry_run:
            lines.append("That was a dry run: nothing was learned.")
        elif report.learned:
            lines.append(
                f"Try `/babble source:{name}`. "
                f"To take it back: `/corpus undo number:{report.import_id}`"
            )
        await whisper(interaction, "\n".join(lines))

    @app_commands.command(description="List the corpora")
    async def list(self, interaction: Interaction) -> None:
        await think(interaction)
        found = await self.service.read(corpora.corpora, places.server_of(interaction))
        lines = (f"`{each.name}`: {counted(each.messages, 'line')}, {each.style}" for each in found)
        await whisper(interaction, listing(lines, 1900) or "There are none yet: `/corpus add`.")

    @app_commands.command(description="Delete a corpus")
    @app_commands.describe(name="The corpus to delete")
    @app_commands.autocomplete(name=corpus_names)
    async def remove(self, interaction: Interaction, name: str) -> None:
        name = corpora.corpus_name(name)
        await think(interaction)
        await self.service.erase(corpora.remove_corpus, places.server_of(interaction), name)
        await whisper(interaction, f"Removed `{name}`.")

    @app_commands.command(description="Take back one imported file")
    @app_commands.describe(number="The number that its import gave; type a name to find it")
    @app_commands.autocomplete(number=import_numbers)
    async def undo(self, interaction: Interaction, number: int) -> None:
        await think(interaction)
        gone = await self.service.erase(corpora.undo_import, places.server_of(interaction), number)
        await whisper(interaction, f"Unlearned {counted(gone, 'line')}.")


async def setup(bot: Babble) -> None:
    await bot.add_cog(Corpus(bot))
