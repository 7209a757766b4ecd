"""Asking a running bot how it is.

Its event loop answers on a loopback port, so a hung bot gives no answer and nothing is written
to the disk meanwhile. A private file holds the port, and a secret that keeps other users out.
"""

import json
import socket
from pathlib import Path
from typing import NamedTuple

from bot.store.database import lock

HOST = "127.0.0.1"
PATIENCE = 5.0  # seconds


class Pulse(NamedTuple):
    pid: int
    started: float  # seconds since 1970, as is `since`
    state: str
    since: float  # when it came into that state
    queued: int  # events that are not written yet
    servers: list[tuple[int, str]]  # with their names


STARTING, CONNECTED, RECONNECTING, STOPPING = "starting", "connected", "reconnecting", "stopping"


def _address_file(database: Path) -> Path:
    return lock.beside(database, "status")


def announce(database: Path, port: int, secret: bytes) -> None:
    (path := _address_file(database)).touch(mode=0o600)
    path.write_bytes(b"%d %s" % (port, secret))


def withdraw(database: Path) -> None:
    _address_file(database).unlink(missing_ok=True)


def ask(database: Path) -> Pulse | None:
    """None if there is no answer. Ask only while the lock is held, or the port may be anyone's."""
    try:
        port, secret = _address_file(database).read_bytes().split()
        with socket.socket() as connection, connection.makefile("rb") as answer:
            connection.settimeout(PATIENCE)
            connection.connect((HOST, int(port)))
            connection.sendall(secret)
            return Pulse(*json.load(answer))
    except (OSError, ValueError):
        return None
