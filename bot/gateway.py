"""What discord.py gets wrong or leaves out about the gateway. Only this module uses its insides."""

import logging
from collections.abc import Callable, Collection, Iterable
from enum import IntFlag
from functools import partial
from typing import Any, TypeVar, cast

import aiohttp
import discord
import yarl
from discord.ext import commands
from discord.gateway import ReconnectWebSocket

log = logging.getLogger(__name__)

T = TypeVar("T")
Payload = dict[str, Any]
Parser = Callable[[Payload], None]

PASSING_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)  # of a request
# discord.py needs these, and an obfuscated channel may come without them.
_CHANNEL_DEFAULTS = {"name": "", "position": 0, "bitrate": 0, "user_limit": 0}


class ChannelFlag(IntFlag):
    OBFUSCATED = 1 << 17  # the bot cannot view it, and all but its id, type and parent is made up
    SPOILER = 1 << 21


def flags_of(channel: discord.abc.GuildChannel) -> ChannelFlag:
    bot = cast(GatewayBot, channel._state._get_client())
    return ChannelFlag(bot.channel_flags.get(channel.id, 0))


class GatewayBot(commands.AutoShardedBot):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Hooks run at once, while a listener costs a task and may be overtaken by later events.
        self.arrival_hooks: list[Callable[[discord.Guild], None]] = []
        self.message_hooks: list[Callable[[discord.Message], None]] = []
        # The servers that Discord has described in this session, and that have no outage.
        self.arrived: set[int] = set()
        self.channel_flags: dict[int, int] = {}
        parsers = self._connection.parsers
        for event, wrapper in {
            "READY": self._parse_ready,
            "GUILD_CREATE": self._parse_server,
            "GUILD_DELETE": self._parse_departure,
            "CHANNEL_CREATE": self._parse_channel,
            "CHANNEL_UPDATE": self._parse_channel,
        }.items():
            parsers[event] = partial(wrapper, parsers[event])

    def get_arrived(self, server: int) -> discord.Guild | None:
        return self.get_guild(server) if server in self.arrived else None

    def keep_to(self, listed: Collection[int]) -> None:
        """Drop the events of all other servers, and tell of each by the event `stranger`."""
        # discord.py has no public hook that comes before commands, buttons and listeners alike.
        parsers = self._connection.parsers
        for event, parse in parsers.items():
            parsers[event] = partial(self._parse_listed, listed, event, parse)

    def _parse_listed(self, listed: Collection[int], event: str, parse: Parser, data: Any) -> None:
        is_arrival = event == "GUILD_CREATE"
        server = int(data.get("id" if is_arrival else "guild_id") or 0)
        if not server or server in listed:
            parse(data)
        elif is_arrival:
            # The servers that it was in already are listed when it logs in.
            if is_new := self.get_guild(server) is None:
                # Known but unavailable, it is neither used nor taken for one that the bot has left.
                stub: Any = {"id": server, "unavailable": True}
                self._connection._add_guild_from_data(stub)
            self.dispatch("stranger", server, is_new)

    async def launch_shard(
        self, gateway: yarl.URL, shard_id: int, *, initial: bool = False
    ) -> None:
        await super().launch_shard(gateway, shard_id, initial=initial)
        # Else a connection that closes before its greeting ends the bot, instead of a pause.
        if shard := self.get_shard(shard_id):
            shard._parent._handled_exceptions += (ReconnectWebSocket,)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        if event == "message" and (guild := args[0].guild) and guild.id in self.arrived:
            _run(self.message_hooks, args[0])
        if event != "message" or self.extra_events.get("on_message"):
            super().dispatch(event, *args, **kwargs)

    def _parse_ready(self, parse: Parser, ready: Payload) -> None:
        """A new session, unlike a resumed one, does not replay what was missed."""
        self.arrived -= {guild.id for guild in self.guilds if guild.shard_id == ready["shard"][0]}
        parse(ready)

    def _parse_server(self, parse: Parser, server: Payload) -> None:
        if server.get("unavailable"):
            self.arrived.discard(int(server["id"]))
            return
        if before := self.get_guild(int(server["id"])):  # it would keep what an outage has removed
            before._channels.clear()
            before._threads.clear()
        parse(server | {"channels": list(map(self._noted, server.get("channels", ())))})
        if guild := self.get_guild(int(server["id"])):
            self.arrived.add(guild.id)
            _run(self.arrival_hooks, guild)

    def _parse_departure(self, parse: Parser, server: Payload) -> None:
        self.arrived.discard(int(server["id"]))
        parse(server)

    def _parse_channel(self, parse: Parser, channel: Payload) -> None:
        guild = self.get_guild(int(channel.get("guild_id", 0)))
        if guild and not guild.get_channel(int(channel["id"])):  # it may have been left unlisted
            parse = cast(Parser, self._connection.parse_channel_create)
        parse(self._noted(channel))

    def _noted(self, channel: Payload) -> Payload:
        """Keep a channel's flags, which discord.py drops. Returns a payload that it can read."""
        self.channel_flags.pop(int(channel["id"]), None)
        if flags := channel.get("flags"):
            self.channel_flags[int(channel["id"])] = flags
        given = {name: value for name, value in channel.items() if value is not None}
        return _CHANNEL_DEFAULTS | given


def _run(hooks: Iterable[Callable[[T], None]], subject: T) -> None:
    for hook in hooks:
        try:
            hook(subject)
        except Exception:  # it would end the connection
            log.exception("Could not handle an event")
