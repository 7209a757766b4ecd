"""What the commands share: the database, common options, and safe printing."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from bot import settings
from bot.engine.running.session import Session
from bot.model import LATEST, LOCAL_SERVER
from bot.store.opening import connect

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

SERVER_ID = click.IntRange(0, LATEST)
server_option = click.option(
    "--server",
    type=SERVER_ID,
    default=LOCAL_SERVER,
    metavar="ID",
    help="A Discord server. By default, a local one that needs no Discord.",
)
source_option = click.option(
    "--source", default="", metavar="NAME", help="server, lyrics, a genre or a corpus."
)


@contextmanager
def database() -> Iterator[Session]:
    with closing(connect(settings.load().database, _note_upgrade)) as db:
        yield Session(db)


def _note_upgrade(percent: int) -> None:
    note(f"Upgrading the database: {percent}%")


def show(text: str) -> None:
    click.echo(_CONTROL.sub("\ufffd", text))


def note(text: str) -> None:
    click.echo(_CONTROL.sub("\ufffd", text), err=True)
