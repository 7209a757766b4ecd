"""A channel in the terminal."""

import re
import sys
import time
from random import Random

import click

from bot.cli import looking
from bot.cli.console import database, note, server_option
from bot.engine.learning import learn
from bot.engine.running.session import Session
from bot.engine.speaking import speak
from bot.errors import BabbleError
from bot.model import Message, Wildness, author_id, id_at

_HELP = """\
What you type is learned. Commands:
  /babble [seed:] [source:] [mix:] [user:] [lines:] [wildness:] [anywhere:]
  /chain next words:   /chain stats   /help   /quit"""
_OPTION = re.compile(r"(?:^|\s)(seed|source|mix|user|lines|wildness|anywhere|words):", re.I)


@click.command()
@server_option
def chat(server: int) -> None:
    """Try the bot in the terminal: typed lines are learned, and /babble answers."""
    note(_HELP)
    rng, last_id = Random(), 0
    with database() as session:
        for line in map(str.strip, sys.stdin):
            if line in ("/quit", "/exit"):
                break
            try:
                if re.match(r"/[a-z]+(\s|$)", line):
                    _command(session, server, line, rng)
                else:
                    last_id = max(last_id + 1, id_at(time.time()))
                    message = Message(last_id, line, author_id("me"))
                    session.call(learn.learn, server, [message])
            except BabbleError as error:
                note(str(error))


def _command(session: Session, server: int, line: str, rng: Random) -> None:
    command, *rest = map(str.strip, _OPTION.split(line))
    options = dict(zip(map(str.lower, rest[::2]), rest[1::2], strict=True))
    source = options.get("source", "")
    match command.split():
        case ["/babble", *seed]:
            looking.print_speeches(
                session, server, _request({"seed": " ".join(seed)} | options), rng
            )
        case ["/chain", "next", *words]:
            looking.print_chart(session, server, source, options.get("words", " ".join(words)))
        case ["/chain", "stats"]:
            looking.print_stats(session, server, source)
        case _:
            note(_HELP)


def _request(options: dict[str, str]) -> speak.Request:
    lines, wildness = options.get("lines", "1"), options.get("wildness", "normal").lower()
    if lines not in map(str, range(1, speak.MOST_LINES + 1)) or wildness not in list(Wildness):
        raise BabbleError(
            f"lines: is 1 to {speak.MOST_LINES}, and wildness: is tame, normal or wild."
        )
    return speak.Request(
        options["seed"],
        options.get("source", ""),
        options.get("mix", ""),
        author_id(options.get("user")),
        int(lines),
        Wildness(wildness),
        options.get("anywhere", "").lower() in ("true", "yes", "1"),
    )
