"""Importing files into a server's chain or a named corpus, and managing what was imported."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from bot import importers
from bot.engine import audiences
from bot.engine.learn import learn
from bot.errors import BabbleError, BadFile
from bot.model import LOCAL_SERVER, LYRICS, SERVER, Audience, Message, Style
from bot.store import channels, sources
from bot.store.channels import Channel
from bot.store.connection import Db
from bot.store.ledger import Ledger
from bot.store.records import Selection

MOST_CORPORA = 100
_NAME = re.compile(r"\w[\w -]{0,31}")
_BATCH_MESSAGES = 10_000
_BATCH_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Upload:
    """A file to import, and how."""

    path: Path
    name: str
    corpus: str = SERVER
    layout: Style | None = None
    share: bool = False
    most_characters: float = math.inf


@dataclass
class Report:
    format: str
    import_id: int = 0
    learned: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    unshared: set[int] = field(default_factory=set)  # channels whose text is spoken only there

    def summary(self) -> str:
        skipped = ", ".join(f"{count:,} {reason}" for reason, count in self.skipped.most_common())
        return f"{self.learned:,} learned ({self.format}); skipped: {skipped or 'none'}"


@dataclass(frozen=True)
class Corpus:
    name: str
    style: Style
    messages: int


def corpus_name(name: str) -> str:
    name = name.strip().casefold()
    if name in (SERVER, LYRICS):
        raise BabbleError(f"“{name}” is a built-in source, and cannot be the name of a corpus.")
    if not _NAME.fullmatch(name):
        raise BabbleError("A corpus name is 1 to 32 letters, digits, spaces, - and _.")
    return name


def import_file(
    ledger: Ledger,
    server: int,
    upload: Upload,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Report:
    db = ledger.db
    names = [corpus.name for corpus in corpora(db, server)]
    if len(names) >= MOST_CORPORA and upload.corpus not in {*names, SERVER}:
        raise BabbleError(f"A server can have {MOST_CORPORA} corpora. Remove one first.")
    source = sources.ensure(db, server, upload.corpus)
    with importers.read(upload.path, name=upload.name, layout=upload.layout) as reading:
        report = Report(reading.format)
        # Ids come from the file's bytes, so reading a file again in another way would mix them up.
        earlier, style = sources.import_of(db, source, reading.digest) or (0, reading.style)
        if style != reading.style:
            raise BadFile(
                f"{upload.name}: already imported as {style}. Undo import {earlier} first."
            )
        report.import_id = earlier or sources.begin_import(
            db, source, _file_name(upload.name), reading.digest, style
        )
        for batch in _batches(reading, upload):
            if server != LOCAL_SERVER:
                report.unshared |= _place(ledger, server, upload, batch, reading.channel_export)
            skipped = learn(ledger, server, source, batch, report.import_id)
            report.learned += len(batch) - skipped.total()
            report.skipped += skipped
            on_progress(reading.progress())
        report.skipped += reading.skipped
    sources.finish_import(db, report.import_id, report.learned)
    return report


def _file_name(path: str) -> str:
    return Path(path).name.encode(errors="replace").decode()


def _batches(reading: importers.Reading, upload: Upload) -> Iterator[list[Message]]:
    batch: list[Message] = []
    size = size_before = 0
    while some := list(islice(reading.messages, 100)):
        batch += some
        size += sum([len(message.text) for message in some])
        if size > upload.most_characters:
            raise BadFile(
                f"{upload.name}: an upload may hold {upload.most_characters:,} characters of text. "
                "The bot's owner can add larger files with babble import."
            )
        if len(batch) >= _BATCH_MESSAGES or size - size_before >= _BATCH_CHARACTERS:
            yield batch
            batch, size_before = [], size
    if batch:
        yield batch


def _place(
    ledger: Ledger, server: int, upload: Upload, batch: Sequence[Message], export: bool
) -> set[int]:
    """Give the batch's channels their settings. Returns those that are not shared."""
    examples = {message.home: message for message in batch}
    if examples.pop(0, None) and export and not upload.share:
        raise BadFile(
            f"{upload.name}: this export does not say which channel it is from, so it may be "
            "private. If the whole server may read it, import it with the share option."
        )
    known = channels.of_server(ledger.db, server)
    unshared = set()
    for home, message in examples.items():
        channel = known.get(home) or _unseen(server, message, known.get(message.channel))
        if upload.share and channel.room:
            channel = audiences.with_share(channel, True)
            if channel.share and channel.ever_learning:
                raise BadFile(
                    f"{upload.name}: sharing this export would also share what I have learned in "
                    f"its channel, {home}. If that is meant, use /learning on share:True there."
                )
        audiences.save(ledger, channel, known.get(home))
        if channel.room:
            unshared.add(home)
    return unshared


def _unseen(server: int, message: Message, parent: Channel | None) -> Channel:
    """Settings for a channel that only a file has told of."""
    if parent and parent.audience is Audience.AGE_RESTRICTED:
        audience = Audience.AGE_RESTRICTED
    else:
        audience = Audience.EVERYONE if message.shared else Audience.UNKNOWN
    return Channel(server, message.home, message.channel if message.private_thread else 0, audience)


def imports(db: Db, server: int) -> list[sources.Import]:
    return sources.imports(db, server)


def undo_import(ledger: Ledger, server: int, import_id: int) -> int:
    if import_id not in (earlier.id for earlier in imports(ledger.db, server)):
        raise BabbleError(f"This server has no import {import_id}.")
    sources.drop_import(ledger.db, import_id)
    return ledger.remove(Selection(server, import_id=import_id))


def corpora(db: Db, server: int) -> list[Corpus]:
    """The server's corpora that have anything in them."""
    return [
        Corpus(name, sources.style(db, source), sum(chain.messages for chain in heard))
        for name, source in sources.named(db, server).items()
        if name != SERVER and (heard := sources.chains(db, source))
    ]


def remove_corpus(ledger: Ledger, server: int, name: str) -> int:
    source = sources.find(ledger.db, server, corpus_name(name))
    if not source:
        raise BabbleError("This server has no corpus of that name.")
    removed = sum(chain.messages for chain in sources.chains(ledger.db, source))
    sources.drop(ledger.db, source)
    return removed
