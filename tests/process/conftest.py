import pytest

from tests.cli.terminal import Terminal
from tests.loopback import Discord


@pytest.fixture
async def discord():
    async with Discord() as stand_in:
        yield stand_in


@pytest.fixture
def channel(discord):
    return discord.add_server()


@pytest.fixture
def babble(tmp_path):
    """The command line, on the bot's database."""
    return Terminal(tmp_path)


@pytest.fixture
async def bot(discord, channel, tmp_path):
    """A running bot that learns in `channel`."""
    async with discord.run_babble(tmp_path) as process:
        await discord.command(channel, "learning on")
        yield process
