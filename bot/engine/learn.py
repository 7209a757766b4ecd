"""The one way in which text is learned: live, edited, backfilled or imported."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

import msgspec

from bot.model import LOCAL_SERVER, SERVER, SHARED_ROOM, Message
from bot.store import channels, consent, records, sources
from bot.store.channels import Channel
from bot.store.ledger import Ledger
from bot.store.records import Selection
from bot.text.clean import clean

KNOWN, FORGOTTEN, WORDLESS = "already learned", "forgotten or opted out", "nothing to learn"


def hear(ledger: Ledger, server: int, messages: Sequence[Message]) -> None:
    """Learn from messages and edits as they happen, where learning is on."""
    db = ledger.db
    settings = channels.among(db, server, {message.home for message in messages})
    edits = [message for message in messages if message.edited]
    relearned = _blank_old_versions(ledger, server, edits, settings) if edits else set()
    wanted = [
        message
        for message in messages
        if (channel := settings.get(message.home))
        and channel.learning_since
        and (not message.edited or message.id >= channel.learning_since or message.id in relearned)
    ]
    if wanted:
        learn(ledger, server, sources.ensure(db, server, SERVER), wanted)
    for home, newest in {message.home: message.id for message in wanted}.items():
        channels.mark_heard(db, server, home, newest)


def _blank_old_versions(
    ledger: Ledger, server: int, edits: Sequence[Message], settings: dict[int, Channel]
) -> set[int]:
    """Unlearn the old words where the new may not replace them. Returns the other stored ids."""
    replaceable = set()
    for name, source in sources.named(ledger.db, server).items():
        stored = records.edit_times(ledger.db, source, [edit.id for edit in edits])
        for edit in edits:
            if edit.id not in stored:
                continue
            if name == SERVER and edit.home in settings and settings[edit.home].learning_since:
                replaceable.add(edit.id)
            else:
                learn(ledger, server, source, [msgspec.structs.replace(edit, text="")])
    return replaceable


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
        for message in reversed(messages):  # the first of the latest versions wins
            if message.edited >= latest[message.id].edited:
                latest[message.id] = message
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
        texts = [clean(message.text) for message in heard]
        skipped[WORDLESS] += texts.count("")
        if not all(texts):
            # An edit keeps a record even without words, so that an older version stays out.
            kept = [bool(text or m.edited) for m, text in zip(heard, texts, strict=True)]
            heard, texts = list(compress(heard, kept)), list(compress(texts, kept))
        ledger.add(sources.ensure_chain(db, source, room), heard, texts, import_id)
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
