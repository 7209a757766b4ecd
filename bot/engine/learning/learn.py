"""Learning from Discord: messages and edits as they happen, and what history brings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import attrgetter

import msgspec
import numpy as np

from bot.engine.learning import admission
from bot.engine.usecase import writes
from bot.model import SERVER, TIME_SHIFT, Message
from bot.store import scans
from bot.store.chosen import channels
from bot.store.learned import ledger, sources
from bot.store.learned.stored import Stored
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
    newest = {message.home: message.id for message in sorted(new, key=attrgetter("id"))}
    for home, message_id in newest.items():
        channels.mark_heard(store, home, message_id)


def follow_edits(store: Store, edits: Sequence[Message]) -> None:
    """Unlearn the old words of stored messages. The new ones are learned where learning is on."""
    ids = [edit.id for edit in edits]
    talk = sources.find(store, SERVER)
    wordings: list[Message] = []
    blanks: dict[int, list[Message]] = defaultdict(list)
    for stored in ledger.to_unlearn_from(store, *admission.span(min(ids), max(ids))):
        outdated = np.zeros(len(stored.headers), np.bool_)
        for at, edit in _outdated_by(edits, stored):
            outdated[at] = True
            blank = msgspec.structs.replace(stored.headers.message(at), edited=edit.edited)
            blanks[stored.source].append(blank)
            # A file may have had the author or the channel wrong, so those are the edit's own.
            if stored.source == talk and _is_learning(store, edit.home):
                wordings.append(msgspec.structs.replace(edit, past=blank.past))
        ledger.drop(store, stored, outdated)
    learn(store, wordings)
    # A blank takes the place of any that was not learned, so that its old version stays out.
    for source, its_blanks in blanks.items():
        _admit(store, source, its_blanks)


def _outdated_by(edits: Sequence[Message], stored: Stored) -> Iterator[tuple[int, Message]]:
    """Where a message is stored that has been edited since, and its latest edit."""
    in_order = sorted(edits, key=lambda edit: (edit.edited, bool(edit.text)))
    by_id = {edit.id: edit for edit in in_order}
    by_time = {(edit.id >> TIME_SHIFT, edit.author): edit for edit in in_order}
    old = stored.headers
    for at in np.flatnonzero(old.among(np.array(list(by_id))) & stored.present).tolist():
        before = old.message(at)
        edit = by_id.get(before.id) or by_time.get((before.id >> TIME_SHIFT, before.author))
        if edit and edit.edited > before.edited and not _was_imported_as(stored, at, edit):
            yield at, edit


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
