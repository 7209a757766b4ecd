"""Learning from Discord: messages and edits as they happen, and what history brings."""

from collections.abc import Sequence
from itertools import compress

import msgspec
import numpy as np

from bot.engine.learning import admission
from bot.engine.usecase import writes
from bot.model import SERVER, Message
from bot.store import scans
from bot.store.chosen import channels
from bot.store.learned import ledger, shelf, sources
from bot.store.learned.shelf import Stored
from bot.store.scope import Store
from bot.text.clean import clean
from bot.text.tokens import tokenize
from bot.volumes.records import Headers


def hear(store: Store, messages: Sequence[Message]) -> None:
    """Learn from messages and edits as they happen, where learning is on."""
    since = {
        home: channel.learning_since
        for home in {message.home for message in messages}
        if (channel := channels.get(store, home)) and channel.learning_since
    }
    new = [
        message
        for message in messages
        if message.home in since and message.id >= since[message.home]
    ]
    if edits := [message for message in messages if message.edited]:
        follow_edits(store, edits)
        # A backfill may have fetched their old wording already, which these then keep out.
        awaited = scans.backfilling(store) & since.keys()
        past = [each for each in edits if each.home in awaited and each.id < since[each.home]]
        learn(store, [msgspec.structs.replace(each, past=True) for each in past])
    learn(store, new)
    for home, newest in {message.home: message.id for message in new}.items():
        channels.mark_heard(store, home, newest)


def follow_edits(store: Store, edits: Sequence[Message]) -> None:
    """Unlearn the old words of stored messages. The new ones are learned where learning is on."""
    latest = {edit.id: edit for edit in sorted(edits, key=lambda edit: edit.edited)}
    ids, talk = np.array(list(latest)), sources.find(store, SERVER)
    replacements: dict[int, list[Message]] = {}
    for stored in shelf.holding(store, None, min(latest), max(latest), staged=True):
        old = stored.headers
        outdated = np.isin(old.id, ids) & stored.present
        for at in np.flatnonzero(outdated).tolist():
            before = old.message(at)
            edit = latest[before.id]
            if edit.edited > before.edited and not _was_imported_as(stored, at, edit):
                after = msgspec.structs.replace(before, text=edit.text, edited=edit.edited)
                replacements.setdefault(stored.source, []).append(after)
            else:
                outdated[at] = False
        ledger.drop(store, stored, outdated)
    for source, messages in replacements.items():
        if source == talk:
            learn(store, [each for each in messages if _is_learning(store, each.home)])
        # A blank takes the place of any that was not learned, so that its old version stays out.
        _admit(store, source, [msgspec.structs.replace(each, text="") for each in messages])


def _was_imported_as(stored: Stored, at: int, edit: Message) -> bool:
    """A file may have a message's latest wording without the time of its edit."""
    if not stored.origins[stored.headers.origin[at]].import_id:
        return False
    return tokenize(stored.message(at).text) == tokenize(clean(edit.text))


def _is_learning(store: Store, home: int) -> bool:
    channel = channels.get(store, home)
    return bool(channel and channel.learning_since)


@writes
def learn(store: Store, messages: Sequence[Message]) -> int:
    """Add to the server's own talk what is new and allowed, within its quota. Returns how many."""
    if not messages or is_full(store):
        return 0
    wanted, _ = admission.cleaned(messages)
    return _admit(store, sources.ensure(store, SERVER), wanted) if wanted else 0


def is_full(store: Store) -> bool:
    return ledger.size(store) >= store.quota


def _admit(store: Store, source: int, messages: Sequence[Message]) -> int:
    verdict = admission.judge(store, source, Headers.of(messages), messages.__getitem__)
    verdict.drop_outdated(store)
    if admitted := list(compress(messages, verdict.admitted.tolist())):
        ledger.add(store, source, admitted)
    return len(admitted)
