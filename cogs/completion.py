"""Autocomplete for seeds and sources."""

from discord.app_commands import Choice

from bot.engine import hearing, words
from bot.model import SERVER
from cogs.places import here
from cogs.replies import Interaction, in_time_or

_MOST = 25


async def known_words(interaction: Interaction, typed: str) -> list[Choice[str]]:
    place, options = here(interaction), interaction.namespace
    sources = [options.source or SERVER, options.mix or ""]
    found = interaction.client.service.ask(
        place.server, words.complete, place, sources, typed, _MOST
    )
    return [Choice(name=text, value=text) for text in await in_time_or([], found)]


async def source_names(interaction: Interaction, typed: str) -> list[Choice[str]]:
    place = here(interaction)
    names = await in_time_or([], interaction.client.service.ask(place.server, hearing.names, place))
    return [Choice(name=name, value=name) for name in names if typed.casefold() in name][:_MOST]
