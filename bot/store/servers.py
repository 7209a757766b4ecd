"""Servers as wholes: whether the bot is in them, and deleting or moving all their data."""

from bot.errors import BabbleError
from bot.store import sources
from bot.store.connection import Db, number

_SETTINGS = (
    "channels",
    "forgotten_messages",
    "forget_rules",
    "imitation_refusals",
    "blocklist",
    "scans",
)


def with_data(db: Db) -> list[int]:
    tables = " UNION ".join(f"SELECT server FROM {table}" for table in ("sources", *_SETTINGS))
    return [server for (server,) in db.execute(f"SELECT id FROM servers UNION {tables}")]


def joined(db: Db) -> list[int]:
    return [server for (server,) in db.execute("SELECT id FROM servers WHERE joined")]


def left_at(db: Db, server: int) -> int:
    return number(db, "SELECT left_at FROM servers WHERE id = ?", server)


def mark_present(db: Db, server: int) -> None:
    db.execute(
        """INSERT INTO servers (id, joined) VALUES (?, 1)
           ON CONFLICT (id) DO UPDATE SET joined = 1, left_at = 0 WHERE left_at OR NOT joined""",
        (server,),
    )


def mark_left(db: Db, server: int, now: int) -> None:
    db.execute("UPDATE servers SET left_at = ? WHERE id = ?", (now, server))


def muted_until(db: Db) -> dict[int, int]:
    return dict(db.execute("SELECT id, muted_until FROM servers WHERE muted_until"))


def mute(db: Db, server: int, until: int) -> None:
    db.execute(
        """INSERT INTO servers (id, muted_until) VALUES (?1, ?2)
           ON CONFLICT (id) DO UPDATE SET muted_until = ?2""",
        (server, until),
    )


def drop(db: Db, server: int) -> None:
    for source in sources.named(db, server).values():
        sources.drop(db, source)
    for table in _SETTINGS:
        db.execute(f"DELETE FROM {table} WHERE server = ?", (server,))
    db.execute("DELETE FROM servers WHERE id = ?", (server,))


def copy(db: Db, target: Db, server: int) -> None:
    """Write all of a server's rows into another database, where nothing of it may be yet."""
    existing = sources.named(target, server).values()
    if any(sources.chains(target, source) for source in existing):
        raise BabbleError(
            f"The other database already holds text of server {server}. Clear it there with "
            f"`babble forget --everything --server {server}` if it is not needed."
        )
    for source in existing:  # a bot that has only seen the server may have made an empty one
        sources.drop(target, source)
    # The local ids are shifted past the ones that the other database has in use.
    values = {"server": server} | {
        table: number(target, f"SELECT max(id) FROM {table}")
        for table in ("sources", "chains", "imports")
    }
    its_sources = "source IN (SELECT id FROM sources WHERE server = :server)"
    its_chains = f"chain IN (SELECT id FROM chains WHERE {its_sources})"
    queries = dict.fromkeys(_SETTINGS, ("*", "server = :server")) | {
        "servers": ("*", "id = :server"),
        "sources": ("id + :sources, server, name", "server = :server"),
        "chains": (
            "id + :chains, source + :sources, room, messages, words, lines, transitions",
            its_sources,
        ),
        "imports": ("id + :imports, source + :sources, file, digest, style, messages", its_sources),
        "tokens": ("chain + :chains, id, key, spelling, count", its_chains),
        "pages": ("NULL, chain + :chains, last, size, total, data", its_chains),
        "messages": (
            """source + :sources, id, chain + :chains, author, channel, thread, edited,
               iif(import, import + :imports, 0), tokens""",
            its_sources,
        ),
    }
    for table, (columns, condition) in queries.items():
        rows = db.execute(f"SELECT {columns} FROM {table} WHERE {condition}", values)
        marks = ",".join("?" * len(rows.description))
        target.executemany(f"REPLACE INTO {table} VALUES ({marks})", rows)
