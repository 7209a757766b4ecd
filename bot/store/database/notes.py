"""Small facts about the database as a whole. schema.sql lists them."""

from bot.store.database.connection import Db


def get(db: Db, name: str) -> str:
    row = db.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else ""


def put(db: Db, name: str, value: str) -> None:
    db.execute("REPLACE INTO notes VALUES (?, ?)", (name, value))
