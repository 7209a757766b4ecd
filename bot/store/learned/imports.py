"""The files that were imported or are being read, and which of their channels are shared."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from bot.model import Style
from bot.store.database.connection import Db
from bot.store.learned import ledger, shelf
from bot.store.learned.stored import Shelved, State
from bot.store.scope import Store


@dataclass(frozen=True)
class Import:
    id: int
    source: int
    file: str
    digest: str
    style: Style
    messages: int  # that it added
    ticket: int  # zero unless its file is being read


def _select(store: Store, condition: str, *values: object) -> list[Import]:
    rows = store.db.execute(
        f"""SELECT id, source, file, digest, style, messages, ticket FROM imports
            WHERE server = ? AND {condition} ORDER BY id""",
        (store.server, *values),
    )
    return [
        Import(import_id, source, file, digest, Style(style), messages, ticket)
        for import_id, source, file, digest, style, messages, ticket in rows
    ]


def finished(store: Store) -> list[Import]:
    return _select(store, "messages")


def of_file(store: Store, source: int, digest: str) -> Import | None:
    return next(iter(_select(store, "source = ? AND digest = ?", source, digest)), None)


def exist(store: Store) -> bool:
    return bool(
        store.db.execute("SELECT 1 FROM imports WHERE server = ?", [store.server]).fetchone()
    )


def messages_by_style(store: Store, source: int) -> dict[Style, int]:
    rows = store.db.execute(
        "SELECT style, sum(messages) FROM imports WHERE server = ? AND source = ? GROUP BY style",
        (store.server, source),
    )
    return {Style(style): messages for style, messages in rows}


def begin(
    store: Store, source: int, file: str, digest: str, style: Style, is_upload: bool, now: int
) -> Import:
    """Give a file a new ticket. What an earlier reading of it has left unfinished is discarded."""
    if earlier := of_file(store, source, digest):
        end(store, earlier, 0)
    if not of_file(store, source, digest):
        store.db.execute(
            "INSERT INTO imports (server, source, file, digest, style) VALUES (?, ?, ?, ?, ?)",
            (store.server, source, file, digest, style),
        )
    store.db.execute(
        """UPDATE imports SET ticket = ?, is_upload = ?, touched = ?
           WHERE server = ? AND source = ? AND digest = ?""",
        (secrets.randbits(62) + 1, is_upload, now, store.server, source, digest),
    )
    return _select(store, "source = ? AND digest = ?", source, digest)[0]


def touch(store: Store, begun: Import, now: int) -> bool:
    """Note that an import is still going on. False if its ticket no longer holds."""
    query = "UPDATE imports SET touched = ? WHERE id = ? AND ticket = ?"
    return store.db.execute(query, (now, begun.id, begun.ticket)).rowcount > 0


def staged(store: Store, begun: Import) -> list[Shelved]:
    found = shelf.volumes(store, begun.source, State.STAGED)
    return [volume for volume in found if volume.row.import_id == begun.id]


def end(store: Store, begun: Import, added: int) -> None:
    """Hand the ticket back. What is still staged is discarded, and an empty import with it."""
    query = "UPDATE imports SET ticket = 0, messages = messages + ? WHERE id = ? AND ticket = ?"
    if store.db.execute(query, (added, begun.id, begun.ticket)).rowcount:
        ledger.discard(store, staged(store, begun))
        if _select(store, "id = ? AND NOT messages", begun.id):
            drop(store, begun.id)


def abandoned(store: Store, touched_before: int, uploads: bool) -> list[Import]:
    """Those that have made no progress since a time, and if asked all that the bot was reading."""
    return _select(store, "ticket AND (touched < ? OR (is_upload AND ?))", touched_before, uploads)


def servers_importing(db: Db) -> list[int]:
    return [server for (server,) in db.execute("SELECT DISTINCT server FROM imports WHERE ticket")]


def drop(store: Store, import_id: int) -> None:
    values = store.server, import_id
    store.db.execute("DELETE FROM imports WHERE server = ? AND id = ?", values)
    store.db.execute("DELETE FROM import_shares WHERE server = ? AND import_id = ?", values)


def share(store: Store, import_id: int, homes: Iterable[int], *, chosen: bool) -> None:
    store.db.executemany(
        """INSERT INTO import_shares VALUES (?, ?, ?, ?)
           ON CONFLICT (server, import_id, home)
           DO UPDATE SET chosen = chosen OR excluded.chosen""",
        [(store.server, import_id, home, chosen) for home in homes],
    )


def shares(store: Store) -> dict[tuple[int, int], bool]:
    """For an import and a channel in it: whether an admin chose to share that, or the file did."""
    query = "SELECT import_id, home, chosen FROM import_shares WHERE server = ?"
    rows = store.db.execute(query, (store.server,))
    return {(import_id, home): bool(chosen) for import_id, home, chosen in rows}


def unshare(store: Store, home: int) -> None:
    query = "DELETE FROM import_shares WHERE server = ? AND home = ?"
    store.db.execute(query, (store.server, home))
