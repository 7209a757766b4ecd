"""Connections to SQLite, transactions, and its errors in an owner's words."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from bot.errors import StoreError, Unavailable

Db = sqlite3.Connection

_OLDEST_SQLITE = (3, 27)  # the first with VACUUM INTO
_WAL = "PRAGMA journal_mode = WAL"

_READ_ONLY = "The database is read-only. Check the permissions of the file and its folder."
DAMAGED = "The database is damaged. Stop the bot, and put back a backup with `babble restore`."
_PASSING_CAUSES = {
    "locked": "The database is busy with another program. Try again soon.",
    "disk is full": "The disk is full. Free some space; what was stored is safe.",
    "disk I/O": "The disk cannot be read or written; it may be full. What was stored is safe.",
    "readonly": _READ_ONLY,
    "unable to open": "The database cannot be opened. Check BABBLE_DB and its permissions.",
}
_LASTING_CAUSES = {
    "not a database": (
        "The database cannot be read: BABBLE_DB_KEY is wrong or missing, the file is not "
        "encrypted yet (see `babble encrypt`), or it is damaged or not a database."
    ),
    "malformed": DAMAGED,
    "too big": DAMAGED,  # what older versions of SQLite make of a damaged length
}


@dataclass(frozen=True)
class Location:
    """Where a database is, and its key if it is encrypted."""

    path: Path
    key: str = field(default="", repr=False)


def attach(location: Location, patience: float) -> Db:
    """Open or create the file, whatever it holds. A write waits `patience` seconds for a lock."""
    driver = driver_for(location.key)
    if driver.sqlite_version_info < _OLDEST_SQLITE:
        raise StoreError(
            f"This Python has SQLite {driver.sqlite_version}, and Babble needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later. Install a newer Python."
        )
    try:
        location.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its log the permissions of this file.
        with suppress(FileExistsError):
            location.path.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise StoreError(f"Cannot create {location.path}: {error.strerror}.") from error
    # SQLite would open it for reading only, for good, and leave read-only log files behind.
    if not os.access(location.path, os.W_OK):
        raise StoreError(_READ_ONLY)
    name = str(location.path.absolute())  # so that SQLite gives no name a meaning of its own
    with explained():
        db: Db = driver.connect(name, timeout=patience, isolation_level=None)
        if location.key:
            db.execute("PRAGMA key = '{}'".format(location.key.replace("'", "''")))
            db.execute("PRAGMA cipher_log_level = NONE")
    return db


def driver_for(key: str) -> ModuleType:
    if not key:
        return sqlite3
    try:
        import sqlcipher3
    except ImportError:
        raise StoreError(
            'BABBLE_DB_KEY is set, but SQLCipher is not installed. Run: pip install ".[encrypted]"'
        ) from None
    driver: ModuleType = sqlcipher3
    return driver


def configure(db: Db) -> None:
    _use_log(db)
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA secure_delete = ON")
    db.execute("PRAGMA temp_store = MEMORY")
    db.execute("PRAGMA journal_size_limit = 8000000")


def _use_log(db: Db) -> None:
    # Here SQLite does not wait for a lock, which another program has if both create the file.
    for _ in range(40):
        with suppress(Unavailable), explained():
            db.execute(_WAL)
            return
        time.sleep(0.05)
    db.execute(_WAL)


def set_patience(db: Db, seconds: float) -> None:
    db.execute(f"PRAGMA busy_timeout = {round(1000 * seconds)}")


@contextmanager
def explained() -> Iterator[None]:
    """Turn the faults that an owner can mend into an error that says how."""
    try:
        yield
    except Exception as error:
        # By name, since SQLCipher has exception classes of its own.
        if type(error).__name__ in ("OperationalError", "DatabaseError", "DataError"):
            for kind, causes in ((Unavailable, _PASSING_CAUSES), (StoreError, _LASTING_CAUSES)):
                for cause, advice in causes.items():
                    if cause in str(error):
                        raise kind(advice) from error
        raise


@contextmanager
def reading(db: Db) -> Iterator[None]:
    """See one state of the database, whatever is written meanwhile."""
    with explained():
        db.execute("BEGIN")
        try:
            yield
        finally:
            db.rollback()


@contextmanager
def writing(db: Db) -> Iterator[None]:
    """Write everything or nothing."""
    with explained():
        db.execute("BEGIN IMMEDIATE")
        try:
            yield
            db.commit()
        finally:
            db.rollback()


@contextmanager
def attempt(db: Db) -> Iterator[None]:
    """A step of a transaction that is taken back, by itself, if it fails."""
    with explained():
        db.execute("SAVEPOINT attempt")
        try:
            yield
        except BaseException:
            if db.in_transaction:  # a full disk can end the whole of it
                db.execute("ROLLBACK TO attempt")
            raise
        finally:
            if db.in_transaction:
                db.execute("RELEASE attempt")


def number(db: Db, query: str, *parameters: object) -> int:
    """The one number that a query gives; zero if it gives none."""
    row = db.execute(query, parameters).fetchone()
    return int(row[0] or 0) if row else 0
