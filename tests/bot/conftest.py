"""Every test ends with the checks that must hold whatever the bot was asked."""

import logging
import re
from contextlib import aclosing

import discord
import pytest

from bot.engine.speaking import lyrics
from bot.settings import Settings
from bot.store.database.connection import Location
from tests.bot.world import World
from tests.engine.helpers import assert_counted_rightly


@pytest.fixture(scope="session", autouse=True)
def _lyrics_are_loaded():
    """Otherwise whichever test came first could run into autocomplete's time limit."""
    lyrics.volume()


@pytest.fixture
def errors():
    """What was logged as an error. A test that expects one takes it out."""
    records = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = records.append
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert not [handler.format(record) for record in records]


@pytest.fixture
async def world(tmp_path, errors):
    settings = Settings(Location(tmp_path / "babble.db"), cooldown=0, shard_count=1)
    async with aclosing(World(settings)) as world:
        await world.start()
        yield world
    for body in world.sent():
        assert 0 < len(body["content"].strip()) <= len(body["content"]) <= 2000
        assert body["allowed_mentions"] == discord.AllowedMentions.none().to_dict()
        assert not body.get("embeds")
        if not body.get("flags", 0) & discord.MessageFlags.suppress_embeds.flag:
            assert "://" not in re.sub(r"<https?://[^\s>]+>", "", body["content"])
    with world.session() as session:
        assert_counted_rightly(session)


@pytest.fixture
async def new_server(world):
    """A server where learning is off."""
    return await world.server()


@pytest.fixture
async def server(new_server):
    """A server that learns in its general channel."""
    await new_server.run("learning on")
    return new_server
