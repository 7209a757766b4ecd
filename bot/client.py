"""The Discord client: it starts and stops the engine, and loads the cogs."""

import asyncio
import gc
import hashlib
import json
import logging
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.engine import operate
from bot.engine.running.service import Service
from bot.errors import BabbleError
from bot.gateway import GatewayBot
from bot.model import LOCAL_SERVER
from bot.settings import Settings

log = logging.getLogger(__name__)

EXTENSIONS = (
    "cogs.shared.failures",
    "cogs.events.copies",
    "cogs.events.strangers",
    "cogs.commands.gate",
    "cogs.events.listening",
    "cogs.events.membership",
    "cogs.events.following",
    "cogs.events.access",
    "cogs.events.history",
    "cogs.events.checking",
    "cogs.events.conversation",
    "cogs.commands.babble",
    "cogs.commands.chain",
    "cogs.commands.help",
    "cogs.commands.setup",
    "cogs.commands.learning",
    "cogs.commands.menus",
    "cogs.commands.privacy",
    "cogs.commands.corpus",
    "cogs.commands.blocklist",
    "cogs.commands.chatter",
    "cogs.commands.schedule",
    "cogs.events.timetable",
)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
    attach_files=True,
)
_PORTAL = "https://discord.com/developers/applications"
_NO_INTENT = (
    f"The Message Content intent is off. Switch it on under Bot at {_PORTAL}, or set "
    "BABBLE_READ_MESSAGES=false to run without learning from channels."
)
_BAD_TOKEN = (
    f"Discord refused DISCORD_TOKEN. Press Reset Token under Bot at {_PORTAL} and put the new "
    "one in .env."
)
_NO_CERTIFICATES = (
    "Python cannot verify Discord's certificate. Most likely it has no root certificates: on "
    'macOS, run "Install Certificates.command" in Python\'s folder under Applications; on Linux, '
    "install ca-certificates. Otherwise check this computer's clock."
)
_BAD_SHARDS = "Discord refused the shards. Check BABBLE_SHARD_COUNT and BABBLE_SHARD_IDS."
_CLOSE_CODES = {4004: _BAD_TOKEN, 4010: _BAD_SHARDS, 4011: _BAD_SHARDS}
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGBREAK")  # the last is Ctrl-Break, on Windows only


class Babble(GatewayBot):
    def __init__(self, settings: Settings) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(
                guilds=True,
                guild_messages=True,
                expressions=True,  # to know which custom emoji still exist
                message_content=settings.read_messages,
            ),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            shard_count=settings.shard_count,
            shard_ids=list(settings.shard_ids) if settings.shard_ids else None,
        )
        self.settings = settings
        self.service = Service(settings.database, settings.quota)
        self.cooldowns: dict[object, Any] = {}
        self.command_ids: dict[str, int] = {}  # by full name, such as "learning on"

    async def setup_hook(self) -> None:
        await self.service.open()
        for extension in EXTENSIONS:
            await self.load_extension(extension)
        await self._sync_commands()

    async def on_message(self, _: discord.Message, /) -> None:
        """There are no prefix commands to look for."""

    async def close(self) -> None:
        try:
            await super().close()
        finally:
            await self.service.aclose()

    @property
    def invite_link(self) -> str:
        assert self.application_id
        return discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)

    async def _sync_commands(self) -> None:
        """Discord limits how often commands are sent, so send them only when they have changed."""
        described = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps([self.application_id, described]).encode()).hexdigest()
        ids = await self.service.call(operate.synced_commands, LOCAL_SERVER, digest)
        if ids is None:
            ids = {command.name: command.id for command in await self.tree.sync()}
            self.service.post(operate.note_synced_commands, LOCAL_SERVER, digest, ids)
        self.command_ids = {
            command.qualified_name: ids[root]
            for command in self.tree.walk_commands()
            if isinstance(command, app_commands.Command)
            and (root := (command.root_parent or command).name) in ids
        }


@contextmanager
def _explained() -> Iterator[None]:
    """Turn the failures that end a connection to Discord into a line that says what to do."""
    try:
        yield
    except discord.LoginFailure:
        raise BabbleError(_BAD_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise BabbleError(_NO_INTENT) from None
    except discord.ConnectionClosed as error:
        other = f"Discord closed the connection with code {error.code}. Upgrade Babble."
        raise BabbleError(_CLOSE_CODES.get(error.code, other)) from None
    except discord.HTTPException as error:
        raise BabbleError(f"Discord answered with error {error.status}. Try again later.") from None
    except aiohttp.ClientConnectorCertificateError:
        raise BabbleError(_NO_CERTIFICATES) from None
    except (aiohttp.ClientError, TimeoutError, discord.GatewayNotFound):
        raise BabbleError("Discord cannot be reached. Check the network and try again.") from None


async def _log_in(client: discord.Client, settings: Settings) -> None:
    if not settings.token:
        raise BabbleError(
            f"DISCORD_TOKEN is not set. Copy your bot's token from {_PORTAL} into a file named "
            ".env in this folder, as DISCORD_TOKEN=..."
        )
    if not (settings.token.isascii() and settings.token.isprintable()):  # no header can hold it
        raise BabbleError(_BAD_TOKEN)
    with _explained():
        await client.login(settings.token)
    flags = client.application_flags
    allowed = flags.gateway_message_content or flags.gateway_message_content_limited
    if settings.read_messages and not allowed:
        raise BabbleError(_NO_INTENT)


async def check_login(settings: Settings) -> None:
    """Raise if the token or the intent would keep the bot from starting."""
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        await _log_in(client, settings)


async def run(settings: Settings, on_start: Callable[[Babble], None] = lambda bot: None) -> None:
    """Run until SIGTERM or Ctrl-C, then write what is queued."""
    # The database threads give the GIL up at every query; by default each waits 5 ms for it.
    sys.setswitchinterval(0.0002)
    async with Babble(settings) as bot:
        on_start(bot)
        serving = asyncio.create_task(_serve(bot))
        _cancel_on_signal(serving)
        with suppress(asyncio.CancelledError):
            await serving
        log.info("Stopping")
        await bot.close()


def _cancel_on_signal(task: asyncio.Task[None]) -> None:
    def cancel(*_: object) -> None:
        if not task.done():  # a second Ctrl-C may come after the loop has closed
            task.get_loop().call_soon_threadsafe(task.cancel)

    # Not loop.add_signal_handler, which Windows lacks.
    for number in signal.Signals:
        if number.name in _STOP_SIGNALS:
            signal.signal(number, cancel)


async def _serve(bot: Babble) -> None:
    await _log_in(bot, bot.settings)
    gc.freeze()  # full collections stall the event loop, and need not visit the code
    log.info("Database: %s", bot.settings.database.path)
    log.info("Invite link: %s", bot.invite_link)
    with _explained():
        await bot.connect()
