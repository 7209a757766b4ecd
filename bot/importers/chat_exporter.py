"""DiscordChatExporter's JSON and CSV."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

import msgspec

from bot.importers.records import BadRecord, Fields, Record, as_text
from bot.importers.source import Source

SYSTEM = "system messages"

_LONGEST_NAME = 100
_CHANNEL_IN_NAME = re.compile(r"(?<![0-9])([0-9]{15,19})(?![0-9])")
# The CSV has no type column, so the exporter's own wording is all there is to go by.
_NOTICE = re.compile(
    r"(Pinned a message|Joined the server|Started a thread|Changed the channel icon|Left the group"
    r"|Started a call that lasted [\d,.]+ minutes|(Added .+ to|Removed .+ from) the group)\."
    r"|Changed the channel name(: .+|\.)"
)
_TEXT_HEADER = re.compile(r"={20,}\s+Guild: .*\s+Channel: ")


class _User(msgspec.Struct, rename="camel"):
    id: int | str | None = None
    name: str | None = None
    nickname: str | None = None
    is_bot: bool | None = None


class _Emoji(msgspec.Struct, rename="camel"):
    id: int | str | None = None
    name: str | None = None
    is_animated: bool | None = None


class _Post(msgspec.Struct, rename="camel"):
    id: int | str
    content: str | None
    author: _User
    type: int | str = "Default"
    timestamp_edited: str | None = None
    mentions: list[_User] | None = None
    inline_emojis: list[_Emoji] | None = None


def wrote_message(fields: Fields, first: Mapping[str, Any]) -> bool:
    author = first.get(fields.keys["author"])
    return fields.has("content", "timestamp") and isinstance(author, dict) and "isBot" in author


def wrote_table(fields: Fields) -> bool:
    with_author = fields.has("authorid") or fields.has("author", "attachments")
    return fields.has("content") and with_author and (fields.has("date") or fields.has("reactions"))


def wrote_html(head: str) -> bool:
    return "chatlog__" in head


def wrote_text(head: str) -> bool:
    return bool(_TEXT_HEADER.match(head))


def json_reader(source: Source, header: Mapping[str, Any]) -> Callable[[object], Record | None]:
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
            source.skipped[SYSTEM] += 1
        elif post.author.is_bot:
            source.skipped["from bots"] += 1
        else:
            edited = _milliseconds(post.timestamp_edited)
            text = as_text(_as_sent(post))
            return Record(text, post.author.id, post.id, channel, thread, private, edited=edited)
        return None

    return record


def table_reader(source: Source, fields: Fields) -> Callable[[object], Record | None]:
    # Discord turns the brackets around the id into underscores when the file is uploaded.
    ids = _CHANNEL_IN_NAME.findall(re.split(r"[/\\]", source.name)[-1])
    channel = ids[-1] if ids else None

    def record(item: object) -> Record | None:
        found = fields.record(item)
        if _NOTICE.fullmatch(found.text):
            source.skipped[SYSTEM] += 1
            return None
        return Record(found.text, found.author, found.id, channel)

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


def _milliseconds(timestamp: str | None) -> int:
    try:
        return round(datetime.fromisoformat(timestamp).timestamp() * 1000) if timestamp else 0
    except (ValueError, OverflowError):
        return 0
