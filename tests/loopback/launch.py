"""Runs a program with discord.py pointed at the stand-in.

python launch.py ORIGIN babble run
python launch.py ORIGIN some_bot.py ARGUMENT...
"""

import runpy
import socket
import sys

import discord
import yarl
from discord.backoff import ExponentialBackoff
from discord.gateway import DiscordWebSocket
from discord.state import ConnectionState


def point_at(origin: str) -> None:
    discord.http.Route.BASE = f"{origin}/api"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{origin.replace('http', 'ws')}/gateway")

    # The stand-in's address needs no look-up, so any look-up is on its way to a real host.
    def refuse(host, *_, **__):
        raise OSError(f"{host} is not the stand-in")

    socket.getaddrinfo = refuse


def skip_pauses() -> None:
    """discord.py pauses between logins, after failures and for late servers; here it need not."""
    create = ConnectionState.__init__

    async def no_pause(*_, **__):
        pass

    ConnectionState.__init__ = lambda self, **given: create(self, guild_ready_timeout=0.1, **given)
    discord.Client.before_identify_hook = no_pause
    ExponentialBackoff.delay = lambda self: 0.05


if __name__ == "__main__":
    point_at(sys.argv[1])
    skip_pauses()
    del sys.argv[:2]
    if sys.argv[0] == "babble":
        from bot.cli import main

        main()
    else:
        runpy.run_path(sys.argv[0], run_name="__main__")
