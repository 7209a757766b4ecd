"""Runs a program with discord.py pointed at the stand-in.

python launch.py PORT babble run
python launch.py PORT some_bot.py ARGUMENT...
"""

import runpy
import socket
import sys

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.state import ConnectionState


def point_at(port: str) -> None:
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")

    # The stand-in's address needs no look-up, so any look-up is on its way to a real host.
    def refuse(host, *_, **__):
        raise OSError(f"{host} is not the stand-in")

    socket.getaddrinfo = refuse


def skip_pauses() -> None:
    """discord.py waits 5 s between logins and 2 s for late servers; the stand-in needs neither."""
    create = ConnectionState.__init__

    async def no_pause(*_, **__):
        pass

    ConnectionState.__init__ = lambda self, **given: create(self, guild_ready_timeout=0.1, **given)
    discord.Client.before_identify_hook = no_pause


if __name__ == "__main__":
    point_at(sys.argv[1])
    skip_pauses()
    del sys.argv[:2]
    if sys.argv[0] == "babble":
        from bot.cli import main

        main()
    else:
        runpy.run_path(sys.argv[0], run_name="__main__")
