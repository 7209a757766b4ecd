"""Opening the database, and bringing it to the present format."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bot.errors import StoreError, Unavailable
from bot.store.database import witness
from bot.store.database.connection import (
    Db,
    Location,
    attach,
    configure,
    explained,
    number,
    reading,
    writing,
)

APPLICATION_ID = int.from_bytes(b"BABL")
FORMAT = 2
PATIENCE = 120.0  # seconds that a write waits for another program
_SCHEMA = Path(__file__).with_name("schema.sql")


class NotOurs(StoreError):
    """A sound database that this Babble must leave alone."""


def connect(location: Location, on_upgrade: Callable[[int], None] = lambda percent: None) -> Db:
    """Open or create the database. `on_upgrade` hears of each tenth of an old one's upgrade."""
    db = attach(location, PATIENCE)
    try:
        prepare(db, on_upgrade)
    except BaseException:
        db.close()
        raise
    return db


def look_into(location: Location, patience: float = PATIENCE) -> Db:
    """Open the database only to read it: it is neither created nor upgraded."""
    require(location)
    return attach(location, patience)


def require(location: Location) -> None:
    if not location.path.is_file():
        raise StoreError(
            f"There is no database at {location.path}. If yours is elsewhere, set BABBLE_DB, or "
            "run this in the folder that holds your .env."
        )


def prepare(db: Db, on_upgrade: Callable[[int], None] = lambda percent: None) -> None:
    with explained():
        with reading(db):
            found = format_of(db)
        # Of Babble's files, only a backup is without a log, and the next step gives it one.
        if found and db.execute("PRAGMA journal_mode").fetchall() != [("wal",)]:
            with writing(db):
                witness.mark_as_copy(db)
        configure(db)
        if found < FORMAT:
            _bring_up_to_date(db, on_upgrade)


def format_of(db: Db, called: str = "The database at BABBLE_DB") -> int:
    """Zero if it is empty."""
    version = number(db, "PRAGMA user_version")
    used = number(db, "SELECT count(*) FROM sqlite_master")
    if used and number(db, "PRAGMA application_id") != APPLICATION_ID:
        raise NotOurs(f"{called} belongs to another program. Choose another file.")
    if version > FORMAT:
        raise NotOurs(
            f"{called} was written by a newer Babble (format {version}; this one reads up "
            f"to {FORMAT}). Upgrade Babble."
        )
    return version


def _bring_up_to_date(db: Db, on_upgrade: Callable[[int], None]) -> None:
    """In one transaction, so that a kill leaves the database as it was."""
    from bot.store import format_1

    with writing(db):
        found = format_of(db)  # another program may have been quicker
        if found == 0:
            _create(db)
        elif found == 1:
            format_1.set_aside(db)
            _create(db)
            format_1.convert(db, on_upgrade)
    if found == 1:
        _shrink(db)


def _create(db: Db) -> None:
    # Not executescript, which would commit and so give up the lock before it starts.
    for statement in _SCHEMA.read_text("utf-8").split(";\n"):
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT}")


def _shrink(db: Db) -> None:
    """Give the space of the old tables back, if there is room to. Otherwise it is used again."""
    db.execute("PRAGMA temp_store = FILE")  # the copy may be larger than the memory
    with suppress(Unavailable), explained():
        db.execute("VACUUM")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    configure(db)
