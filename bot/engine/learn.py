"""The one way in which text is learned: live, edited, backfilled or imported."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

from bot.model import LOCAL_SERVER, SERVER, SHARED_ROOM, Message
from bot.store import channels, consent, records, sources
from bot.store.channels import Channel
from bot.store.ledger import Ledger, chunks_of
from bot.store.records import Selection
from bot.text.clean import clean

KNOWN, FORGOTTEN, WORDLESS = "already learned", "forgotten or opted out", "nothing to learn"


def hear(ledger: Ledger, server: int, messages: Sequence[Message]) -> None:
    """Learn from messages and edits as they happen, where learning is on."""
    source = sources.ensure(ledger.db, server, SERVER)
    settings = channels.among(ledger.db, server, {message.home for message in messages})
    stored = records.edit_times(ledger.db, source, [m.id for m in messages if m.edited])
    wanted, newest = [], {}
    for message in messages:
        channel = settings.get(message.home)
        since = channel.learning_since if channel else 0
        if since and (not message.edited or message.id >= since or message.id in stored):
            wanted.append(message)
            newest[message.home] = message.id
        elif message.id in stored and message.edited > stored[message.id]:
            # The old words must go, though the new ones may not be learned.
            ledger.remove(Selection(server, source, [message.id]))
    learn(ledger, server, source, wanted)
    for home, message_id in newest.items():
        channels.mark_heard(ledger.db, server, home, message_id)


def learn_typed(ledger: Ledger, server: int, message: Message) -> None:
    """Learn a line from the terminal, which has no channel to switch on."""
    learn(ledger, server, sources.ensure(ledger.db, server, SERVER), [message])


def learn(
    ledger: Ledger, server: int, source: int, messages: Sequence[Message], import_id: int = 0
) -> Counter[str]:
    """Learn what is new and allowed. Returns how many were left out, by reason.

    A message that is known already counts again only as a later edit, which replaces it.
    """
    db = ledger.db
    latest = {message.id: message for message in messages}
    if len(latest) < len(messages):
        by_age = sorted(messages[::-1], key=lambda message: message.edited)
        latest = {message.id: message for message in by_age}
    skipped = Counter({KNOWN: len(messages) - len(latest)})

    forgotten = consent.forgotten_among(db, server, latest)
    if rules := consent.rules_about(db, server, messages):
        forgotten.update(m.id for m in messages if any(rule.covers(m) for rule in rules))
    for message_id in forgotten:
        del latest[message_id]
    skipped[FORGOTTEN] = len(forgotten)

    replaced = []
    for message_id, edited in records.edit_times(db, source, latest).items():
        if latest[message_id].edited > edited:
            replaced.append(message_id)
        else:
            del latest[message_id]
            skipped[KNOWN] += 1
    if replaced:
        ledger.remove(Selection(server, source, replaced))

    for room, heard in _by_room(ledger, server, latest.values()).items():
        chunks = [chunks_of(clean(message.text)) for message in heard]
        skipped[WORDLESS] += chunks.count([])
        if not all(chunks):
            # An edit keeps a record even without words, so that an older version stays out.
            kept = [bool(some or m.edited) for m, some in zip(heard, chunks, strict=True)]
            heard, chunks = list(compress(heard, kept)), list(compress(chunks, kept))
        ledger.add(sources.ensure_chain(db, source, room), heard, chunks, import_id)
    return +skipped


def _by_room(ledger: Ledger, server: int, messages: Iterable[Message]) -> dict[int, list[Message]]:
    by_home = defaultdict(list)
    for message in messages:
        by_home[message.home].append(message)
    settings = channels.among(ledger.db, server, by_home)
    by_room: dict[int, list[Message]] = defaultdict(list)
    for home, heard in by_home.items():
        everywhere = not home or server == LOCAL_SERVER
        by_room[SHARED_ROOM if everywhere else settings.get(home, Channel(server, home)).room] += (
            heard
        )
    return by_room
