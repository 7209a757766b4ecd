"""The stand-in's gateway: sessions that number their events and can be resumed."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web

_HEARTBEAT, _IDENTIFY, _RESUME, _INVALID_SESSION, _HELLO, _ACK = 1, 2, 6, 9, 10, 11
_FIRST_CLOSE_CODE = 1000


class Session:
    def __init__(self, name: str, shard: int, shard_count: int) -> None:
        self.name, self.shard, self.shard_count = name, shard, shard_count
        self.frames: list[str] = []
        self.sent = 0
        self.replayed = 0  # events that a resume sends although they had arrived
        self.socket: web.WebSocketResponse | None = None
        self.transport: asyncio.Transport | None = None
        self._more = asyncio.Event()

    def serves(self, server: int) -> bool:
        return (server >> 22) % self.shard_count == self.shard

    def queue(self, event: str, data: str) -> None:
        self.frames.append(f'{{"op":0,"s":{len(self.frames) + 1},"t":"{event}","d":{data}}}')
        self._more.set()

    async def pump(self, socket: web.WebSocketResponse) -> None:
        with suppress(ConnectionError):
            while self.socket is socket:
                if self.sent == len(self.frames):
                    self._more.clear()
                    await self._more.wait()
                    continue
                self.sent += 1
                await socket.send_str(self.frames[self.sent - 1])
                if not self.sent % 100:  # sending never yields while the socket has room
                    await asyncio.sleep(0)


class Gateway:
    def __init__(self, greet: Callable[[Session], None]) -> None:
        self.sessions: dict[int, Session] = {}  # by shard
        self.logins = self.resumes = 0
        self.refusal = 0  # a close code that answers every login
        self.faults: list[int] = []  # for the next connections: a status, or a close code
        self._greet = greet

    def dispatch(self, server: int, event: str, data: str) -> None:
        for session in self.sessions.values():
            if session.serves(server):
                session.queue(event, data)

    async def disconnect(self, code: int = 0, *, resumable: bool = True, replayed: int = 0) -> None:
        """Close every connection with a code; without one, cut it as a network fault does."""
        sessions = list(self.sessions.values())
        if not resumable:
            self.sessions.clear()
        for session in sessions:
            socket, session.socket, session.replayed = session.socket, None, replayed
            if socket is not None and code:
                await socket.close(code=code)
            elif session.transport:
                session.transport.abort()

    async def serve(self, request: web.Request) -> web.StreamResponse:
        fault = self.faults.pop(0) if self.faults else 0
        if 0 < fault < _FIRST_CLOSE_CODE:
            return web.Response(status=fault)
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        if fault:
            await socket.close(code=fault)
            return socket
        pump = None
        try:
            await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                received = json.loads(frame.data)
                if session := await self._answer(socket, received["op"], received["d"]):
                    session.socket, session.transport = socket, request.transport
                    pump = asyncio.create_task(session.pump(socket))
        except ConnectionError:
            pass
        finally:
            if pump:
                pump.cancel()
        return socket

    async def _answer(self, socket: web.WebSocketResponse, op: int, data: dict) -> Session | None:
        if op == _HEARTBEAT:
            await socket.send_json({"op": _ACK})
        elif op == _IDENTIFY and self.refusal:
            await socket.close(code=self.refusal)
        elif op == _IDENTIFY:
            self.logins += 1
            session = Session(f"session{self.logins}", *data.get("shard", (0, 1)))
            self.sessions[session.shard] = session
            self._greet(session)
            return session
        elif op == _RESUME:
            for session in self.sessions.values():
                if session.name == data["session_id"]:
                    self.resumes += 1
                    session.sent = max(0, data["seq"] - session.replayed)
                    session.queue("RESUMED", "{}")
                    return session
            await socket.send_json({"op": _INVALID_SESSION, "d": False})
        return None
