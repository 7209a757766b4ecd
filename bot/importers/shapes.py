"""Tells from a list's first record which program wrote it, be it JSON, JSON Lines or CSV."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from bot.importers import chat_exporter, data_package
from bot.importers.plain_text import entries
from bot.importers.records import BadRecord, Fields, Record, fold, messages
from bot.importers.source import Contents, Source
from bot.model import Style


@dataclass(frozen=True)
class Shape:
    format: str
    style: Style
    record: Callable[[object], Record | None]  # None for a record that it has counted as skipped
    channel_export: bool = False
    is_native: bool = False
    holds_songs: bool = False

    def contents(self, source: Source, records: Iterable[Record]) -> Contents:
        if self.holds_songs:
            records = (
                Record(line, song.author)
                for song in records
                for line in entries(song.text.split("\n"), source.skipped)
            )
        return Contents(self.format, self.style, messages(source, records), self.channel_export)


def is_export(fields: Fields) -> bool:
    return data_package.wrote(fields) or chat_exporter.wrote_table(fields)


def shape_of(source: Source, first: object, container: str) -> Shape:
    if not isinstance(first, dict):
        return Shape(container, Style.LINES, Fields([]).record)
    fields = Fields(first)
    if not fields.has_text:
        raise BadRecord("no field is named as the text. Name it “text”.")
    if data_package.wrote(fields):
        record = data_package.reader(source, fields)
        return Shape("Discord data package", Style.CHAT, record, channel_export=True)
    exporter = f"DiscordChatExporter {container}"
    if chat_exporter.wrote_message(fields, first):
        return Shape(exporter, Style.CHAT, chat_exporter.json_reader(source, {}), True)
    if chat_exporter.wrote_table(fields):
        return Shape(exporter, Style.CHAT, chat_exporter.table_reader(source, fields), True)
    if container == "JSON" and fields.keys["text"] == "message":
        container = "markov-discord JSON"
    return Shape(
        container,
        fields.style(first),
        fields.record,
        is_native=fields.are_native,
        holds_songs=fold(fields.keys["text"]) == "lyrics",
    )
