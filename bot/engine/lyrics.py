"""The bundled lyrics, learned on first use into a database of their own, in memory."""

from functools import cache
from pathlib import Path

from bot.engine.learn import learn
from bot.model import LOCAL_SERVER, LYRICS, Message
from bot.store import sources
from bot.store.connection import Db, connect_in_memory
from bot.store.ledger import changing

_FOLDER = Path(__file__).parents[1] / "resources" / "lyrics"


def lines() -> list[str]:
    return [
        line
        for path in sorted(_FOLDER.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
        if line and not line.startswith("[")
    ]


@cache
def database() -> Db:
    db = connect_in_memory()
    with changing(db) as ledger:
        messages = [Message(number, line) for number, line in enumerate(dict.fromkeys(lines()))]
        learn(ledger, LOCAL_SERVER, sources.ensure(db, LOCAL_SERVER, LYRICS), messages)
    return db
