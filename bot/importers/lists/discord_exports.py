"""Exports of a Discord channel: DiscordChatExporter's JSON and CSV, and the data package."""

import re
from collections.abc import Callable
from datetime import datetime

import msgspec

from bot.importers.inputs import Input
from bot.importers.lists.fields import Fields, Item, as_text
from bot.importers.lists.records import BadRecord, Record, author_of
from bot.importers.lists.services import FROM_BOTS
from bot.model import LATEST, timed_id

SYSTEM = "system messages"

Reader = Callable[[object], Record | None]  # None for a record that it has counted as skipped

_LONGEST_NAME = 100
_CHANNEL_IN_NAME = re.compile(r"(?<![0-9])([0-9]{15,19})(?![0-9])")
_CHANNEL_FOLDER = re.compile(r"c?([0-9]{15,19})")
# The CSV has no type column, so the exporter's own wording is all there is to go by.
_NOTICE = re.compile(
    r"(Pinned a message|Joined the server|Started a thread|Changed the channel icon|Left the group"
    r"|Started a call that lasted [\d,.]+ minutes"
    r"|(Added .{1,99} to|Removed .{1,99} from) the group)\."
    r"|Changed the channel name(: .+|\.)"
)
# Rows that hold no one's words, but count in the numbering. A boost is written as the number of
# boosts, and a channel follow as "Server Name #announcements".
_WORDLESS = re.compile(
    r"(Added|Removed) a recipient\.|Started a call\.|[1-9]\d?"
    r"|((?:[^\sa-z]\S{0,99}|of|the|and) ){1,8}#\S{0,50}(announce|news|update|patch|release)\S{0,50}"
)
_UNRESOLVED = re.compile(r"#deleted-channel\b|@deleted-role\b|@Unknown\b| \[voice\]")


class _User(msgspec.Struct, rename="camel"):
    id: int | str | None = None
    name: str | None = None
    nickname: str | None = None
    is_bot: bool | None = None


class _Emoji(msgspec.Struct, rename="camel"):
    id: int | str | None = None
    name: str | None = None
    is_animated: bool | None = None


class _Reference(msgspec.Struct, rename="camel"):
    message_id: int | str | None = None
    type: int | str | None = None


class _Post(msgspec.Struct, rename="camel"):
    id: int | str
    content: str | None
    author: _User
    type: int | str = "Default"
    timestamp_edited: str | None = None
    mentions: list[_User] | None = None
    inline_emojis: list[_Emoji] | None = None
    reference: _Reference | None = None


def is_export(fields: Fields) -> bool:
    return _is_package(fields) or _is_exporter_table(fields) or _is_exporter_post(fields)


def reader(
    given: Input, container: str, fields: Fields, header: Item | None
) -> tuple[str, Reader] | None:
    """The format's name and the reader of its records, if this list is an export."""
    if header is not None or _is_exporter_post(fields):
        return f"DiscordChatExporter {container}", _json_reader(given, header or {})
    if _is_package(fields):
        return "Discord data package", _package_reader(given, fields)
    if _is_exporter_table(fields):
        return f"DiscordChatExporter {container}", _table_reader(given, fields)
    return None


def _is_package(fields: Fields) -> bool:
    return fields.has("contents") and (fields.has("timestamp") or fields.has("attachments"))


def _is_exporter_post(fields: Fields) -> bool:
    author = fields.example.get(fields.keys["author"])
    return fields.has("content", "timestamp") and isinstance(author, dict) and "isBot" in author


def _is_exporter_table(fields: Fields) -> bool:
    with_author = fields.has("authorid") or fields.has("author", "attachments")
    return fields.has("content") and with_author and (fields.has("date") or fields.has("reactions"))


def _package_reader(given: Input, fields: Fields) -> Reader:
    folder = given.path and _CHANNEL_FOLDER.fullmatch(given.path.absolute().parent.name)
    channel = folder[1] if folder else None

    def record(item: object) -> Record:
        found = fields.record(item)
        return Record(found.text, id=found.id, channel=channel)

    return record


def _json_reader(given: Input, header: Item) -> Reader:
    kind = str(header.get("type"))
    channel, thread = str(header.get("id")), None
    if kind.endswith("Thread"):
        channel, thread = str(header.get("categoryid")), channel
    private = kind.endswith("PrivateThread")

    def record(item: object) -> Record | None:
        try:
            post = msgspec.convert(item, _Post, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise BadRecord(f"not a message as DiscordChatExporter writes it ({error}).") from None
        if post.type not in ("Default", "Reply"):
            given.skipped[SYSTEM] += 1
            return None
        if post.author.is_bot:
            given.skipped[FROM_BOTS] += 1
            return None
        text = _UNRESOLVED.sub("", as_text(_as_sent(post)))
        found = Record(text, post.author.id, post.id, channel, thread, private)
        found.edited = round(_seconds(post.timestamp_edited) * 1000)
        if post.reference and post.reference.type != "Forward":
            found.reply_to = post.reference.message_id
        return found

    return record


def _table_reader(given: Input, fields: Fields) -> Reader:
    # Discord turns the brackets around the id into underscores when the file is uploaded.
    ids = _CHANNEL_IN_NAME.findall(re.split(r"[/\\]", given.name)[-1])
    channel = ids[-1] if ids else None
    date = fields.first(["date"])

    def record(item: object) -> Record | None:
        found = fields.record(item)
        if _NOTICE.fullmatch(found.text):
            given.skipped[SYSTEM] += 1
            return None
        seconds = _seconds(item.get(date)) if isinstance(item, dict) else 0
        if seconds and not found.id:
            id_ = timed_id(seconds, f"{author_of(found.author)}\0{found.text}")
            found.id = id_ if 0 < id_ < LATEST else None
        text = "" if _WORDLESS.fullmatch(found.text) else _UNRESOLVED.sub("", found.text)
        return Record(text, found.author, found.id, channel)

    return record


def _as_sent(post: _Post) -> str:
    """The text with the mentions and custom emoji that the exporter spelled out put back."""
    text = post.content or ""
    markup = {
        f"@{name}": f"<@{user.id}>"
        for user in post.mentions or ()
        for name in (user.name, user.nickname)
        if name and user.id
    } | {
        f":{emoji.name}:": f"<{'a' if emoji.is_animated else ''}:{emoji.name}:{emoji.id}>"
        for emoji in post.inline_emojis or ()
        if emoji.id
    }
    if not markup:
        return text
    # A pattern for each message would cost more to compile than all the rest of the import.
    lengths = sorted(
        {len(spelled) for spelled in markup if len(spelled) <= _LONGEST_NAME}, reverse=True
    )
    pieces: list[str] = []
    done = 0
    for sign in re.finditer(r"<(?:a?:\w+:|@[!&]?)\d+>|[@:]", text):
        start = sign.start()
        for length in lengths if start >= done else ():
            spelled, end = text[start : start + length], start + length
            if spelled in markup and not re.fullmatch(r"\w\w", text[end - 1 : end + 1], re.ASCII):
                pieces += text[done:start], markup[spelled]
                done = end
                break
    return "".join(pieces) + text[done:]


def _seconds(timestamp: object) -> float:
    """Since 1970, or 0 unless the time says which zone it is in."""
    try:
        moment = datetime.fromisoformat(str(timestamp))
        return moment.timestamp() if moment.tzinfo else 0
    except (ValueError, OverflowError):
        return 0
