"""Autocomplete for seeds, sources and imports."""

from collections.abc import Iterable
from typing import TypeVar

from discord.app_commands import Choice

from bot.engine.learning import corpora
from bot.engine.speaking import hearing, lyrics, words
from bot.engine.usecase import UseCase
from bot.model import SERVER
from cogs.shared.places import here, server_of
from cogs.shared.replies import Interaction, in_time_or

T = TypeVar("T")

SOURCE = "server (its chat), lyrics, a genre or an uploaded text. By default, this channel's own"
_MOST = 25
_LONGEST = 100


def choices(names: Iterable[str], typed: str = "") -> list[Choice[str]]:
    return [Choice(name=name, value=name) for name in names if typed.casefold() in name][:_MOST]


async def known_words(interaction: Interaction, typed: str) -> list[Choice[str]]:
    place, options = here(interaction), interaction.namespace
    sources = [options.source or (SERVER if "user" in options else ""), options.mix or ""]
    charting = "words" in options  # a chart never falls back on the lyrics
    found = interaction.client.service.call(
        words.complete, server_of(interaction), place, sources, typed, _MOST, or_lyrics=not charting
    )
    return choices(await in_time_or([], found))


async def source_names(interaction: Interaction, typed: str) -> list[Choice[str]]:
    place = here(interaction)
    names = await in_time_or(
        [], interaction.client.service.call(hearing.names, server_of(interaction), place)
    )
    return choices(names, typed)


async def corpus_names(interaction: Interaction, typed: str) -> list[Choice[str]]:
    return choices((each.name for each in await for_managers(interaction, corpora.corpora)), typed)


async def all_source_names(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """Also those that may not be heard here."""
    names = [corpus.name for corpus in await for_managers(interaction, corpora.corpora)]
    return choices([*names, SERVER, *lyrics.NAMES], typed)


async def import_numbers(interaction: Interaction, typed: str) -> list[Choice[int]]:
    return [
        Choice(name=label[:_LONGEST], value=each.number)
        for each in reversed(await for_managers(interaction, corpora.imported))
        if typed.casefold() in (label := f"{each.number}: {each.file} in {each.source}").casefold()
    ][:_MOST]


async def for_managers(interaction: Interaction, listed: UseCase[[], list[T]]) -> list[T]:
    if not interaction.permissions.manage_guild:  # a command's checks do not run for autocomplete
        return []
    server = server_of(interaction)
    return await in_time_or([], interaction.client.service.call(listed, server))
