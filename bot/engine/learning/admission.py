"""The one test that every message passes on its way in: live, edited, backfilled or imported."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import msgspec
import numpy as np

from bot.model import ID_SECOND, TIME_SHIFT, Message, id_at
from bot.store.chosen import consent
from bot.store.learned import ledger, shelf
from bot.store.learned.stored import Stored
from bot.store.scope import Store
from bot.text.clean import clean
from bot.text.commands import is_command
from bot.text.tokens import letters, tokenize
from bot.volumes.records import Headers
from bot.volumes.vocabulary import Mask

KNOWN, FORGOTTEN = "already learned", "forgotten or opted out"
PAUSED, WORDLESS, COMMANDS = "said while learning was off", "with nothing to learn", "bot commands"

_TWIN_LIKENESS = 0.5  # the share of their words that two forms of one message have in common


@dataclass
class Verdict:
    admitted: Mask
    skipped: Counter[str] = field(default_factory=Counter)
    outdated: list[tuple[Stored, Mask]] = field(default_factory=list)  # what the admitted replace

    def leave_out(self, unwanted: Mask, reason: str) -> None:
        if count := np.count_nonzero(unwanted & self.admitted):
            self.skipped[reason] += int(count)
            self.admitted &= ~unwanted

    def drop_outdated(self, store: Store) -> None:
        for stored, outdated in self.outdated:
            ledger.drop(store, stored, outdated)


def cleaned(
    messages: Iterable[Message], is_prose: bool = False
) -> tuple[list[Message], Counter[str]]:
    """Those with something to learn, and how many had nothing. It needs no database.

    An edit is kept even without words, so that its older version stays out.
    """
    kept, skipped = [], Counter[str]()
    for message in messages:
        is_talk = is_prose or not is_command(message.text)
        text = clean(message.text) if is_talk else ""
        if not text:
            skipped[WORDLESS if is_talk else COMMANDS] += 1
        if text or message.edited:
            kept.append(
                message if text is message.text else msgspec.structs.replace(message, text=text)
            )
    return kept, skipped


def judge(store: Store, source: int, new: Headers, message_at: Callable[[int], Message]) -> Verdict:
    """Which messages are allowed, and new. A known one counts again only as a later edit."""
    verdict = Verdict(np.ones(len(new), np.bool_))
    verdict.leave_out(consent.forgotten(store, new), FORGOTTEN)
    verdict.leave_out(_paused(store, new), PAUSED)
    verdict.leave_out(_repeated(new), KNOWN)
    near = shelf.holding(store, source, *span(int(new.id.min()), int(new.id.max())))
    compare(verdict, new, message_at, near)
    return verdict


def span(first: int, last: int) -> tuple[int, int]:
    """The ids under which the messages of a range may be stored, since an id may be timed."""
    return (first - ID_SECOND, last + ID_SECOND) if last > 0 else (first, last)


def compare(
    verdict: Verdict, new: Headers, message_at: Callable[[int], Message], others: Sequence[Stored]
) -> None:
    """Leave out what these volumes have already, and note what they have an older version of."""
    for stored in others:
        old, present = stored.headers, stored.present
        outdated = np.zeros(len(old), np.bool_)
        if new.id.min() <= old.id.max() and old.id.min() <= new.id.max():
            _, ours, theirs = np.intersect1d(new.id, old.id, return_indices=True)
            ours, theirs = ours[present[theirs]], theirs[present[theirs]]
            is_later = verdict.admitted[ours] & (new.edited[ours] > old.edited[theirs])
            outdated[theirs[is_later]] = True
            verdict.leave_out(np.isin(new.id, new.id[ours[~is_later]]), KNOWN)
        if new.timed.any() or old.timed.any():
            for our, their in _twins(new, verdict.admitted, message_at, stored):
                if new.timed[our]:
                    verdict.admitted[our] = False
                    verdict.skipped[KNOWN] += 1
                else:
                    outdated[their] = True
        if outdated.any():
            verdict.outdated.append((stored, outdated))


def _paused(store: Store, new: Headers) -> Mask:
    """What was said while learning was off. An edit is said at its own time too."""

    def homes_are(home: int) -> Mask:
        return new.having(lambda origin: origin.home == home)

    paused = np.zeros(len(new), np.bool_)
    for home, first, last in consent.pauses(store, int(new.id.min())):
        edited = (new.edited.astype(np.int64) << TIME_SHIFT) + id_at(0)
        during = (first < new.id) & (new.id < last)
        during |= (first < edited) & (edited < last) & (new.lines > 0)
        paused |= during & homes_are(home)
    return paused


def _repeated(new: Headers) -> Mask:
    """All but the first of a message's latest versions."""
    repeated = np.zeros(len(new), np.bool_)
    if (new.id[1:] <= new.id[:-1]).any():
        order = np.lexsort((-new.edited.astype(np.int64), new.id))
        repeated[order[1:]] = new.id[order[1:]] == new.id[order[:-1]]
    return repeated


def _twins(
    new: Headers, wanted: Mask, message_at: Callable[[int], Message], stored: Stored
) -> list[tuple[int, int]]:
    """Pairs of a new and a stored message that are one, with a timed id and with Discord's.

    They have one author, place and second, and mostly the same words: an export respells mentions.
    """
    old, pairs = stored.headers, []
    our_seconds, their_seconds = new.id // ID_SECOND, old.id // ID_SECOND
    near = np.isin(their_seconds, our_seconds) & stored.present
    candidates = defaultdict(list)
    for their in np.flatnonzero(near).tolist():
        candidates[_occasion(old.message(their))].append(their)
    for our in np.flatnonzero(wanted & np.isin(our_seconds, their_seconds[near])).tolist():
        message = message_at(our)
        theirs = candidates[_occasion(message)]
        likeness = {
            their: _likeness(message.text, stored.message(their).text)
            for their in theirs
            if old.timed[their] != new.timed[our]
        }
        if max(likeness.values(), default=0) >= _TWIN_LIKENESS:
            theirs.remove(best := max(likeness, key=likeness.__getitem__))
            pairs.append((our, best))
    return pairs


def _occasion(message: Message) -> tuple[int, int, int]:
    return message.author, message.thread or message.channel, message.id // ID_SECOND


def _likeness(one: str, other: str) -> float:
    ours, theirs = (
        {letters(token) for line in tokenize(text) for token in line} - {""}
        for text in (one, other)
    )
    return len(ours & theirs) / max(len(ours), len(theirs)) if ours or theirs else 1.0
