"""The owner's commands: forget, encrypt and move."""

import sys
import time
from pathlib import Path

import click

from bot import settings
from bot.cli import servers
from bot.cli.console import SERVER_ID, counted, database, note, show
from bot.engine import operate
from bot.engine.learning import corpora, forget
from bot.errors import BabbleError
from bot.model import LOCAL_SERVER, author_id, id_at
from bot.store import files, lock, opening
from bot.store.connection import Location


@click.command("forget")
@click.option("--user", metavar="ID", help="This author's messages.")
@click.option(
    "--channel", type=click.IntRange(1, SERVER_ID.max), metavar="ID", help="This channel's."
)
@click.option("--since", metavar="TIME", help="From 30m, 2h or 3d ago, or 2027-01-31 18:00 in UTC.")
@click.option("--until", metavar="TIME", help="Up to this time.")
@click.option("--corpus", metavar="NAME", help="This corpus, whole.")
@click.option("--everything", is_flag=True, help="All messages and corpora, to start afresh.")
@click.option("--server", type=SERVER_ID, metavar="ID", help="By default, the local one.")
@click.option("--all-servers", is_flag=True, help="In every server of the database.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget_text(
    user: str | None,
    channel: int | None,
    since: str | None,
    until: str | None,
    corpus: str | None,
    everything: bool,
    server: int | None,
    all_servers: bool,
    yes: bool,
) -> None:
    """Unlearn messages for good. In a terminal it asks first."""
    if [bool(user or channel or since or until), bool(corpus), everything].count(True) != 1:
        raise click.UsageError(
            "Say what to forget: some messages (by --user, --channel, --since and --until), or one "
            "--corpus, or --everything."
        )
    if all_servers and (corpus or server is not None):
        raise click.UsageError("--all-servers goes with neither --server nor --corpus.")
    now = id_at(time.time())
    rule = forget.rule_for(author_id(user), channel or 0, since, until, now)
    with database() as session:
        chosen = [server or LOCAL_SERVER]
        if all_servers:
            chosen = session.call(operate.all_servers, LOCAL_SERVER)
        elif doubt := servers.doubt(session, chosen[0]):
            note(doubt if server else f"{doubt} For all of them, add --all-servers.")
        found = sum(session.call(forget.count, each, rule) for each in chosen)
        if not yes and sys.stdin.isatty():
            what = f"the corpus {corpus}" if corpus else counted(found, "message")
            click.confirm(f"Forget {what} for good?", abort=True, err=True)
        gone = 0
        for each in chosen:
            if corpus:
                gone += session.call(corpora.remove_corpus, each, corpus)
            elif everything:
                gone += session.call(forget.forget_everything, each, now)
            else:
                gone += session.call(forget.forget, each, rule, lasting=bool(user))
    show(f"Forgot {counted(gone, 'message')}.")


def _existing() -> Location:
    opening.require(location := settings.load().database)
    return location


@click.command()
def encrypt() -> None:
    """Encrypt the database with BABBLE_DB_KEY. Stop the bot first."""
    location = _existing()
    if not location.key:
        raise BabbleError("Set BABBLE_DB_KEY first, to a long passphrase that you keep safe.")
    files.encrypt(location)
    show(f"Encrypted {location.path}. Earlier backups are still plain: delete them.")


@click.command()
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--server", type=SERVER_ID, metavar="ID", help="The server to move.")
@click.option(
    "--shard", type=click.IntRange(0), metavar="N", help="All of this shard of BABBLE_SHARD_COUNT."
)
def move(path: Path, server: int | None, shard: int | None) -> None:
    """Move a server to another database.

    Its settings, opt-outs and corpora go with it to PATH. Stop the bots of both databases first.
    """
    if (server is None) == (shard is None):
        raise click.UsageError("Give --server or --shard.")
    shard_count = settings.load().shard_count or 0
    if shard is not None and shard >= shard_count:
        raise BabbleError("Set BABBLE_SHARD_COUNT to the new number of shards. They count from 0.")
    location = _existing()
    if path.exists() and path.samefile(location.path):
        raise BabbleError("That is the database that it is in now.")
    for each_path in (location.path, path):
        if lock.is_held(each_path):
            raise BabbleError(f"The bot is running on {each_path}. Stop it first.")
    with database() as session:
        chosen = [server or LOCAL_SERVER]
        if shard is not None:
            chosen = session.call(operate.servers_of_shard, LOCAL_SERVER, shard, shard_count)
        for each in chosen:
            session.call(operate.move_server, each, location, Location(path, location.key))
            show(f"Moved server {each} to {path}")
    if not chosen:
        note("This database holds no server of that shard.")
