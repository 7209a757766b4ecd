"""doctor."""

import os
import sys
from collections.abc import Callable
from contextlib import closing

import click

from bot import settings
from bot.cli.console import note, show
from bot.engine import operate
from bot.errors import BabbleError
from bot.store.connection import Location, connect


@click.command()
@click.option("--rebuild", is_flag=True, help="First build the counts again from the records.")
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
    with closing(connect(location)) as db:
        show("ok: the schema")
        if os.name == "posix" and location.path.stat().st_mode & 0o077:
            note(f"Other users may be able to read it. Run: chmod 600 {location.path}")
        if damage := operate.integrity_problems(db):
            raise BabbleError(f"The file is damaged; put back a backup. SQLite says: {damage[0]}")
        show("ok: SQLite's integrity check")
        if rebuild:
            operate.rebuild_counts(db)
        if wrong := operate.miscounted_servers(db):
            servers = ", ".join(map(str, sorted(wrong)))
            raise BabbleError(
                f"Counts differ from records in server {servers}. Run `babble doctor --rebuild`."
            )
    show("ok: the counts equal the records")
