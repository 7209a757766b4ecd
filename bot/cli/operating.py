"""The owner's commands: run, forget, backup, encrypt and move."""

import sys
import time
from pathlib import Path

import click

from bot import settings
from bot.cli.console import SERVER_ID, database, note, show
from bot.engine import operate
from bot.engine.learning import corpora, forget
from bot.errors import BabbleError
from bot.model import LOCAL_SERVER, author_id, id_at
from bot.store import files
from bot.store.connection import Location


@click.command()
def run() -> None:
    """Run the bot, until Ctrl-C or SIGTERM."""
    # Imported here, because discord.py alone takes longer to load than the other commands to run.
    import asyncio

    from bot import client
    from bot.cli import logs

    chosen = settings.load()
    logs.start([chosen.token, chosen.database.key])
    asyncio.run(client.run(chosen))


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
        raise click.UsageError("Give --user, --channel or a period; or --corpus; or --everything.")
    if all_servers and (corpus or server is not None):
        raise click.UsageError("--all-servers goes with neither --server nor --corpus.")
    now = id_at(time.time())
    rule = forget.rule_for(author_id(user), channel or 0, since, until, now)
    with database() as session:
        known = session.call(operate.all_servers, LOCAL_SERVER)
        servers = known if all_servers else [server or LOCAL_SERVER]
        found = sum(session.call(forget.count, each, rule) for each in servers)
        if not yes and sys.stdin.isatty():
            what = f"the corpus {corpus}" if corpus else f"{found:,} messages"
            click.confirm(f"Forget {what}?", abort=True, err=True)
        gone = 0
        for each in servers:
            if corpus:
                gone += session.call(corpora.remove_corpus, each, corpus)
            elif everything:
                gone += session.call(forget.forget_everything, each, now)
            else:
                gone += session.call(forget.forget, each, rule, lasting=bool(user))
    show(f"Forgot {gone:,} message{'s' * (gone != 1)}.")
    if server is None and not all_servers and set(known) - {LOCAL_SERVER}:
        note("That was in the local server only. For Discord, add --server ID or --all-servers.")


def _existing() -> Location:
    location = settings.load().database
    if not location.path.is_file():
        raise BabbleError(f"There is no database at {location.path}. Check BABBLE_DB.")
    return location


@click.command()
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
def backup(path: Path) -> None:
    """Write a consistent copy of the database to a new file, also while the bot runs."""
    _existing()
    with database() as session:
        files.copy_to(session.db, path)
    show(f"Saved {path}")


@click.command()
def encrypt() -> None:
    """Encrypt a plain database with BABBLE_DB_KEY. Stop the bot first."""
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
    """Move a server, with its settings, opt-outs and corpora, to the database at PATH."""
    if (server is None) == (shard is None):
        raise click.UsageError("Give --server or --shard.")
    shard_count = settings.load().shard_count or 0
    if shard is not None and shard >= shard_count:
        raise BabbleError("Set BABBLE_SHARD_COUNT to the new number of shards, above --shard.")
    location = _existing()
    if path.exists() and path.samefile(location.path):
        raise BabbleError("That is the database that it is in now.")
    with database() as session:
        servers = [server or LOCAL_SERVER]
        if shard is not None:
            servers = session.call(operate.servers_of_shard, LOCAL_SERVER, shard, shard_count)
        for each in servers:
            session.call(operate.move_server, each, Location(path, location.key))
            show(f"Moved server {each} to {path}")
    if server is None and not servers:
        note("This database holds no server of that shard.")
