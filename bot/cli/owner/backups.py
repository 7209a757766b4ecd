"""backup and restore."""

import os
import sys
from pathlib import Path

import click

from bot import settings
from bot.cli.console import counted, note, note_upgrade, show
from bot.engine.restoring import restore as restoring
from bot.engine.restoring.restore import Replaced, Restoration
from bot.errors import BabbleError
from bot.store.database import files, lock

_WHY_LOST = {
    Replaced.SOUND: "The database that was replaced was begun anew, or was itself a copy.",
    Replaced.MISSING: "There was no database to replace.",
    Replaced.DAMAGED: "The database that was replaced was damaged.",
    Replaced.UNREADABLE: "The database that was replaced could not be read.",
}


@click.command()
@click.argument("path", type=click.Path())
def backup(path: str) -> None:
    """Copy the database, also while the bot runs.

    PATH is a new file, or a folder, in which the copy gets a dated name. Nothing is overwritten.
    """
    location = settings.load().database
    if path.endswith(("/", os.sep)):
        Path(path).mkdir(mode=0o700, exist_ok=True)
    show(f"Saved {files.back_up(location, Path(path))}")


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--yes", is_flag=True, help="Do not ask first.")
def restore(path: Path, yes: bool) -> None:
    """Put a backup in place. Stop the bot first.

    The opt-outs, forgetting and settings from after the backup are kept. In a terminal it asks
    first.
    """
    location = settings.load().database
    if path.is_dir():
        raise BabbleError(f"{path} is a folder. Name one of the backups in it.")
    if not path.is_file():
        raise BabbleError(f"There is no backup at {path}.")
    if lock.is_held(location.path):
        raise BabbleError(restoring.RUNNING)
    if not yes and sys.stdin.isatty() and location.path.exists():
        note(f"This replaces {location.path}. Files imported after the backup will be gone.")
        click.confirm("Restore?", abort=True, err=True)
    outcome = restoring.restore(location, path, note_upgrade)
    show(f"Restored {path}")
    _report(outcome)


def _report(outcome: Restoration) -> None:
    if outcome.found is not Replaced.SOUND or outcome.choices_lost:
        where = f" in {_servers(outcome.choices_lost)}" if outcome.choices_lost else ""
        show(
            f"{_WHY_LOST[outcome.found]} So opt-outs, forgetting and settings from after the "
            f"backup could not all be carried over{where}."
        )
    else:
        show("The opt-outs, forgetting and settings from after the backup were carried over.")
    if outcome.choices_lost:
        show(
            "The bot will not fetch what was said there since. Ask members to opt out again and "
            "repeat any forgetting; after that, /learning backfill fetches it."
        )
    if outcome.forgotten:
        show(f"Left out {counted(outcome.forgotten, 'message')} forgotten or deleted since.")
    if outcome.edits_lost:
        show(f"Later edits could not all be carried over in {_servers(outcome.edits_lost)}.")
    if outcome.left_out:
        show(f"Left out {_servers(outcome.left_out)}, since moved away or deleted after removal.")
    if outcome.set_aside:
        show(
            f"The old file is kept as {outcome.set_aside}, in case it only needs another "
            "BABBLE_DB_KEY. If not, delete it."
        )


def _servers(servers: list[int]) -> str:
    return f"server{'s' * (len(servers) != 1)} {', '.join(map(str, servers))}"
