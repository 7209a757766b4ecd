"""The database as a file: emptying its log, checking, copying, encrypting and replacing it."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from bot.errors import BabbleError, StoreError, Unavailable
from bot.store.database.connection import Db, Location, driver_for, explained, number, writing
from bot.store.opening import APPLICATION_ID, connect, format_of, look_into

ALONE_PATIENCE = 1.0  # seconds, in which a command that only looks is done
_PLAIN_START = b"SQLite format 3"
_SIDE_FILES = ("-wal", "-shm", "-journal")


def empty_log(db: Db) -> bool:
    """Drop the old versions of pages. False if a long read, such as a backup, still needs them."""
    with explained():
        return not number(db, "PRAGMA wal_checkpoint(TRUNCATE)")


def integrity_problems(db: Db) -> list[str]:
    return [problem for (problem,) in db.execute("PRAGMA integrity_check(5)") if problem != "ok"]


def is_plain(path: Path) -> bool:
    """Ask before connecting: closing a file drops the locks that this process has on it."""
    with path.open("rb") as file:
        return file.read(len(_PLAIN_START)) == _PLAIN_START


def keep_others_out(db: Db) -> None:
    """Until the connection is closed. It fails if another program has the database open."""
    try:
        with explained():
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
        with writing(db):
            pass
    except Unavailable as error:
        if "locked" in str(error.__cause__):
            raise Unavailable(
                "The database is in use. Stop the bot, and any other babble command, first."
            ) from None
        raise


def back_up(location: Location, target: Path) -> Path:
    """Write a consistent copy with the same key and format. In a folder it gets a dated name."""
    is_folder = target.is_dir()
    if not is_folder:
        _refuse_to_overwrite(target)
    with closing(look_into(location)) as db, _draft(target, is_folder) as draft:
        with explained():
            format_of(db)
            db.execute("VACUUM INTO ?", (str(draft),))
        if is_folder:
            return _publish_numbered(draft, lambda more: target / _dated(location.path, more))
        _publish(draft, target)
        return target


def _dated(database: Path, more: str) -> str:
    return f"{database.stem}-{time.strftime('%Y-%m-%d-%H%M%S')}{more}.db"


def encrypt(location: Location) -> None:
    """Replace a plain database by an encrypted one."""
    driver = driver_for(location.key)
    path = location.path.resolve()  # replacing a link would leave the plain file behind
    if not is_plain(path):
        raise BabbleError(f"{path} is encrypted already, or is not a database.")
    with closing(look_into(Location(path), ALONE_PATIENCE)) as db:
        keep_others_out(db)  # so that a running bot's database is not upgraded under it
    connect(Location(path)).close()
    with _draft(path) as draft:
        db = driver.connect(str(path), timeout=ALONE_PATIENCE, isolation_level=None)
        with explained(), closing(db):
            keep_others_out(db)
            empty_log(db)
            db.execute("ATTACH ? AS encrypted KEY ?", (str(draft), location.key))
            db.execute("SELECT sqlcipher_export('encrypted')")
            db.execute(f"PRAGMA encrypted.user_version = {number(db, 'PRAGMA user_version')}")
            db.execute(f"PRAGMA encrypted.application_id = {APPLICATION_ID}")
            db.execute("PRAGMA encrypted.journal_mode = WAL")  # or it would pass for a backup
        replace(path, draft)


@contextmanager
def working_copy(backup: Path, database: Path) -> Iterator[Path]:
    """A copy of a backup, beside the database. Hold the lock, since its name is always the same."""
    draft = discard_working_copy(database)
    try:
        for suffix in ("", "-wal"):  # a database that was moved away by hand may have a log
            if (source := Path(f"{backup.resolve()}{suffix}")).exists():
                (copy := Path(f"{draft}{suffix}")).touch(mode=0o600)
                try:
                    shutil.copyfile(source, copy)
                except OSError as error:
                    raise StoreError(f"Cannot copy {backup}: {error.strerror}.") from error
        yield draft
    finally:
        discard_working_copy(database)


def discard_working_copy(database: Path) -> Path:
    """One that a kill has left holds text that may since have been forgotten. Returns its path."""
    _remove(draft := Path(f"{database.resolve()}-restore.partial"), "", *_SIDE_FILES)
    return draft


def replace(database: Path, draft: Path) -> None:
    """Neither may be open."""
    _sync(draft)
    _remove(database, *_SIDE_FILES)  # SQLite would apply an old log to the new file
    draft.replace(database)


def set_aside(database: Path) -> Path:
    database.chmod(0o600)
    return _publish_numbered(database, lambda more: Path(f"{database}-unreadable{more}"))


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """An empty file that appears at `path` whole or not at all, and overwrites nothing."""
    _refuse_to_overwrite(path)
    with _draft(path) as draft:
        yield draft
        _publish(draft, path)


def _refuse_to_overwrite(path: Path) -> None:
    if path.exists():
        raise BabbleError(f"{path} exists already. Choose a new name.")


@contextmanager
def _draft(target: Path, is_folder: bool = False) -> Iterator[Path]:
    """An empty file that only its owner can read."""
    try:
        handle, name = tempfile.mkstemp(".partial", dir=target if is_folder else target.parent)
    except OSError as error:
        raise BabbleError(f"Cannot write to {target}: {error.strerror}.") from error
    os.close(handle)
    try:
        yield Path(name)
    finally:
        _remove(Path(name), "", *_SIDE_FILES)


def _publish(draft: Path, path: Path) -> None:
    _sync(draft)
    path.touch(mode=0o600, exist_ok=False)  # takes the name, unless another program was quicker
    draft.replace(path)


def _publish_numbered(draft: Path, named: Callable[[str], Path]) -> Path:
    for attempt in count(1):
        with suppress(FileExistsError):
            _publish(draft, path := named(f"_{attempt}" if attempt > 1 else ""))
            break
    return path


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _remove(path: Path, *suffixes: str) -> None:
    for suffix in suffixes:
        Path(f"{path}{suffix}").unlink(missing_ok=True)
