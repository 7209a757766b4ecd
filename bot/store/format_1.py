"""Converting a database of format 1, which had a row for each message and for each token.

Its records are turned back into text and learned anew, so its counts are not needed.
"""

from collections.abc import Callable, Iterator
from itertools import groupby

import numpy as np

from bot.model import EARLIEST, LATEST, Message
from bot.readers import Readers
from bot.store.chosen import channels
from bot.store.chosen.channels import Channel, Choice, Kind, Seal
from bot.store.chosen.consent import Rule
from bot.store.database.connection import Db, number
from bot.store.learned import imports, ledger
from bot.store.learned.memory import Memory
from bot.store.scope import Store
from bot.text.clean import clean
from bot.text.tokens import untokenize
from bot.volumes import making

_TABLES = (
    *("servers", "channels", "sources", "chains", "tokens", "pages", "messages", "imports"),
    *("forgotten_messages", "forget_rules", "imitation_refusals", "blocklist", "scans", "notes"),
)
# It did not note who had asked, so a member's forgetting is told by its shape, in doubt for it.
_COPIES = {
    "servers": "*",
    "sources": "*",
    "imitation_refusals": "*",
    "scans": "*",
    "notes": "*",
    "blocklist": "server, phrase",
    "forgotten_messages": "server, id, 1",
    "forget_rules": f"""server, author, channel, first, last,
                        author AND NOT channel AND first = {EARLIEST}""",
    "imports": """id, (SELECT server FROM sources WHERE id = source), source, file, digest, style,
                  messages, 0, 0, 0""",
}
_WORTH_TELLING = 20_000  # messages, which take about a second
_ROWS_AT_ONCE = 10_000
_IDS_IN_A_QUERY = 900  # SQLite before 3.32 takes 999 parameters


def set_aside(db: Db) -> None:
    for table in _TABLES:
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")


def convert(db: Db, on_progress: Callable[[int], None]) -> None:
    for table, columns in _COPIES.items():
        db.execute(f"REPLACE INTO {table} SELECT {columns} FROM old_{table}")
    db.execute("DELETE FROM notes WHERE name = 'scrub'")
    memory, done = Memory(0), 0
    total = number(db, "SELECT count(*) FROM old_messages")
    for server, source in db.execute("SELECT server, id FROM sources").fetchall():
        for converted in _convert_source(Store(db, server, memory), source):
            before, done = done, done + converted
            if total >= _WORTH_TELLING and 10 * done // total > 10 * before // total:
                on_progress(10 * (10 * done // total))
    for server, *row in db.execute("SELECT * FROM old_channels").fetchall():
        if channel := _channel(*row):
            channels.save(Store(db, server, memory), channel)
    for table in _TABLES:
        db.execute(f"DROP TABLE old_{table}")


def _channel(
    channel_id: int,
    parent: int,
    audience: str,
    share: int,
    learning_since: int,
    heard_until: int,
    chance: float,
    _moving: int,
) -> Channel | None:
    """None for a row that only an import may have made. The bot tells of the real ones again."""
    seal = Seal.AGE_RESTRICTED if audience == "age-restricted" else Seal.NONE
    if not (heard_until or chance or seal):
        return None
    return Channel(
        channel_id,
        Kind.PRIVATE_THREAD if parent else Kind.CHANNEL,
        parent,
        Readers() if audience == "everyone" else None,
        seal,
        bool(share and heard_until),
        learning_since,
        heard_until,
        chance,
        Choice.ON if learning_since else Choice.OFF if heard_until else Choice.NONE,
    )


def _convert_source(store: Store, source: int) -> Iterator[int]:
    """Yields how many messages each step has dealt with."""
    query = (
        "SELECT author, channel, first, last FROM old_forget_rules WHERE server = ? AND sweeping"
    )
    half_swept = [Rule(*row) for row in store.db.execute(query, (store.server,)).fetchall()]
    for import_id, pairs in groupby(_messages(store, source), lambda pair: pair[0]):
        for messages in making.batches(message for _, message in pairs):
            volume = making.from_messages(messages)
            if import_id:
                volume = making.imported(volume, {0: import_id})
            kept = np.ones(len(messages), np.bool_)
            for rule in half_swept:
                kept &= ~rule.of_stored().covers(volume.headers)
            if kept.any():
                whole = volume if kept.all() else making.merged([making.excerpt(volume, kept)])
                ledger.shelve(store, source, whole)
            if import_id:
                _keep_shares(store, import_id, {message.home for message in messages})
            yield len(messages)
        store.untidy = True
        while store.untidy:
            store.untidy = False
            ledger.tidy(store)


def _keep_shares(store: Store, import_id: int, homes: set[int]) -> None:
    query = (
        "SELECT audience, share FROM old_channels WHERE server = ? AND id = ? AND NOT heard_until"
    )
    for home in homes:
        for audience, share in store.db.execute(query, (store.server, home)).fetchall():
            if share or audience == "everyone":
                imports.share(store, import_id, [home], chosen=bool(share))


def _messages(store: Store, source: int) -> Iterator[tuple[int, Message]]:
    """Each with its import, import by import."""
    db = store.db
    query = "SELECT id, parent, learning_since FROM old_channels WHERE server = ?"
    settings = db.execute(query, (store.server,)).fetchall()
    private_threads = {channel for channel, parent, _ in settings if parent}
    learning_since = {channel: since or LATEST for channel, _, since in settings}
    # Only ids are sorted, since SQLite sorts in memory here.
    rows = db.execute(
        """SELECT message.import, chain, message.id, author, channel, thread, edited, tokens
           FROM (SELECT id FROM old_messages WHERE source = :source
                 ORDER BY import, id LIMIT -1) AS turn
           CROSS JOIN old_messages AS message ON source = :source AND message.id = turn.id""",
        {"source": source},
    )
    while some := rows.fetchmany(_ROWS_AT_ONCE):
        spellings = {
            chain: _spellings(db, chain, b"".join([row[-1] for row in some if row[1] == chain]))
            for chain in {row[1] for row in some}
        }
        for import_id, chain, message_id, author, channel, thread, edited, tokens in some:
            private = thread in private_threads
            past = message_id < learning_since.get(thread if private else channel, LATEST)
            text = _text(tokens, spellings[chain])
            yield (
                import_id,
                Message(
                    message_id, text, author, channel, thread, private, edited=edited, past=past
                ),
            )


def _spellings(db: Db, chain: int, tokens: bytes) -> dict[int, str]:
    ids = np.unique(np.frombuffer(tokens, "<u4")).tolist()
    found: dict[int, str] = {}
    for start in range(0, len(ids), _IDS_IN_A_QUERY):
        some = ids[start : start + _IDS_IN_A_QUERY]
        query = f"""SELECT id, coalesce(spelling, key) FROM old_tokens
                    WHERE chain = ? AND id IN ({",".join("?" * len(some))})"""
        found.update(db.execute(query, (chain, *some)).fetchall())
    return found


def _text(tokens: bytes, spellings: dict[int, str]) -> str:
    """From token ids with a zero after each line. Cleaning takes out the secrets that it kept."""
    lines: list[list[str]] = [[]]
    for token in np.frombuffer(tokens, "<u4").tolist():
        if not token:
            lines.append([])
        elif token in spellings:
            lines[-1].append(spellings[token])
    return clean("\n".join(map(untokenize, lines)))
