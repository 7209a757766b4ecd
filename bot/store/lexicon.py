"""Searching a chain's vocabulary, for autocomplete and for suggestions."""

from bot.store.connection import Db

_LAST_CHARACTER = "\U0010ffff"


def starting_with(db: Db, chain: int, start: str, limit: int) -> list[str]:
    """The most used keys with that start."""
    if not start:
        return _keys(db, "tokens WHERE chain = ? AND length(key) > 3", limit, chain)
    return _keys(
        db,
        "tokens INDEXED BY tokens_by_key WHERE chain = ? AND key >= ? AND key < ?",
        limit,
        *(chain, start, start + _LAST_CHARACTER),
    )


def holding(db: Db, chain: int, part: str, limit: int) -> list[str]:
    return _keys(db, "tokens WHERE chain = ? AND instr(key, ?)", limit, chain, part)


def resembling(db: Db, chain: int, key: str, limit: int) -> list[str]:
    """The most used keys of about the same length that start or end alike."""
    return _keys(
        db,
        """tokens WHERE chain = ? AND length(key) BETWEEN ? AND ?
           AND (unicode(key) = unicode(?) OR substr(key, -2) = ?)""",
        limit,
        *(chain, len(key) - 2, len(key) + 2, key, key[-2:]),
    )


def _keys(db: Db, rows: str, limit: int, *values: object) -> list[str]:
    (keys,) = db.execute(
        f"SELECT group_concat(key, ' ') FROM (SELECT key FROM {rows} ORDER BY count DESC LIMIT ?)",
        (*values, limit),
    ).fetchone()
    return list(dict.fromkeys(keys.split(" "))) if keys else []
