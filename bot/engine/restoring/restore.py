"""Putting a backup in place. All the work is done on a copy, which then replaces the database."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from bot.engine import copies, membership, operate
from bot.engine.restoring import carry_over
from bot.engine.restoring.later import Later, gather, salvage, standpoint
from bot.engine.running.session import Session
from bot.engine.usecase import erases
from bot.errors import BabbleError, Unavailable
from bot.model import LOCAL_SERVER
from bot.store import opening, roster, servers
from bot.store.chosen import choices
from bot.store.database import files, lock
from bot.store.database.connection import Location, attach, explained
from bot.store.opening import NotOurs
from bot.store.scope import Store

RUNNING = "The bot is running. Stop it first."


class Replaced(Enum):
    """What was in the database's place."""

    SOUND = auto()
    MISSING = auto()
    DAMAGED = auto()
    UNREADABLE = auto()  # it may only need another key


@dataclass
class Restoration:
    found: Replaced = Replaced.SOUND
    forgotten: int = 0  # messages in the backup that have been forgotten since
    choices_lost: list[int] = field(default_factory=list)  # servers, as are the next two
    edits_lost: list[int] = field(default_factory=list)
    left_out: list[int] = field(default_factory=list)
    set_aside: Path | None = None


def restore(location: Location, backup: Path, on_upgrade: Callable[[int], None]) -> Restoration:
    path, outcome = location.path.resolve(), Restoration()
    if path.exists() and backup.samefile(path):
        raise BabbleError(f"{backup} is the database itself. Name a backup.")
    with lock.held(path, RUNNING), files.working_copy(backup, path) as draft:
        with (
            _checked(Location(draft, location.key), backup, on_upgrade) as restored,
            _present(Location(path, location.key), outcome, on_upgrade) as present,
        ):
            _carry_over(present, restored, path, outcome)
            # Discord may have other commands by now, so have them sent again.
            restored.call(operate.note_synced_commands, LOCAL_SERVER, "", {})
            restored.call(copies.renew_witness, LOCAL_SERVER, path)
            restored.wipe(LOCAL_SERVER)  # which also moves all of its log into the file
        if outcome.found is Replaced.UNREADABLE:
            outcome.set_aside = files.set_aside(path)
        files.replace(path, draft)
    return outcome


@contextmanager
def _checked(draft: Location, backup: Path, on_upgrade: Callable[[int], None]) -> Iterator[Session]:
    """The backup's copy, upgraded and encrypted as the database is to be."""
    attach(draft, 0).close()  # a missing SQLCipher or an old SQLite is not the backup's fault
    is_plain = files.is_plain(draft.path)
    if is_plain:
        cause = "it is damaged"
    elif draft.key:
        cause = "it was made with another BABBLE_DB_KEY, or is damaged or no backup"
    else:
        cause = "it is encrypted and BABBLE_DB_KEY is not set, or it is no backup"
    with ExitStack() as exits:
        try:
            with closing(attach(Location(draft.path) if is_plain else draft, 0)) as db, explained():
                is_sound = opening.format_of(db, str(backup)) and not files.integrity_problems(db)
            if is_sound:
                if is_plain and draft.key:
                    files.encrypt(draft)
                session = Session(exits.enter_context(closing(opening.connect(draft, on_upgrade))))
                known = session.call(operate.all_servers, LOCAL_SERVER)
                is_sound = not any(session.call(operate.check_counts, n).damage for n in known)
        except (NotOurs, Unavailable, OSError):
            raise
        except Exception:  # a damaged file can give any error
            is_sound = False
        if not is_sound:
            raise BabbleError(f"{backup} cannot be restored: {cause}. Nothing has changed.")
        yield session


@contextmanager
def _present(
    location: Location, outcome: Restoration, on_upgrade: Callable[[int], None]
) -> Iterator[Session | None]:
    """The database that is being replaced, unless it cannot be opened. Nobody else can use it."""
    if not (location.path.exists() and location.path.stat().st_size):
        outcome.found = Replaced.MISSING
        yield None
        return
    is_plain = files.is_plain(location.path)
    as_it_is = Location(location.path) if is_plain else location
    with closing(attach(as_it_is, files.ALONE_PATIENCE)) as db:
        try:
            files.keep_others_out(db)
            opening.prepare(db, on_upgrade)
        except (NotOurs, Unavailable):
            raise
        except Exception:  # a damaged file can give any error
            outcome.found = Replaced.DAMAGED if is_plain else Replaced.UNREADABLE
        yield Session(db) if outcome.found is Replaced.SOUND else None


def _carry_over(
    present: Session | None, restored: Session, path: Path, outcome: Restoration
) -> None:
    known = set(restored.call(operate.all_servers, LOCAL_SERVER))
    is_trusted = False
    if present:
        whole = present.store(LOCAL_SERVER)
        if salvage(whole, choices.are_sound):
            is_trusted = salvage(whole, lambda store: not copies.is_copy(store, path)) or False
        else:
            outcome.found = Replaced.DAMAGED
        for server, stamp in (salvage(whole, _departures) or {}).items():
            if restored.call(_depart, server, stamp):
                outcome.left_out.append(server)
        known.update(salvage(whole, operate.all_servers) or salvage(whole, membership.joined) or ())
    for server in sorted(each for each in known if isinstance(each, int)):  # damage makes nulls
        later = Later()
        if present:
            later = gather(present.store(server), restored.call(standpoint, server), is_trusted)
        forgotten, is_lost = restored.call(carry_over.apply, server, later)
        outcome.forgotten += forgotten
        if is_lost:
            outcome.choices_lost.append(server)
        if not later.has_all_edits:
            outcome.edits_lost.append(server)
        if later.is_damaged:
            outcome.found = Replaced.DAMAGED


def _departures(store: Store) -> dict[int, int]:
    return roster.departures(store.db)


@erases
def _depart(store: Store, stamp: int) -> bool:
    """Delete a server that has departed since the backup. False if the backup has none such."""
    if _departures(store).get(store.server) == stamp:
        return False
    was_there = store.server in servers.with_data(store.db)
    servers.drop(store)
    roster.mark_departed(store, stamp)
    return was_there
