"""What other services put in their records besides what a person wrote."""

import html
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from bot.importers.inputs import NOTICES
from bot.importers.lists.fields import Fields, Item
from bot.importers.lists.records import kept_id

REPOSTS = "reposts and forwards"
FROM_BOTS = "from bots"
PRIVATE = "not public"

_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]{2,8});")
_IS_HTML = re.compile(r"</(p|a|b|i|em|strong|span|div)>|<br ?/?>")
_BREAK = re.compile(r"</(p|div|li)>|<br ?/?>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_RETWEET = re.compile(r"RT @\w+:")
_REMOVED = ("[deleted]", "[removed]")
_ADDRESSEES = re.compile(r"^(@[\w.@-]+\s+)+")
_SLACK_LINK = re.compile(r"<([@#!]?)([^<>|\s]+)(?:\|([^<>]*))?>")
_SLACK_SPEECH = (None, "", "thread_broadcast", "file_share", "me_message")


def unescaped(text: str) -> str:
    """Text from the web, without its tags and entities."""
    if "<" in text and _IS_HTML.search(text):
        text = _TAG.sub("", _BREAK.sub("\n", text)).strip()
    # html.unescape alone would find "&not" in "this&nothing".
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def is_from_web(text: str) -> bool:
    """In chat, an entity is typed now and then, but not as often as a bare sign."""
    return len(_ENTITY.findall(text)) * 2 > text.count("&") or text.count("\n<p>") > 1


def reason_in(text: str) -> str | None:
    """Why this text is skipped, whichever service it is from."""
    return REPOSTS if _RETWEET.match(text) else NOTICES if text in _REMOVED else None


@dataclass(frozen=True)
class OnlineService:
    format: str
    marks: tuple[str, ...]  # sets of fields, any of which tells the service
    reason: Callable[[Item], str | None] = lambda _: None  # why a record is skipped
    written: Callable[[str], str] = unescaped


def service_of(fields: Fields) -> OnlineService | None:
    if kept_id(fields.example.get(fields.keys["channel"])):
        return None  # it is Discord's, whatever else its records hold
    return next((s for s in _SERVICES if any(fields.has(*m.split()) for m in s.marks)), None)


def _post(text: str) -> str:
    return _ADDRESSEES.sub("", unescaped(text))


def _mastodon_reason(item: Item) -> str | None:
    audience = f"{item.get('to', 'Public')} {item.get('cc')}"
    if "Public" not in audience or item.get("visibility") in ("private", "direct"):
        return PRIVATE
    return REPOSTS if item.get("reblog") else None


def _slack_reason(item: Item) -> str | None:
    if item.get("bot_id") or item.get("user") == "USLACKBOT":
        return FROM_BOTS
    return None if item.get("subtype") in _SLACK_SPEECH else NOTICES


def _slack_text(text: str) -> str:
    def shown(link: re.Match[str]) -> str:
        kind, _, label = link.groups("")
        return f"#{label}" if kind == "#" and label else "" if kind else label

    return unescaped(_SLACK_LINK.sub(shown, text))


def _telegram_reason(item: Item) -> str | None:
    if item.get("type") == "service":
        return NOTICES
    return REPOSTS if "forwarded_from" in item else FROM_BOTS if "via_bot" in item else None


def _messenger_text(text: str) -> str:
    """Meta writes each byte of UTF-8 as if it were a character."""
    with suppress(UnicodeError):
        text = text.encode("latin-1").decode()
    is_notice = text.endswith((" sent an attachment.", " to your message ", "Liked a message"))
    return "" if is_notice else text


_SERVICES = (
    OnlineService(
        "Twitter archive",
        ("tweetid", "idstr", "retweetcount", "retweets", "isretweet", "edithistorytweetids"),
        written=_post,
    ),
    OnlineService(
        "Mastodon archive",
        ("attributedto", "atomuri", "content to cc", "reblogscount", "spoilertext"),
        _mastodon_reason,
        _post,
    ),
    OnlineService(
        "Slack export", ("ts type user", "subtype user", "clientmsgid"), _slack_reason, _slack_text
    ),
    OnlineService("Telegram export", ("fromid", "actorid", "textentities"), _telegram_reason, str),
    OnlineService("Messenger export", ("sendername timestampms",), written=_messenger_text),
)
