"""A server's sources, their chains, and the files that were imported into them."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.model import Style
from bot.store import upkeep
from bot.store.connection import Db, listed, number
from bot.text.tokens import letters


@dataclass(frozen=True)
class Chain:
    id: int
    source: int
    room: int
    messages: int
    words: int
    lines: int
    transitions: int


@dataclass(frozen=True)
class Import:
    id: int
    source: str
    file: str
    messages: int


def find(db: Db, server: int, name: str) -> int:
    """A source's id, or zero."""
    return number(db, "SELECT id FROM sources WHERE server = ? AND name = ?", server, name)


def ensure(db: Db, server: int, name: str) -> int:
    return find(db, server, name) or number(
        db, "INSERT INTO sources (server, name) VALUES (?, ?) RETURNING id", server, name
    )


def named(db: Db, server: int) -> dict[str, int]:
    return dict(
        db.execute("SELECT name, id FROM sources WHERE server = ? ORDER BY name", (server,))
    )


def drop(db: Db, source: int) -> None:
    for table in ("tokens", "pages"):
        db.execute(
            f"DELETE FROM {table} WHERE chain IN (SELECT id FROM chains WHERE source = ?)",
            (source,),
        )
    for table in ("messages", "chains", "imports"):
        db.execute(f"DELETE FROM {table} WHERE source = ?", (source,))
    db.execute("DELETE FROM sources WHERE id = ?", (source,))
    upkeep.owe_scrub(db)


def chains(db: Db, source: int, rooms: Collection[int] | None = None) -> list[Chain]:
    """The chains of a source that hold something: those of `rooms`, or all."""
    rows = db.execute("SELECT * FROM chains WHERE source = ? AND messages ORDER BY room", (source,))
    return [
        chain for row in rows if (chain := Chain(*row)) and (rooms is None or chain.room in rooms)
    ]


def ensure_chain(db: Db, source: int, room: int) -> Chain:
    row = db.execute(
        "SELECT * FROM chains WHERE source = ? AND room = ?", (source, room)
    ).fetchone()
    row = (
        row
        or db.execute(
            "INSERT INTO chains (source, room) VALUES (?, ?) RETURNING *", (source, room)
        ).fetchone()
    )
    return Chain(*row)


def distinct_words(db: Db, heard: list[Chain]) -> int:
    """The number of different words in several chains, which may have some in common."""
    largest, *others = sorted(heard, key=lambda chain: -chain.words)
    rows = db.execute(
        """SELECT DISTINCT key FROM tokens AS other
           WHERE chain IN (SELECT value FROM json_each(?)) AND NOT EXISTS (SELECT 1
               FROM tokens INDEXED BY tokens_by_key WHERE chain = ? AND key = other.key)""",
        (listed(chain.id for chain in others), largest.id),
    )
    return largest.words + sum(1 for (key,) in rows if letters(key))


def style(db: Db, source: int) -> Style:
    """The style of most of a source's messages."""
    rows = db.execute(
        """SELECT style FROM imports WHERE source = ?1 GROUP BY style
           HAVING 2 * sum(messages) > (SELECT sum(messages) FROM chains WHERE source = ?1)""",
        (source,),
    )
    return next((Style(name) for (name,) in rows), Style.CHAT)


def imports(db: Db, server: int) -> list[Import]:
    rows = db.execute(
        """SELECT imports.id, name, file, messages FROM imports
           JOIN sources ON sources.id = source WHERE server = ? ORDER BY imports.id""",
        (server,),
    )
    return [Import(*row) for row in rows]


def import_of(db: Db, source: int, digest: str) -> tuple[int, Style] | None:
    query = "SELECT id, style FROM imports WHERE source = ? AND digest = ?"
    row = db.execute(query, (source, digest)).fetchone()
    return (row[0], Style(row[1])) if row else None


def begin_import(db: Db, source: int, file: str, digest: str, style: Style) -> int:
    return number(
        db,
        "INSERT INTO imports (source, file, digest, style) VALUES (?, ?, ?, ?) RETURNING id",
        *(source, file, digest, style.value),
    )


def finish_import(db: Db, import_id: int, messages: int) -> None:
    db.execute("UPDATE imports SET messages = messages + ? WHERE id = ?", (messages, import_id))
    db.execute("DELETE FROM imports WHERE id = ? AND NOT messages", (import_id,))


def drop_import(db: Db, import_id: int) -> None:
    db.execute("DELETE FROM imports WHERE id = ?", (import_id,))
