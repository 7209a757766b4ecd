"""Tells from a list's first records which program wrote it, be it JSON, JSON Lines or CSV."""

import marshal
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import msgspec

from bot.errors import BadFile
from bot.importers.inputs import Contents, Input
from bot.importers.lines import lyrics
from bot.importers.lists import discord_exports, records, services
from bot.importers.lists.fields import Fields, Item, as_name, as_time, fold
from bot.importers.lists.records import BadRecord, Labels, Record
from bot.model import Style, stand_in_id


class _Post(msgspec.Struct, gc=False):
    """A record with its final id and text, and what is needed to put it in its place."""

    record: Record
    time: float = 0
    label: str | None = None


@dataclass(frozen=True)
class Shape:
    given: Input
    fields: Fields
    format: str
    style: Style
    first_id: int
    time: str | None = None  # the field to sort by
    service: services.OnlineService | None = None
    exported: discord_exports.Reader | None = None
    holds_songs: bool = False

    def contents(self, items: Iterable[object], bad: Callable[[str], BadFile]) -> Contents:
        """`bad` makes the error for the item that was taken last."""
        posts = self._songs(items) if self.holds_songs else self._posts(items)
        posts = _placed(posts, bad)
        ordered = self._linked(_oldest_first(posts) if self.time else posts)
        messages = records.messages(ordered, self.first_id, self.given)
        return Contents(self.format, self.style, messages, self.exported is not None)

    def _posts(self, items: Iterable[object]) -> Iterator[_Post]:
        read = self.exported or self.fields.record
        position = self.first_id
        for item in items:
            record = read(item)
            if record is None:
                continue
            fields = item if isinstance(item, dict) else {}
            record.id = _id_of(record, position)
            position += 1
            if self.exported or self._tidy(record, fields):
                time = as_time(fields.get(self.time)) if self.time else 0
                yield _Post(record, time, as_name(fields.get(self.fields.label or "id")))

    def _tidy(self, record: Record, item: Item) -> bool:
        """Leave only what a person wrote, and who. Returns whether the record is kept."""
        service = self.service
        if reason := (service and service.reason(item)) or services.reason_in(record.text):
            self.given.skipped[reason] += 1
            return False
        record.text = service.written(record.text) if service else services.unescaped(record.text)
        if self.fields.speaker and (speaker := as_name(item.get(self.fields.speaker))):
            record.author = stand_in_id(speaker)
        if service:  # its numbers look like Discord's
            if records.author_of(record.author) > 0:
                record.author = stand_in_id(str(record.author))
            if records.integer(record.id) > 0:
                record.id = stand_in_id(f"{service.format}\0{record.id}")
        return True

    def _songs(self, items: Iterable[object]) -> Iterator[_Post]:
        position = self.first_id
        for song in map(self.fields.record, items):
            split = lyrics.of_page if lyrics.is_scraped(song.text) else lyrics.entries
            for line in split(song.text.split("\n"), self.given.skipped):
                if line:
                    yield _Post(Record(services.unescaped(line), song.author, position))
                position += 1

    def _linked(self, posts: Iterable[_Post]) -> Iterator[Record]:
        labels = Labels()
        for post in posts:
            record = post.record
            if record.reply_to is not None:
                unknown = None if self.service else record.reply_to  # it may be Discord's
                record.reply_to = labels.id_of(str(record.reply_to)) or unknown
            if post.label and (id_ := records.integer(record.id)) < 0:
                labels.add(post.label, id_)
            yield record


def shape_of(
    given: Input,
    container: str,
    sample: Sequence[object],
    fields: Fields,
    *,
    header: Item | None = None,
    songs: bool = False,
) -> Shape:
    """`header` is that of DiscordChatExporter's JSON, and `songs` says that each text is one."""
    items = [item for item in sample if isinstance(item, dict)]
    time = fields.time_if_newest_first(items)
    if export := discord_exports.reader(given, container, fields, header):
        format_, reader = export
        return Shape(given, fields, format_, Style.CHAT, given.first_id, time, exported=reader)
    first_id = given.first_id
    if fields.text != fields.usual_text:
        first_id += stand_in_id(fields.keys["text"]) % (1 << 40)  # each field's texts count apart
    songs = songs or fold(fields.keys["text"]) == "lyrics"
    style = Style.LINES if sample and not items else fields.style()
    service = services.service_of(fields)
    format_ = service.format if service else container
    if container == "JSON" and fields.text == "message" and not service:
        format_ = "markov-discord JSON"
    time = None if songs else time
    return Shape(given, fields, format_, style, first_id, time, service, holds_songs=songs)


def _id_of(record: Record, position: int) -> int:
    if record.id is None or record.id == "":
        return position
    author = records.author_of(record.author)
    return records.kept_id(record.id) or records.hashed_id(record.id, author, record.text)


def _placed(posts: Iterable[_Post], bad: Callable[[str], BadFile]) -> Iterator[_Post]:
    try:
        yield from posts
    except BadRecord as error:
        raise bad(str(error)) from None


def _oldest_first(posts: Iterable[_Post]) -> Iterator[_Post]:
    """The posts wait packed together, since as objects they would take several times the memory."""
    import numpy as np

    packed, ends, times = bytearray(), array("q", [0]), array("d")
    for post in posts:
        packed += marshal.dumps((post.label, *msgspec.structs.astuple(post.record)))
        ends.append(len(packed))
        times.append(post.time)
    # Of those with the same time, the last in the file is the oldest.
    for at in np.argsort(-np.asarray(times), kind="stable")[::-1]:
        label, *values = marshal.loads(packed[ends[at] : ends[at + 1]])
        yield _Post(Record(*values), label=label)
