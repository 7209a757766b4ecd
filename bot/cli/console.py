"""What the commands share: the database, common options, and safe printing."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click

from bot import settings
from bot.model import LATEST, LOCAL_SERVER
from bot.store.opening import connect

if TYPE_CHECKING:
    from bot.engine.running.session import Session

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

SERVER_ID = click.IntRange(0, LATEST)
server_option = click.option(
    "--server",
    type=SERVER_ID,
    default=LOCAL_SERVER,
    metavar="ID",
    help="A Discord server; `babble status` lists them. By default, a local one for trying out.",
)
source_option = click.option(
    "--source", default="", metavar="NAME", help="server, lyrics, a genre or a corpus."
)


@contextmanager
def database() -> Iterator["Session"]:
    from bot.engine.running.session import Session  # it loads numpy, which `status` can do without

    with closing(connect(settings.load().database, note_upgrade)) as db:
        yield Session(db)


def note_upgrade(percent: int) -> None:
    note(f"Upgrading the database: {percent}%")


def harmless(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return _CONTROL.sub("\ufffd", text)


def show(text: str) -> None:
    click.echo(harmless(text))


def note(text: str) -> None:
    click.echo(harmless(text), err=True)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
