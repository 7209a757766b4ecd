"""Opening the database, bringing its schema up to date, and transactions."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from bot.errors import StoreError

Db = sqlite3.Connection

APPLICATION_ID = int.from_bytes(b"BABL")
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
PAGE_SIZE = 8192
_WAL = "PRAGMA journal_mode = WAL"

_DAMAGED = "The database is damaged. Stop the bot and run `babble doctor`, or put back a backup."
_READ_ONLY = "The database is read-only. Check the permissions of the file and its folder."
_CAUSES = {
    "locked": "The database is busy with another program, such as an import. Try again soon.",
    "disk is full": "The disk is full. Free some space; what was stored is safe.",
    "disk I/O": "The disk cannot be read or written; it may be full. What was stored is safe.",
    "readonly": _READ_ONLY,
    "unable to open": "The database cannot be opened. Check BABBLE_DB and its permissions.",
    "not a database": (
        "The database cannot be read: BABBLE_DB_KEY is wrong or missing, the file is not "
        "encrypted yet (see `babble encrypt`), or it is damaged or not a database."
    ),
    "malformed": _DAMAGED,
}


@dataclass(frozen=True)
class Location:
    """Where a database is, and its key if it is encrypted."""

    path: Path
    key: str = field(default="", repr=False)


def connect(location: Location, *, patience: float = 120) -> Db:
    """Open or create the database. A write waits `patience` seconds for another program."""
    driver = driver_for(location.key)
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
        try:
            if location.key:
                db.execute("PRAGMA key = '{}'".format(location.key.replace("'", "''")))
                db.execute("PRAGMA cipher_log_level = NONE")
            else:
                db.execute(f"PRAGMA page_size = {PAGE_SIZE}")
            _prepare(db)
        except BaseException:
            db.close()
            raise
    return db


def connect_in_memory() -> Db:
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    _prepare(db)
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


def _prepare(db: Db) -> None:
    with reading(db):
        outdated = _version(db) < len(MIGRATIONS)
    _use_log(db)
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA secure_delete = ON")
    db.execute("PRAGMA temp_store = MEMORY")
    db.execute("PRAGMA cache_size = -16000")
    db.execute("PRAGMA journal_size_limit = 8000000")
    if outdated:
        # Not executescript, which would commit and so give up the lock before it starts.
        with writing(db):
            for migration in MIGRATIONS[_version(db) :]:
                for statement in migration.read_text("utf-8").split(";\n"):
                    db.execute(statement)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _use_log(db: Db) -> None:
    # Here SQLite does not wait for a lock, which another program has if both create the file.
    for _ in range(40):
        with suppress(StoreError), explained():
            db.execute(_WAL)
            return
        time.sleep(0.05)
    db.execute(_WAL)


def _version(db: Db) -> int:
    version = number(db, "PRAGMA user_version")
    used = number(db, "SELECT count(*) FROM sqlite_master")
    if used and number(db, "PRAGMA application_id") != APPLICATION_ID:
        raise StoreError("BABBLE_DB names a database of another program. Choose another file.")
    if version > len(MIGRATIONS):
        raise StoreError(
            f"The database was written by a newer Babble (format {version}; this one reads up "
            f"to {len(MIGRATIONS)}). Upgrade Babble."
        )
    return version


def damaged() -> StoreError:
    return StoreError(_DAMAGED)


@contextmanager
def explained() -> Iterator[None]:
    """Turn the faults that an owner can mend into a StoreError that says how."""
    try:
        yield
    except Exception as error:
        # By name, since SQLCipher has exception classes of its own.
        if type(error).__name__ in ("OperationalError", "DatabaseError"):
            for cause, advice in _CAUSES.items():
                if cause in str(error):
                    raise StoreError(advice) from error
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
def writing(db: Db, *, keep: bool = True) -> Iterator[None]:
    """Write everything or nothing."""
    with explained():
        db.execute("BEGIN IMMEDIATE")
        try:
            yield
            if keep:
                db.commit()
        finally:
            db.rollback()


def number(db: Db, query: str, *parameters: object) -> int:
    """The one number that a query gives; zero if it gives none."""
    row = db.execute(query, parameters).fetchone()
    return int(row[0] or 0) if row else 0


def listed(values: Iterable[object]) -> str:
    """Values as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return msgspec.json.encode(list(values)).decode()


def gathered(db: Db, columns: str, rows: str, *parameters: object) -> list[Any]:
    """`SELECT columns FROM rows` in one step: each step of a query hands the GIL over."""
    query = f"SELECT json_group_array(json_array({columns})) FROM {rows}"
    return msgspec.json.decode(db.execute(query, parameters).fetchone()[0], type=list)


def insert(db: Db, statement: str, rows: Sequence[Sequence[object]]) -> None:
    """Run a statement with `rows` in the place of its `{}`.

    executemany would hand the GIL over after every row. Statements take a power of two of
    rows, so that few different ones are compiled.
    """
    start = 0
    while start < len(rows):
        size = min(256, 1 << (len(rows) - start).bit_length() - 1)
        marks = ",".join([f"({','.join('?' * len(rows[0]))})"] * size)
        values = list(chain.from_iterable(rows[start : start + size]))
        db.execute(statement.format(marks), values)
        start += size
