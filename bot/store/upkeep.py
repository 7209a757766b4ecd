"""The database as a file: wiping what was deleted, checking it, and copying it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bot.errors import BabbleError, StoreError
from bot.store.connection import (
    APPLICATION_ID,
    Db,
    Location,
    connect,
    driver_for,
    explained,
    number,
    writing,
)

_EMPTY_LOG = "PRAGMA wal_checkpoint(TRUNCATE)"
_PLAIN_START = b"SQLite format 3"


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
        if number(db, _EMPTY_LOG):  # it is busy
            raise StoreError(
                "Deleted text is no longer used, but its bytes stay in the database while another "
                "program, such as a backup, has it open. The next wipe removes them."
            )


def scrub_if_free(db: Db) -> None:
    """As `scrub`, but it stays owed if the file is busy or cannot be written."""
    with _if_free(db):
        scrub(db)


def empty_log_if_free(db: Db) -> None:
    """Drop old versions of pages from the log, unless a long read such as a backup needs them."""
    with _if_free(db):
        db.execute(_EMPTY_LOG).fetchall()


@contextmanager
def _if_free(db: Db) -> Iterator[None]:
    patience = number(db, "PRAGMA busy_timeout")
    db.execute("PRAGMA busy_timeout = 100")
    try:
        with suppress(StoreError), explained():
            yield
    finally:
        db.execute(f"PRAGMA busy_timeout = {patience}")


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
