"""The database's servers: listing them, and speaking up when a command may mean another."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from bot.cli.console import counted, database, note, show
from bot.engine import membership, overview
from bot.engine.overview import Holdings, Known
from bot.engine.running import steps
from bot.engine.running.session import Session
from bot.errors import BabbleError, StoreError
from bot.model import LOCAL_SERVER
from bot.settings import Settings
from bot.store import opening
from bot.store.database.connection import explained

_MOST_NAMED = 5
_PATIENCE = 1.0  # seconds


def doubt(session: Session, server: int) -> str:
    """Why this may not be the server that was meant, or nothing."""
    known = session.call(overview.known_servers, LOCAL_SERVER)
    others = [
        f"{each} ({_name(each, about.name)})" if about.name else str(each)
        for each, about in known.items()
        if each not in (LOCAL_SERVER, server)
    ]
    listed = ", ".join(others[:_MOST_NAMED])
    if others[_MOST_NAMED:]:
        listed += " and more, which `babble status` lists"
    if server == LOCAL_SERVER:
        advice = f"For one on Discord, add --server and its id: {listed}."
        return f"This is the local server, which only the terminal sees. {advice}" if others else ""
    if server in known and (known[server].joined or not has_been_to_discord(session)):
        return ""
    advice = f"Its servers are {listed}." if others else "Check the id, and BABBLE_DB."
    return f"The bot has not been in server {server}. {advice}"


@contextmanager
def working_in(server: int) -> Iterator[Session]:
    """The database, for a command on one server. Any doubt follows its result or its error."""
    with database() as session:
        found = doubt(session, server)
        try:
            yield session
        except BabbleError as error:
            raise BabbleError(f"{error} {found}".rstrip()) from error
    if found:
        note(found)


def has_been_to_discord(session: Session) -> bool:
    return bool(session.call(membership.joined, LOCAL_SERVER))


def _name(server: int, name: str) -> str:
    return (
        "(local: only the terminal sees it)" if server == LOCAL_SERVER else " ".join(name.split())
    )


def print_table(chosen: Settings, live: Mapping[int, str]) -> None:
    """It only reads, so it waits for no lock. `live` has the names that the running bot knows."""
    path = chosen.database.path
    if path.exists():
        show(f"Database: {path} ({_megabytes(path.stat().st_size)})")
    try:
        rows = list(_rows(chosen, live))
    except StoreError as error:
        show(str(error))
        rows = [(str(server), "?", "?", _name(server, name)) for server, name in live.items()]
    if rows:
        rows.insert(0, ("Server id", "Messages", "Size", "Name"))
        ids, messages, sizes = (max(len(row[column]) for row in rows) for column in range(3))
        show("")
        for row in rows:
            show(f"{row[0]:<{ids}}  {row[1]:>{messages}}  {row[2]:>{sizes}}  {row[3]}")


def _rows(chosen: Settings, live: Mapping[int, str]) -> Iterator[tuple[str, str, str, str]]:
    with closing(opening.look_into(chosen.database, _PATIENCE)) as db:
        with explained():
            if opening.format_of(db) < opening.FORMAT:
                raise StoreError("Its servers' sizes are not known until it has been upgraded.")
        session = Session(db)
        known = steps.read(session.store(LOCAL_SERVER), overview.known_servers)
        for server in sorted({*known, *live}):
            about = known.get(server, Known("", joined=True))
            held = steps.read(session.store(server), overview.holdings)
            name = _name(server, live.get(server) or about.name) or "(name not known)"
            if server != LOCAL_SERVER:
                name += f" [{_standing(chosen, server, about, held)}]"
            yield str(server), f"{held.messages:,}", _megabytes(held.size), name


def _standing(chosen: Settings, server: int, about: Known, held: Holdings) -> str:
    if held.left_at:
        end = time.localtime(held.left_at + membership.GRACE_DAYS * 86_400)
        return f"the bot has left; its data goes on {time.strftime('%Y-%m-%d', end)}"
    if chosen.servers and server not in chosen.servers:
        return "ignored: not in BABBLE_SERVERS"
    if not about.joined:
        return "the bot has not been there"
    if held.size >= chosen.quota:
        return "full: see BABBLE_QUOTA_MB"
    if not held.learning:
        return "learning is off"
    reading = f", reading the history of {held.reading:,}" if held.reading else ""
    return f"learning in {counted(held.learning, 'channel')}{reading}"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e5 else "<0.1 MB"
