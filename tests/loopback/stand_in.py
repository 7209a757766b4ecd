"""The stand-in itself: its servers and messages, and the REST routes that show them."""

import asyncio
import json
import ssl
import sys
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import web

from bot.model import id_at
from tests.loopback import payloads
from tests.loopback.gateway import Gateway, Session
from tests.loopback.payloads import BOT, MEMBER, Channel
from tests.loopback.process import PATIENCE, Process

TOKEN = "a-token-that-only-the-stand-in-takes"
_LAUNCHER = Path(__file__).with_name("launch.py")
_DEFERRED, _PRIVATE = 5, 64
_DAY = 86_400


@dataclass
class Reply:
    text: str = ""
    private: bool = False
    choices: list[str] = field(default_factory=list)
    acknowledged: float = 0.0  # seconds until the first response, which may be a deferral
    seconds: float = 0.0  # until the text or the choices
    asked_at: float = field(default_factory=time.perf_counter, repr=False)
    complete: asyncio.Event = field(default_factory=asyncio.Event, repr=False)


class Discord:
    def __init__(self, shards: int = 1, tls: ssl.SSLContext | None = None) -> None:
        self.shards = shards  # as recommended to a bot that sets no count
        self.content_intent = True
        self.gateway = Gateway(self._greet)
        self.requests: list[str] = []  # such as "GET /users/@me"
        self.faults: dict[str, list[int]] = {}  # the end of a path, and its next statuses
        self.before: dict[str, Callable[[], None]] = {}  # the end of a path, and what comes first
        self.refused = 0  # requests that were answered with 403
        self.late: set[int] = set()  # servers that a login names, but leaves for `announce`
        self._tls = tls
        self._servers: dict[int, list[Channel]] = {}
        self._channels: dict[int, Channel] = {}
        self._fields: dict[int, dict] = defaultdict(dict)  # in which a channel is not plain
        self._threads: dict[int, list[Channel]] = defaultdict(list)  # archived, by channel
        self._shut: set[int] = set()
        self._history: dict[int, list[tuple]] = defaultdict(list)  # as `payloads.message` takes it
        self._files: dict[str, bytes] = {}
        self._replies: dict[str, Reply] = {}
        self._last_id = 0
        self._founded = id_at(time.time() - 400 * _DAY) >> 32 << 32

    async def __aenter__(self) -> "Discord":
        app = web.Application()
        app.router.add_get("/gateway", self.gateway.serve)
        app.router.add_get("/files/{name}", self._file)
        app.router.add_route("*", "/api/{path:.*}", self._rest)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=self._tls).start()
        self._origin = f"http{'s' if self._tls else ''}://127.0.0.1:{self._runner.addresses[0][1]}"
        self._gateway_url = f"{self._origin.replace('http', 'ws')}/gateway"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    def launch(self, folder: Path, *command: str, **settings: str) -> Process:
        """Start `babble ARGUMENT...` or a Python script, with the token and without a cooldown."""
        given = {"DISCORD_TOKEN": TOKEN, "BABBLE_COOLDOWN": "0"} | settings
        return Process([sys.executable, str(_LAUNCHER), self._origin, *command], folder, given)

    @asynccontextmanager
    async def run_babble(self, folder: Path, **settings: str) -> AsyncIterator[Process]:
        """The bot, once it is ready. It is killed at the end unless it has been stopped."""
        with self.launch(folder, "babble", "run", **settings) as bot:
            await bot.logged("Ready in")
            yield bot

    def add_server(self) -> Channel:
        """A server with one channel, for the next login. Servers take the shards in turn."""
        server = self._founded + (len(self._servers) << 22)
        self._servers[server] = []
        return self.add_channel(server)

    def add_channel(self, server: int, **fields: object) -> Channel:
        """A public text channel, but for the fields of its payload that are given."""
        channel = Channel(server, server + 1 + len(self._servers[server]))
        self._servers[server].append(channel)
        self._channels[channel.id], self._fields[channel.id] = channel, fields
        return channel

    def add_archived_thread(self, parent: Channel) -> Channel:
        thread = Channel(parent.server, parent.id + ((len(self._threads[parent.id]) + 1) << 8))
        self._threads[parent.id].append(thread)
        self._channels[thread.id] = thread
        self._fields[thread.id] = payloads.archived_thread(parent)
        return thread

    def change(self, channel: Channel, **fields: object) -> None:
        self._fields[channel.id] |= fields
        self.gateway.dispatch(channel.server, "CHANNEL_UPDATE", json.dumps(self._shown(channel)))

    def shut_out(self, channel: Channel, shut: bool = True, *, announced: bool = True) -> None:
        """Take View Channel from the bot, or give it back."""
        (self._shut.add if shut else self._shut.discard)(channel.id)
        if announced:
            self.change(channel)

    def announce(self, server: int) -> None:
        channels = list(map(self._shown, self._servers[server]))
        self.gateway.dispatch(server, "GUILD_CREATE", json.dumps(payloads.server(server, channels)))

    def add_history(self, channel: Channel, texts: Iterable[str], authors: int = 50) -> None:
        """Give a channel in which nothing has been said yet a past, with a message every second."""
        self._history[channel.id] = [
            (channel.id + ((number + 1) * 1000 << 22), text, MEMBER + number % authors)
            for number, text in enumerate(texts)
        ]

    def prepare(self, channel: Channel, text: str, author: int = MEMBER) -> tuple[int, str]:
        """Add a message to the history, and encode its event for `send`."""
        message = self._new_id(), text, author
        self._history[channel.id].append(message)
        return channel.server, json.dumps(payloads.message(channel, *message))

    def send(self, prepared: Iterable[tuple[int, str]]) -> None:
        """Queue message events; they go out as fast as the bot reads them."""
        for server, data in prepared:
            self.gateway.dispatch(server, "MESSAGE_CREATE", data)

    def say(self, channel: Channel, text: str, author: int = MEMBER) -> int:
        self.send([self.prepare(channel, text, author)])
        return self._last_id

    def edit(self, channel: Channel, message_id: int, text: str) -> None:
        history = self._history[channel.id]
        at = bisect_left(history, (message_id,))
        history[at] = message_id, text, history[at][2], datetime.now(UTC).isoformat()
        self._tell(channel, "MESSAGE_UPDATE", payloads.message(channel, *history[at]))

    def delete(self, channel: Channel, *message_ids: int) -> None:
        history = self._history[channel.id]
        for message_id in message_ids:
            del history[bisect_left(history, (message_id,))]
        ids = list(map(str, message_ids))
        event, data = (
            ("MESSAGE_DELETE_BULK", {"ids": ids}) if ids[1:] else ("MESSAGE_DELETE", {"id": ids[0]})
        )
        data |= {"channel_id": str(channel.id), "guild_id": str(channel.server)}
        self._tell(channel, event, data)

    def _tell(self, channel: Channel, event: str, data: dict) -> None:
        if not self._is_shut(channel.id):
            self.gateway.dispatch(channel.server, event, json.dumps(data))

    def _is_shut(self, place: int) -> bool:
        return int(self._fields[place].get("parent_id", place)) in self._shut

    def attachment(self, name: str, data: bytes) -> dict:
        """A file, as the value of a command's option."""
        self._files[name], url = data, f"{self._origin}/files/{name}"
        return {"id": "1", "filename": name, "size": len(data), "url": url, "proxy_url": url}

    async def _file(self, request: web.Request) -> web.Response:
        return web.Response(body=self._files[request.match_info["name"]])

    async def command(
        self, channel: Channel, name: str, /, member: int = MEMBER, **options: object
    ) -> Reply:
        """Use a slash command such as "chain next". It follows the events that are queued."""
        return await self._interact(channel, member, name, options, "")

    async def autocomplete(self, channel: Channel, name: str, option: str, typed: str) -> Reply:
        return await self._interact(channel, MEMBER, name, {option: typed}, option)

    async def _interact(
        self, channel: Channel, member: int, name: str, options: dict, focused: str
    ) -> Reply:
        data = payloads.interaction(channel, self._new_id(), member, name, options, focused)
        reply = self._replies[data["token"]] = Reply()
        self.gateway.dispatch(channel.server, "INTERACTION_CREATE", json.dumps(data))
        await asyncio.wait_for(reply.complete.wait(), PATIENCE)
        return reply

    def _new_id(self) -> int:
        self._last_id = max(self._last_id + 1, id_at(time.time()))
        return self._last_id

    def _greet(self, session: Session) -> None:
        servers = list(filter(session.serves, self._servers))
        ready = {
            "user": payloads.user(BOT),
            "session_id": session.name,
            "resume_gateway_url": self._gateway_url,
            "shard": [session.shard, session.shard_count],
            "application": payloads.application(self.content_intent),
            "guilds": [{"id": str(server), "unavailable": True} for server in servers],
        }
        session.queue("READY", json.dumps(ready))
        for server in servers:
            if server not in self.late:
                self.announce(server)

    def _shown(self, channel: Channel) -> dict:
        whole = self._described(channel)
        return payloads.obfuscated(whole) if channel.id in self._shut else whole

    def _described(self, channel: Channel) -> dict:
        history = self._history[channel.id]
        return (
            payloads.channel(channel, history[-1][0] if history else None)
            | self._fields[channel.id]
        )

    async def _rest(self, request: web.Request) -> web.Response:
        path = request.match_info["path"]
        self.requests.append(f"{request.method} /{path}")
        for ending in [each for each in self.before if path.endswith(each)]:
            self.before.pop(ending)()
        for ending, statuses in self.faults.items():
            if statuses and path.endswith(ending):
                return _response({"message": "Fault", "retry_after": 0.05}, statuses.pop(0))
        by_interaction = path.startswith(("interactions", "webhooks"))
        if not by_interaction and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _response({"message": "Unauthorized"}, 401)
        if path.startswith("channels") and self._is_shut(int(path.split("/")[1])):
            self.refused += 1
            return _response({"message": "Missing Access", "code": 50001}, 403)
        body = await request.json() if request.content_type == "application/json" else {}
        found = self._route(request.method, path.split("/"), request.query, body)
        return _response({"message": "Not found"}, 404) if found is None else _response(found)

    def _route(self, method: str, path: list[str], query, body) -> object:
        match method, *path:
            case "GET", "users", "@me":
                return payloads.user(BOT)
            case "GET", "oauth2", "applications", "@me":
                return payloads.application(self.content_intent)
            case "GET", "gateway", "bot":
                limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
                url = self._gateway_url
                return {"url": url, "shards": self.shards, "session_start_limit": limit}
            case "PUT", "applications", _, "commands":
                return []
            case "GET", "channels", channel:
                return self._described(self._channels[int(channel)])
            case "GET", "channels", channel, "messages":
                return self._page(self._channels[int(channel)], query)
            case "GET", "channels", channel, "messages", message:
                just_after = {"before": int(message) + 1, "limit": 1}
                page = self._page(self._channels[int(channel)], just_after)
                return next((found for found in page if found["id"] == message), None)
            case "GET", "channels", channel, "threads", "archived", _:
                threads = list(map(self._described, self._threads[int(channel)]))
                return {"threads": threads, "members": [], "has_more": False}
            case "POST", "channels", channel, "messages":
                place = self._channels[int(channel)]
                return payloads.message(place, self._new_id(), body["content"], BOT)
            case "POST", "interactions", interaction, token, "callback":
                self._note(self._replies[token], body.get("data", {}), body["type"] == _DEFERRED)
                return {"interaction": {"id": interaction, "type": 2}}
            case _, "webhooks", _, token, *_:
                self._note(self._replies[token], body, deferred=False)
                return payloads.message(Channel(1, 1), self._new_id(), "", BOT)
        return None

    def _page(self, channel: Channel, query) -> list[dict]:
        history, limit = self._history[channel.id], int(query["limit"])
        if "after" in query:
            page = history[bisect_left(history, (int(query["after"]) + 1,)) :][:limit]
        else:
            end = bisect_left(history, (int(query.get("before", 1 << 63)),))
            page = history[max(0, end - limit) : end]
        return [payloads.message(channel, *message) for message in reversed(page)]

    def _note(self, reply: Reply, data: dict, deferred: bool) -> None:
        """A reply's text goes on changing with the bot's edits."""
        spent = time.perf_counter() - reply.asked_at
        reply.acknowledged = reply.acknowledged or spent
        reply.private |= bool((data.get("flags") or 0) & _PRIVATE)
        if not deferred:
            reply.seconds = reply.seconds or spent
            reply.text = data.get("content") or reply.text
            reply.choices = [choice["value"] for choice in data.get("choices", ())]
            reply.complete.set()


def _response(data: object, status: int = 200) -> web.Response:
    # discord.py wants no charset in the type, and retries a 429 only if it came by a proxy.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)
