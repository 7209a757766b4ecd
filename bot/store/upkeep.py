"""The database as a file: wiping what was deleted, checking it, and copying it."""

import os
import tempfile
from contextlib import closing
from pathlib import Path

from bot.errors import BabbleError
from bot.store.connection import (
    APPLICATION_ID,
    Db,
    Location,
    driver_for,
    explained,
    number,
    writing,
)

_EMPTY_LOG = "PRAGMA wal_checkpoint(TRUNCATE)"


def note(db: Db, name: str) -> str:
    return next(
        (value for (value,) in db.execute("SELECT value FROM notes WHERE name = ?", [name])), ""
    )


def set_note(db: Db, name: str, value: str) -> None:
    db.execute("REPLACE INTO notes VALUES (?, ?)", (name, value))


def owe_scrub(db: Db) -> None:
    set_note(db, "scrub", "owed")


def scrub(db: Db) -> None:
    """Remove every trace of deleted words from the file and its log.

    secure_delete zeroes a deleted row, but not the stale copies that SQLite leaves in a page's
    unused space when it moves rows between pages. Only `tokens` holds words, so it is rewritten.
    """
    with explained():
        if note(db, "scrub"):
            with writing(db):
                db.execute("CREATE TABLE kept AS SELECT * FROM tokens")
                db.execute("DELETE FROM tokens")
                db.execute("INSERT INTO tokens SELECT * FROM kept")
                db.execute("DROP TABLE kept")
                set_note(db, "scrub", "")
        db.execute(_EMPTY_LOG).fetchall()


def empty_log_if_free(db: Db) -> None:
    """Drop old versions of pages from the log, unless a long read such as a backup needs them."""
    patience = number(db, "PRAGMA busy_timeout")
    db.execute("PRAGMA busy_timeout = 100")
    try:
        with explained():
            db.execute(_EMPTY_LOG).fetchall()
    finally:
        db.execute(f"PRAGMA busy_timeout = {patience}")


def integrity_problems(db: Db) -> list[str]:
    return [problem for (problem,) in db.execute("PRAGMA integrity_check(5)") if problem != "ok"]


def copy_to(db: Db, path: Path) -> None:
    """Write a consistent copy, with the same key, that appears whole or not at all."""
    if path.exists():
        raise BabbleError(f"{path} exists already. Choose a new name.")
    handle, name = tempfile.mkstemp(dir=path.parent, suffix=".partial")
    os.close(handle)
    try:
        with explained():
            db.execute("VACUUM INTO ?", (name,))
        _put_in_place(Path(name), path)
    finally:
        Path(name).unlink(missing_ok=True)


def encrypt(location: Location) -> None:
    """Replace a plain database by an encrypted one."""
    handle, name = tempfile.mkstemp(dir=location.path.parent, suffix=".partial")
    os.close(handle)
    driver = driver_for(location.key)
    try:
        with explained(), closing(driver.connect(str(location.path), isolation_level=None)) as db:
            # Leaving WAL mode fails while the bot has the file open, and folds the log in.
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            db.execute("PRAGMA journal_mode = DELETE")
            db.execute("ATTACH ? AS encrypted KEY ?", (name, location.key))
            db.execute("SELECT sqlcipher_export('encrypted')")
            db.execute(f"PRAGMA encrypted.user_version = {number(db, 'PRAGMA user_version')}")
            db.execute(f"PRAGMA encrypted.application_id = {APPLICATION_ID}")
        _put_in_place(Path(name), location.path)
    finally:
        Path(name).unlink(missing_ok=True)


def _put_in_place(finished: Path, path: Path) -> None:
    with finished.open("r+b") as file:
        os.fsync(file.fileno())
    finished.replace(path)
