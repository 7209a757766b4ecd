"""What moderators keep the bot from saying: the blocklist, and a timed silence."""

from bot.errors import BabbleError
from bot.store import consent, servers
from bot.store.connection import Db
from bot.store.ledger import Ledger
from bot.text.blocklist import pieces

MOST_BLOCKED = 5_000
LONGEST_PHRASE = 100


def block(ledger: Ledger, server: int, phrases: str) -> int:
    """Block comma-separated words and phrases. Returns how many are new."""
    entries = _entries(phrases)
    known = consent.blocked(ledger.db, server).keys()
    if len(known | entries.keys()) > MOST_BLOCKED:
        raise BabbleError(f"A blocklist holds at most {MOST_BLOCKED:,} entries.")
    for matched, phrase in entries.items():
        consent.block(ledger.db, server, matched, phrase)
    return len(entries.keys() - known)


def unblock(ledger: Ledger, server: int, phrases: str) -> int:
    return sum(consent.unblock(ledger.db, server, matched) for matched in _entries(phrases))


def blocked(db: Db, server: int) -> list[str]:
    return list(consent.blocked(db, server).values())


def _entries(phrases: str) -> dict[tuple[str, ...], str]:
    entries = {pieces(each): each for each in map(str.strip, phrases.split(",")) if each}
    if not entries or () in entries or max(map(len, entries.values())) > LONGEST_PHRASE:
        raise BabbleError(
            "Nothing changed: each entry needs a word or an emoji, and at most "
            f"{LONGEST_PHRASE} characters. Put commas between entries."
        )
    return entries


def mute(ledger: Ledger, server: int, until: int) -> None:
    servers.mute(ledger.db, server, until)
