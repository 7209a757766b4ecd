"""The owner's commands: forget, encrypt and move."""

import sys
import time
from collections.abc import Collection
from pathlib import Path

import click

from bot import settings
from bot.cli import servers
from bot.cli.console import SERVER_ID, counted, database, note, show
from bot.engine import operate
from bot.engine.finding import surveys
from bot.engine.finding.sight import OWNER
from bot.engine.finding.surveys import Survey
from bot.engine.learning import corpora, forget
from bot.errors import BabbleError
from bot.model import LOCAL_SERVER, author_id, id_at
from bot.store import opening
from bot.store.database import files, lock
from bot.store.database.connection import Location


@click.command("forget")
@click.option("--containing", metavar="TEXT", help="Messages with this word, phrase or number.")
@click.option("--user", metavar="ID", help="This author's messages.")
@click.option(
    "--channel", type=click.IntRange(1, SERVER_ID.max), metavar="ID", help="This channel's."
)
@click.option("--since", metavar="TIME", help="From 30m, 2h or 3d ago, or 2027-01-31 18:00 in UTC.")
@click.option("--until", metavar="TIME", help="Up to this time.")
@click.option("--corpus", metavar="NAME", help="This corpus: whole, unless with --containing.")
@click.option("--everything", is_flag=True, help="All messages and corpora, to start afresh.")
@click.option("--server", type=SERVER_ID, metavar="ID", help="By default, the local one.")
@click.option("--all-servers", is_flag=True, help="In every server of the database.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget_text(
    containing: str | None,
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
    phrase = None if containing is None else surveys.phrase_of(containing)
    is_some = bool(phrase or user or channel or since or until)
    if [is_some, bool(corpus and not phrase), everything].count(True) != 1:
        raise click.UsageError(
            "Say what to forget: some messages (by --containing, --user, --channel, --since and "
            "--until), or one --corpus, or --everything."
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
        found = {
            each: session.call(surveys.survey, each, OWNER, rule, phrase, corpus or "")
            for each in chosen
        }
        if not yes and sys.stdin.isatty():
            _confirm(found.values(), containing or "", "" if phrase else corpus or "")
        gone = 0
        for each in chosen:
            if phrase:
                selection = found[each].selection
                gone += session.call(forget.forget_selection, each, selection, lasting=bool(user))
            elif corpus:
                gone += session.call(corpora.remove_corpus, each, corpus)
            elif everything:
                gone += session.call(forget.forget_everything, each, now)
            else:
                gone += session.call(forget.forget, each, rule, lasting=bool(user))
    show(f"Forgot {counted(gone, 'message')}.")


def _confirm(found: Collection[Survey], words: str, whole_corpus: str) -> None:
    messages = sum(each.messages for each in found)
    if words and not messages:
        return
    for sample in [sample for each in found for sample in each.samples][: surveys.SAMPLES]:
        author = sample.message.author
        who = f"user {author}" if author > 0 else f"in {sample.source}"
        note(f"  {who}: {sample.excerpt(words)}")
    what = counted(messages, "message")
    if whole_corpus:
        what = f"the corpus {whole_corpus}, with its {what},"
    click.confirm(f"Forget {what} for good?", abort=True, err=True)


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
