"""doctor."""

import os
import sys
from collections.abc import Callable

import click

from bot import settings
from bot.cli.console import database, note, show
from bot.engine import operate
from bot.errors import BabbleError
from bot.model import LOCAL_SERVER
from bot.store.connection import Location


@click.command()
@click.option("--rebuild", is_flag=True, help="First count again whatever is damaged.")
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
    from bot.cli import logs

    logs.start([chosen.token, chosen.database.key])
    asyncio.run(client.check_login(chosen))
    show("ok: the token and the intent")


def _check_database(location: Location, rebuild: bool) -> None:
    kind = "encrypted" if location.key else "not encrypted"
    new = "" if location.path.exists() else ", new and empty"
    show(f"database: {location.path} ({kind}{new})")
    with database() as session:
        show("ok: the schema")
        if os.name == "posix" and location.path.stat().st_mode & 0o077:
            note(f"Other users may be able to read it. Run: chmod 600 {location.path}")
        if damage := session.call(operate.integrity_problems, LOCAL_SERVER):
            raise BabbleError(f"The file is damaged; put back a backup. SQLite says: {damage[0]}")
        show("ok: SQLite's integrity check")
        wrong = []
        for server in session.call(operate.all_servers, LOCAL_SERVER):
            if rebuild and (lost := operate.rebuild_counts(session, server)):
                note(f"Deleted {lost:,} messages of server {server} that were past mending.")
            findings = session.call(operate.check_counts, server)
            if findings.damage or findings.set_aside:
                wrong.append(str(server))
        if wrong:
            raise BabbleError(
                f"Counts differ from records in server {', '.join(wrong)}. "
                "Run `babble doctor --rebuild`."
            )
    show("ok: the counts equal the records")
