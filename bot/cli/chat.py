"""A channel in the terminal."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from random import Random

import click

from bot.cli import looking, servers
from bot.cli.console import counted, database, harmless, note, server_option
from bot.cli.writing import print_piece
from bot.engine.learning import learn
from bot.engine.running.session import Session
from bot.engine.speaking import converse, explore, speak, writing
from bot.engine.speaking.writing import Form, Order
from bot.errors import BabbleError
from bot.model import LYRICS, SERVER, TERMINAL, Length, Message, Wildness, author_id, id_at

_WELCOME = """\
Say something. Babble answers, and learns from what you type.
/babble makes up a line, /help shows more, and exit leaves."""
_HELP = """\
Any line that is no command is learned. Commands:
  /babble                         make up a line from what was learned
  /babble seed:the moon           start it with these words
  /babble source:lyrics lines:4   a verse from the built-in songs
      also length:short|long  wildness:tame|normal|wild  anywhere:true  mix:  user:
  /song  /story                   write a whole one; both take seed: and source:
  /chain next words:the           chart the words that follow
  /chain stats                    count what was learned
  /quit                           leave; so do exit and Ctrl-D"""
_OPTION = re.compile(r"(?:^|\s)(seed|source|mix|user|lines|length|wildness|anywhere|words):", re.I)
_COMMAND = re.compile(r"/[a-z]+(\s|$)", re.I)
_QUIT_COMMANDS, _QUIT_WORDS = ("/quit", "/exit"), ("quit", "exit")
_ENOUGH_TO_ANSWER = 8  # lines; from fewer, an answer is only one of them said back


@click.command()
@server_option
def chat(server: int) -> None:
    """Talk with the bot in the terminal. It needs no token.

    Lines are learned and answered, and /babble, /song and /story work as in Discord. Piped lines
    are learned without an answer, so that only the results of commands are printed.
    """
    is_typed = sys.stdin.isatty() and sys.stdout.isatty()
    with database() as session:
        if doubt := servers.doubt(session, server):
            note(doubt)
        channel = _Channel(session, server)
        if is_typed:
            note(_WELCOME)
        for line in _typed() if is_typed else _piped():
            if line.lower() in _QUIT_COMMANDS:
                break
            try:
                if _COMMAND.match(line):
                    channel.command(line)
                elif line and is_typed:
                    channel.converse(line)
                elif line:
                    channel.learn(line)
            except BabbleError as error:
                note(str(error))
    note(f"Learned {counted(channel.learned, 'line')}.")
    if is_typed and channel.learned:
        note("They are kept for next time. `babble import FILE` teaches it a whole book or chat.")


def _typed() -> Iterator[str]:
    with suppress(ImportError):  # Windows lacks it, and its console edits lines itself
        import readline  # noqa: F401  (it gives `input` editing and history)
    while True:
        try:
            line = input("you> ").strip()
        except (EOFError, KeyboardInterrupt):
            click.echo()
            return
        if line.lower() in _QUIT_WORDS:
            return
        yield "/help" if line.lower() in ("help", "?") else line


def _piped() -> Iterator[str]:
    """In the middle of a file, “exit” is something that was said. At its end it is not."""
    held = ""
    for line in filter(None, map(str.strip, sys.stdin)):
        if held and line.lower() not in _QUIT_COMMANDS:
            yield held
        held = line if line.lower() in _QUIT_WORDS else ""
        if not held:
            yield line


class _Channel:
    def __init__(self, session: Session, server: int) -> None:
        self.learned = 0
        self._session, self._server = session, server
        self._rng, self._last_id = Random(), 0

    def learn(self, line: str) -> bool:
        self._last_id = max(self._last_id + 1, id_at(time.time()))
        message = Message(self._last_id, line, author_id("me"))
        learned = self._session.call(learn.learn, self._server, [message])
        self.learned += learned
        return bool(learned)

    def converse(self, line: str) -> None:
        call, server = self._session.call, self._server
        known = call(explore.stats, server, TERMINAL, SERVER).messages
        source = SERVER if known >= _ENOUGH_TO_ANSWER else LYRICS
        click.secho(f"  {_receipt(self.learn(line), known + 1)}", dim=True)
        answer = call(converse.answer, server, TERMINAL, line, self._rng, source)
        click.echo(f"{click.style('babble>', bold=True)} {harmless(answer)}")

    def command(self, line: str) -> None:
        session, server = self._session, self._server
        command, *rest = map(str.strip, _OPTION.split(line))
        options = dict(zip(map(str.lower, rest[::2]), rest[1::2], strict=True))
        source = options.get("source", "")
        name, *arguments = command.split()
        match name.lower(), *arguments:
            case "/babble", *seed:
                request = _request({"seed": " ".join(seed)} | options)
                looking.print_speeches(session, server, request, self._rng)
            case ("/song" | "/story") as form, *seed:
                order = Order(Form(form[1:]), source, options.get("seed", " ".join(seed)))
                print_piece(session.call(writing.write, server, TERMINAL, order, self._rng))
            case "/chain", "next", *words:
                looking.print_chart(session, server, source, options.get("words", " ".join(words)))
            case "/chain", "stats":
                looking.print_stats(session, server, source)
            case "/help" | "/chain", *_:
                note(_HELP)
            case _:
                note(f"There is no {name} here. /help lists the commands.")


def _receipt(is_learned: bool, known: int) -> str:
    if not is_learned:
        return "(not learned: links, code, secrets and commands for other bots are left out)"
    learned = f"learned; it knows {counted(known, 'line')}"
    if known == 1:
        return f"({learned}, and answers from its songs until it knows {_ENOUGH_TO_ANSWER + 1})"
    if known == _ENOUGH_TO_ANSWER + 1:
        return f"({learned}, and now answers in your words)"
    return f"({learned})"


def _request(options: dict[str, str]) -> speak.Request:
    def choice(name: str, allowed: list[str], default: str) -> str:
        if (given := options.get(name, default).lower()) not in (*allowed, default):
            raise BabbleError(f"{name}: is {', '.join(allowed[:-1])} or {allowed[-1]}.")
        return given

    if (lines := options.get("lines", "1")) not in map(str, range(1, speak.MOST_LINES + 1)):
        raise BabbleError(f"lines: is 1 to {speak.MOST_LINES}.")
    return speak.Request(
        options["seed"],
        options.get("source", ""),
        options.get("mix", ""),
        author_id(options.get("user")),
        int(lines),
        Wildness(choice("wildness", list(Wildness), Wildness.NORMAL)),
        options.get("anywhere", "").lower() in ("true", "yes", "1"),
        Length(choice("length", [Length.SHORT, Length.LONG], Length.USUAL)),
    )
