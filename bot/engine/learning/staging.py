"""The transactions of an import. Its volumes are staged one by one, and come into use together."""

import time
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bot.engine.learning import admission, checking, corpora
from bot.engine.learning.admission import Verdict
from bot.engine.speaking import hearing
from bot.engine.usecase import erases, reads, reads_at_length, writes
from bot.errors import BabbleError, BadFile
from bot.model import SERVER, TERMINAL, Origin, Style
from bot.store.chosen import channels
from bot.store.chosen.channels import Kind
from bot.store.learned import imports, ledger, shelf, sources
from bot.store.learned.imports import Import
from bot.store.learned.stored import Shelved
from bot.store.scope import Store
from bot.volumes import making
from bot.volumes.volume import Volume

_ABANDONED_AFTER = 600  # seconds without a new volume, which takes about one


@dataclass(frozen=True)
class About:
    name: str
    corpus: str
    digest: str
    style: Style


class Thread(NamedTuple):
    parent: int
    is_private: bool


@dataclass(frozen=True)
class Shares:
    homes: Collection[tuple[int, int]]  # each with its channel
    said_to_be_shared: Collection[int]  # by the file
    chosen: bool


@reads
def check(store: Store, about: About) -> Style | None:
    """Raise if the file cannot be added. Returns the corpus's style, if that is another."""
    source, held = sources.find(store, about.corpus), sources.named(store).keys() - {SERVER}
    if len(held) >= corpora.MOST_CORPORA and about.corpus != SERVER:
        names = [corpus.name for corpus in corpora.corpora(store)]
        if len(names) >= corpora.MOST_CORPORA and about.corpus not in names:
            raise BabbleError(f"A server can have {len(names)} corpora. Remove one first.")
    _check_quota(store, about.name)
    # Ids come from the file's bytes, so reading a file again in another way would mix them up.
    earlier = imports.of_file(store, source, about.digest)
    if earlier and earlier.messages and earlier.style != about.style:
        raise BadFile(
            f"{about.name}: already imported as {earlier.style}. Undo import {earlier.id} first."
        )
    if about.corpus == SERVER or not corpora.messages_in(store, source):
        return None
    style = corpora.style_of(store, source)
    return None if style is about.style else style


def _check_quota(store: Store, name: str) -> None:
    if ledger.size(store) >= store.quota:
        raise BadFile(
            f"{name}: it does not fit in this server's {store.quota / 1e6:,.0f} MB. Remove a "
            "corpus, or ask the bot's owner to raise BABBLE_QUOTA_MB."
        )


@reads
def known_threads(store: Store) -> dict[int, Thread]:
    """A CSV export names a thread as if it were a channel."""
    threads = {
        origin.thread: Thread(origin.channel, origin.private_thread)
        for stored in shelf.holding(store)
        for origin in stored.origins
        if origin.thread and not origin.import_id
    }
    return threads | {
        each.id: Thread(each.parent, True)
        for each in channels.every(store).values()
        if each.kind is Kind.PRIVATE_THREAD
    }


@writes
def begin(store: Store, about: About, is_upload: bool) -> Import:
    source = sources.ensure(store, about.corpus)
    name = Path(about.name).name.encode(errors="replace").decode()
    return imports.begin(
        store, source, name, about.digest, about.style, is_upload, int(time.time())
    )


@reads_at_length
def rehearse(store: Store, about: About, volume: Volume) -> Verdict:
    source = sources.find(store, about.corpus)
    return _judge(store, source, imports.of_file(store, source, about.digest), volume)


@writes
def stage(store: Store, begun: Import, volume: Volume) -> Verdict:
    _touch(store, begun)
    verdict = _judge(store, begun.source, begun, volume)
    if not verdict.admitted.all():
        volume = making.merged([making.excerpt(volume, verdict.admitted)])
    if len(volume.headers):
        ledger.shelve(store, begun.source, making.imported(volume, {0: begun.id}), begun.id)
    _check_quota(store, begun.file)
    return verdict


def _judge(store: Store, source: int, earlier: Import | None, volume: Volume) -> Verdict:
    headers = volume.headers
    verdict = admission.judge(store, source, headers, volume.message)
    if earlier and earlier.messages:
        # Only Discord's ids are sure to be the same in a reading by another version of Babble.
        verdict.leave_out((headers.id < 0) | headers.timed, admission.KNOWN)
    return verdict


def _touch(store: Store, begun: Import) -> None:
    if not imports.touch(store, begun, int(time.time())):
        raise BadFile(
            f"{begun.file}: not learned, since its corpus was removed or the same file was "
            "imported again meanwhile."
        )


@writes
def finish(store: Store, begun: Import, staged_messages: int, shares: Shares) -> Counter[str]:
    """Bring the file into use. Returns how many of its messages were left out after all."""
    _touch(store, begun)
    staged = imports.staged(store, begun)
    allowed = sum(volume.present_messages for volume in staged)
    _drop_repeats(store, begun.source, staged)
    learned = sum(volume.present_messages for volume in staged)
    ledger.publish(store, begun.id)
    imports.share(store, begun.id, shares.said_to_be_shared, chosen=False)
    imports.share(store, begun.id, _chosen_homes(store, shares), chosen=True)
    imports.end(store, begun, learned)
    if learned and any(channels.get(store, channel) for _, channel in shares.homes):
        checking.plan(store)  # messages may have been deleted or edited since the file was made
    return Counter(
        {admission.FORGOTTEN: staged_messages - allowed, admission.KNOWN: allowed - learned}
    )


def _drop_repeats(store: Store, source: int, staged: Sequence[Shelved]) -> None:
    """The file may hold a message twice, and the bot may have learned one since it was staged."""
    others = shelf.holding(store, source)
    for volume in staged:
        verdict = Verdict(volume.present)
        span = admission.span(volume.row.first_id, volume.row.last_id)
        near = [each for each in others if each.may_hold(*span)]
        admission.compare(verdict, volume.headers, volume.message, near)
        verdict.drop_outdated(store)
        ledger.drop(store, volume, ~verdict.admitted)
        others.append(volume)


def _chosen_homes(store: Store, shares: Shares) -> list[int]:
    """Sharing is kept only where it is a choice, so that it cannot come into force later."""
    if not shares.chosen:
        return []
    known = channels.every(store)
    return [
        home
        for home, channel in shares.homes
        if not (channel in known and known[channel].seal)
        and (home not in known or known[home].can_be_shared)
    ]


@reads
def count_unshared(store: Store, number: int, shares: Shares) -> int:
    is_heard, chosen = hearing.audible(store, TERMINAL), set(_chosen_homes(store, shares))

    def is_shared(home: int, channel: int) -> bool:
        if home in chosen or (home in shares.said_to_be_shared and not channels.get(store, home)):
            return True
        is_private = home != channel
        return is_heard(Origin(channel, home if is_private else 0, is_private, number, past=True))

    return sum(not is_shared(home, channel) for home, channel in shares.homes)


@erases
def abandon(store: Store, begun: Import) -> None:
    imports.end(store, begun, 0)


@reads
def servers_importing(store: Store) -> list[int]:
    return imports.servers_importing(store.db)


@writes
def discard_abandoned(store: Store, uploads: bool = False) -> None:
    """What a killed import has left. With `uploads`, also all that an earlier bot was reading."""
    for begun in imports.abandoned(store, int(time.time()) - _ABANDONED_AFTER, uploads):
        abandon(store, begun)
