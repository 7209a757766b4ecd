"""What moderators keep the bot from saying: the blocklist, and a timed silence."""

from bot.engine.usecase import reads, writes
from bot.errors import BabbleError
from bot.store import servers
from bot.store.chosen import consent
from bot.store.scope import Store
from bot.text.blocking.blocklist import entry_key

MOST_BLOCKED = 5_000
LONGEST_PHRASE = 100


@writes
def block(store: Store, phrases: str) -> int:
    """Block comma-separated words and phrases. Returns how many are new."""
    known = set(map(entry_key, consent.blocked(store)))
    new = [phrase for key, phrase in _entries(phrases).items() if key not in known]
    if len(known) + len(new) > MOST_BLOCKED:
        raise BabbleError(f"A blocklist holds at most {MOST_BLOCKED:,} entries.")
    for phrase in new:
        consent.block(store, phrase)
    return len(new)


@writes
def unblock(store: Store, phrases: str) -> int:
    unwanted = _entries(phrases)
    found = [phrase for phrase in consent.blocked(store) if entry_key(phrase) in unwanted]
    for phrase in found:
        consent.unblock(store, phrase)
    return len(found)


@reads
def blocked(store: Store) -> list[str]:
    return sorted(consent.blocked(store), key=str.casefold)


def _entries(phrases: str) -> dict[str, str]:
    entries = {entry_key(each): each for each in map(str.strip, phrases.split(",")) if each}
    if not entries or "" in entries or max(map(len, entries.values())) > LONGEST_PHRASE:
        raise BabbleError(
            "Nothing changed: each entry needs a word or an emoji, and at most "
            f"{LONGEST_PHRASE} characters. Put commas between entries."
        )
    return entries


@writes
def mute(store: Store, until: int) -> None:
    servers.mute(store, until)
