"""Telling the bot's own database from an older copy that was put in its place.

A copy cannot tell by itself, so the database names an empty file beside it: its witness. The bot
changes witnesses now and then, after which every copy names one that is gone. A new witness is
made before the database names it and the old one is removed afterwards, so a kill does no harm.
"""

import os
from contextlib import suppress
from pathlib import Path

from bot.errors import StoreError
from bot.store.database import notes
from bot.store.database.connection import Db

_NOTE = "witness"  # its name, its inode and the time of its making
_FIRST = "first"  # stands for a database that has not named one yet
_NONE = "none 0 0"


def mark_as_copy(db: Db) -> None:
    notes.put(db, _NOTE, _NONE)


def is_copy(db: Db, database: Path) -> bool:
    witnesses = _witnesses(database)
    if not (note := notes.get(db, _NOTE)):
        return bool(witnesses) and _FIRST not in witnesses
    name, inode, made = note.split()
    if name not in witnesses:
        return True
    # It was copied along with the database. Either sign alone also follows a chown or a remount.
    found = witnesses[name].stat()
    return found.st_ino != int(inode) and found.st_ctime_ns != int(made)


def renew(db: Db, database: Path) -> None:
    """Follow it with `remove_old` once it is committed."""
    if not _witnesses(database):
        _make(database, _FIRST)
    found = _make(database, name := os.urandom(8).hex())
    notes.put(db, _NOTE, f"{name} {found.st_ino} {found.st_ctime_ns}")


def remove_old(db: Db, database: Path) -> None:
    named = notes.get(db, _NOTE).partition(" ")[0]
    for name, path in _witnesses(database).items():
        if name != named:
            with suppress(OSError):  # the next renewal tries again
                path.unlink()


def _stem(database: Path) -> Path:
    """Hidden, so that `cp babble.db*` does not take the witness along."""
    real = database.resolve()
    return real.with_name(f".{real.name}-witness-")


def _witnesses(database: Path) -> dict[str, Path]:
    stem = _stem(database)
    found = (path for path in stem.parent.iterdir() if path.name.startswith(stem.name))
    return {path.name.removeprefix(stem.name): path for path in found}


def _make(database: Path, name: str) -> os.stat_result:
    path = Path(f"{_stem(database)}{name}")
    try:
        path.touch(mode=0o600)
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        return path.stat()
    except OSError as error:
        raise StoreError(f"Cannot create {path}: {error.strerror}.") from error
