"""The lock that a running bot holds. The system gives it up when the process ends, however."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.errors import StoreError

_PATIENCE = 1.0  # seconds; `is_held` takes the lock too, for a moment


def beside(database: Path, suffix: str) -> Path:
    """The same file, by whichever link the database is reached."""
    return Path(f"{database.resolve()}-{suffix}")


@contextmanager
def held(database: Path, refusal: str) -> Iterator[None]:
    lock = FileLock(path := beside(database, "lock"), mode=0o600)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(_PATIENCE)
    except Timeout:
        raise StoreError(refusal) from None
    except OSError as error:
        raise StoreError(
            f"Cannot write {path}: {error.strerror}. Check BABBLE_DB and its permissions."
        ) from error
    try:
        yield
    finally:
        lock.release()


def is_held(database: Path) -> bool:
    # A lock file that another user, such as root, made by asking would keep the bot out.
    if not (path := beside(database, "lock")).exists():
        return False
    try:
        with FileLock(path, timeout=0, mode=0o600):
            return False
    except Timeout:
        return True
