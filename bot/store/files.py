"""The database as a file: emptying its log, checking it, copying it and encrypting it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bot.errors import BabbleError
from bot.store.connection import Db, Location, driver_for, explained, number
from bot.store.opening import APPLICATION_ID, connect

_PLAIN_START = b"SQLite format 3"


def empty_log(db: Db) -> bool:
    """Drop the old versions of pages. False if a long read, such as a backup, still needs them."""
    with explained():
        return not number(db, "PRAGMA wal_checkpoint(TRUNCATE)")


def integrity_problems(db: Db) -> list[str]:
    return [problem for (problem,) in db.execute("PRAGMA integrity_check(5)") if problem != "ok"]


def copy_to(db: Db, path: Path) -> None:
    """Write a consistent copy, with the same key."""
    with new_file(path) as draft, explained():
        db.execute("VACUUM INTO ?", (str(draft),))


def encrypt(location: Location) -> None:
    """Replace a plain database by an encrypted one."""
    driver = driver_for(location.key)
    path = location.path.resolve()  # replacing a link would leave the plain file behind
    with path.open("rb") as file:
        if file.read(len(_PLAIN_START)) != _PLAIN_START:
            raise BabbleError(f"{path} is encrypted already, or is not a database.")
    connect(Location(path)).close()  # refuses what is not Babble's
    with (
        _replacement(path) as draft,
        explained(),
        closing(driver.connect(str(path), timeout=1, isolation_level=None)) as db,
    ):
        try:
            # Leaving WAL mode fails while the bot has the file open, and folds the log in.
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            db.execute("PRAGMA journal_mode = DELETE")
        except driver.OperationalError as error:
            if "locked" in str(error):
                raise BabbleError("The database is in use. Stop the bot first.") from None
            raise
        db.execute("ATTACH ? AS encrypted KEY ?", (str(draft), location.key))
        db.execute("SELECT sqlcipher_export('encrypted')")
        db.execute(f"PRAGMA encrypted.user_version = {number(db, 'PRAGMA user_version')}")
        db.execute(f"PRAGMA encrypted.application_id = {APPLICATION_ID}")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """As `_replacement`, where nothing may be overwritten."""
    if path.exists():
        raise BabbleError(f"{path} exists already. Choose a new name.")
    with _replacement(path) as draft:
        yield draft


@contextmanager
def _replacement(path: Path) -> Iterator[Path]:
    """An empty file, readable only by its owner, that appears at `path` whole or not at all."""
    try:
        handle, name = tempfile.mkstemp(".partial", dir=path.parent)
    except OSError as error:
        raise BabbleError(f"Cannot create {path}: {error.strerror}.") from error
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
