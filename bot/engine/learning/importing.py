"""Importing a file. It is read and counted away from the writer, a volume at a time."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

import msgspec
import numpy as np

from bot import importers
from bot.engine.learning import admission, staging
from bot.engine.usecase import Caller
from bot.errors import BabbleError, BadFile
from bot.model import LOCAL_SERVER, SERVER, Message, Style
from bot.store.learned.imports import Import
from bot.text.numbering import Numbering
from bot.text.shorten import sample_line
from bot.volumes import making
from bot.volumes.volume import COUNTS, Volume

_SAMPLES = 3


@dataclass(frozen=True)
class File:
    """A file to import, and how."""

    contents: Path | bytes
    name: str
    corpus: str = SERVER
    layout: Style | None = None
    field: str = ""
    share: bool = False
    dry_run: bool = False


@dataclass(frozen=True)
class Uploader:
    """What holds for a file from Discord, and not for one from the terminal."""

    most_bytes: float = math.inf  # unpacked
    most_messages: float = math.inf
    hidden: frozenset[int] = frozenset()  # channels and threads that the uploader cannot view
    threads: Mapping[int, staging.Thread] = field(default_factory=dict)  # that Discord lists
    most_places: float = 5_000  # channels and threads, each of which every request looks at


@dataclass
class Report:
    format: str
    style: Style
    number: int = 0  # that undoes it
    learned: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    samples: list[str] = field(default_factory=list)  # some messages, as they were learned
    unshared: int = 0  # channels whose text not everyone may hear
    other_style: Style | None = None  # of what the corpus held before, if that differs

    def summary(self) -> str:
        units = {Style.CHAT: "messages", Style.LINES: "lines", Style.PROSE: "sentences"}[self.style]
        kind = "" if self.format == units else f" ({self.format})"
        skipped = ", ".join(f"{count:,} {reason}" for reason, count in self.skipped.most_common())
        return f"{self.learned:,} learned as {units}{kind}; skipped: {skipped or 'none'}"

    def style_note(self) -> str:
        return (
            f"This file is {self.style}, but the corpus held {self.other_style}, so its lines will "
            "mix the two. To keep them apart, take it back and add it under another name."
        )


class Counted(NamedTuple):
    volume: Volume | None  # unless nothing was left
    skipped: Counter[str]


class Counting(Protocol):
    def __call__(self, batches: Iterable[list[Message]], style: Style, /) -> Iterator[Counted]: ...


def count(batch: list[Message], style: Style, numbering: Numbering | None = None) -> Counted:
    """The slow part of an import, which needs no database."""
    messages, skipped = admission.cleaned(batch, style is Style.PROSE)
    if not messages:
        return Counted(None, skipped)
    volume = making.from_messages(messages, numbering)
    for kind in COUNTS:
        volume.part(kind)
    return Counted(volume, skipped)


def count_here(batches: Iterable[list[Message]], style: Style) -> Iterator[Counted]:
    return (count(batch, style) for batch in batches)


def import_file(
    caller: Caller,
    server: int,
    file: File,
    uploader: Uploader | None = None,
    counting: Counting = count_here,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Report:
    """Learn a file whole or not at all."""
    limits = uploader or Uploader(most_places=math.inf)
    with importers.read(
        file.contents,
        name=file.name,
        layout=file.layout,
        field=file.field,
        most_bytes=limits.most_bytes,
    ) as reading:
        report = Report(reading.format, reading.style)
        about = staging.About(file.name, file.corpus, reading.digest, reading.style)
        report.other_style = caller.call(staging.check, server, about)
        places = _Places(file, limits, caller.call(staging.known_threads, server))
        batches = (
            places.of(batch, reading.channel_export) if server != LOCAL_SERVER else batch
            for batch in _within(limits, file, making.batches(reading.messages))
        )
        begun = None if file.dry_run else caller.call(staging.begin, server, about, bool(uploader))
        try:
            for counted in counting(batches, reading.style):
                _stage(caller, server, about, begun, counted, report)
                on_progress(reading.progress())
            report.skipped += reading.skipped
            shares = staging.Shares(places.homes, places.said_to_be_shared, file.share)
            if begun:
                left_out = caller.call(staging.finish, server, begun, report.learned, shares)
                report.number, report.learned = begun.id, report.learned - left_out.total()
                report.skipped += left_out
        except BaseException:
            if begun:
                with suppress(BabbleError):  # it is then found abandoned later
                    caller.call(staging.abandon, server, begun)
            raise
    report.unshared = caller.call(staging.count_unshared, server, report.number, shares)
    return report


def _stage(
    caller: Caller,
    server: int,
    about: staging.About,
    begun: Import | None,
    counted: Counted,
    report: Report,
) -> None:
    report.skipped += counted.skipped
    if not (volume := counted.volume):
        return
    if begun:
        verdict = caller.call(staging.stage, server, begun, volume)
    else:
        verdict = caller.call(staging.rehearse, server, about, volume)
    learned = np.flatnonzero(verdict.admitted & (volume.headers.lines > 0))
    report.learned += len(learned)
    report.skipped += verdict.skipped
    if not report.samples:  # from the start, the middle and the end, where debris is likeliest
        spread = np.unique(
            np.linspace(0, len(learned) - 1, min(_SAMPLES, len(learned))).astype(int)
        )
        report.samples = [sample_line(volume.message(at).text) for at in learned[spread].tolist()]


def _within(
    limits: Uploader, file: File, batches: Iterator[list[Message]]
) -> Iterator[list[Message]]:
    messages = 0
    for batch in batches:
        if (messages := messages + len(batch)) > limits.most_messages:
            raise BadFile(
                f"{file.name}: an upload may hold {limits.most_messages:,} messages or lines. "
                "The bot's owner can add larger files with babble import."
            )
        yield batch


class _Places:
    """The channels that a file names."""

    def __init__(
        self, file: File, uploader: Uploader, threads: Mapping[int, staging.Thread]
    ) -> None:
        self.homes: set[tuple[int, int]] = set()  # each with its channel
        self.said_to_be_shared: set[int] = set()
        self._file, self._uploader = file, uploader
        self._named: set[int] = set()
        self._threads = {**threads, **uploader.threads}

    def of(self, batch: list[Message], is_export: bool) -> list[Message]:
        """The batch, with a thread that it takes for a channel put in its place."""
        if self._threads:
            batch = list(map(self._placed, batch))
        homes = {(message.home, message.channel) for message in batch}
        if is_export and (0, 0) in homes and not self._file.share:
            raise BadFile(
                f"{self._file.name}: this export does not say which channel it is from, so it may "
                "be private. If the whole server may read it, import it with the share option."
            )
        if self._file.share and any(not self._uploader.hidden.isdisjoint(home) for home in homes):
            raise BadFile(
                f"{self._file.name}: it is from a channel that you cannot view, so you cannot "
                "share it."
            )
        self._named |= {message.thread or message.channel for message in batch}
        if len(self._named) > self._uploader.most_places:
            raise BadFile(
                f"{self._file.name}: an upload may be from {self._uploader.most_places:,} channels "
                "and threads. The bot's owner can add larger files with babble import."
            )
        self.homes |= homes - {(0, 0)}
        self.said_to_be_shared |= {message.home for message in batch if message.shared}
        return batch

    def _placed(self, message: Message) -> Message:
        thread_id = message.thread or message.channel
        if not (thread := self._threads.get(thread_id)):
            return message
        return msgspec.structs.replace(
            message, channel=thread.parent, thread=thread_id, private_thread=thread.is_private
        )
