"""doctor."""

import os
import sys
from collections.abc import Callable

import click

from bot import settings
from bot.cli.console import counted, database, note, show
from bot.engine import copies, operate
from bot.errors import BabbleError
from bot.model import LOCAL_SERVER
from bot.store.database import files
from bot.store.database.connection import Location


@click.command()
@click.option(
    "--rebuild", is_flag=True, help="First mend damaged text, or delete it if that fails."
)
def doctor(rebuild: bool) -> None:
    """Check the settings, the token and the database."""
    chosen = settings.load()
    show("ok: settings")
    login_works = _passes(lambda: _check_login(chosen))
    database_works = _passes(lambda: _check_database(chosen.database, rebuild))
    if not (login_works and database_works):
        sys.exit(1)


def _passes(check: Callable[[], None]) -> bool:
    try:
        check()
    except BabbleError as problem:
        show(f"PROBLEM: {problem}")
        return False
    return True


def _check_login(chosen: settings.Settings) -> None:
    if not chosen.token:
        show("skipped: the token, since DISCORD_TOKEN is not set")
        return
    import asyncio

    from bot import client
    from bot.cli.owner import logs

    logs.start([chosen.token, chosen.database.key])
    asyncio.run(client.check_login(chosen))
    show("ok: the token and the intent")


def _check_database(location: Location, rebuild: bool) -> None:
    _check_encryption(location)
    with database() as session:
        show("ok: the database opens")
        if os.name == "posix" and location.path.stat().st_mode & 0o077:
            note(f"Other users may be able to read it. Run: chmod 600 {location.path}")
        if damage := session.call(operate.integrity_problems, LOCAL_SERVER):
            raise BabbleError(
                "The file is damaged. Put back a backup with `babble restore PATH`. SQLite says: "
                f"{damage[0]}"
            )
        show("ok: SQLite's integrity check")
        wrong = []
        for server in session.call(operate.all_servers, LOCAL_SERVER):
            if rebuild and (lost := operate.rebuild_counts(session, server)):
                note(f"Deleted {counted(lost, 'message')} of server {server}, damaged for good.")
            findings = session.call(operate.check_counts, server)
            if findings.damage or findings.set_aside:
                wrong.append(str(server))
        if wrong:
            raise BabbleError(
                f"Some learned text is damaged in server {', '.join(wrong)}. "
                "Run `babble doctor --rebuild`."
            )
        show("ok: the counts equal the learned messages")
        if session.call(copies.has_gap, LOCAL_SERVER, location.path):
            note(
                "This database is a backup or a copy, and may lack later opt-outs. So the bot will "
                "not fetch what was said since it was made."
            )


def _check_encryption(location: Location) -> None:
    """Tell what the file is, which the settings may be wrong about."""
    path, key = location.path, location.key
    if not (path.exists() and path.stat().st_size):
        show(f"database: {path} ({'encrypted' if key else 'not encrypted'}, new and empty)")
    elif files.is_plain(path):
        show(f"database: {path} (not encrypted)")
        if key:
            raise BabbleError("BABBLE_DB_KEY is set, so stop the bot and run `babble encrypt`.")
    elif key:
        show(f"database: {path} (encrypted)")
    else:
        show(f"database: {path}")
        raise BabbleError(
            "The file is encrypted, and BABBLE_DB_KEY is not set. If you never had a key, it is "
            "damaged or not a database."
        )
