"""Which of a list's keys or columns holds what, whatever they are called."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

from bot.importers.lists.records import BadRecord, Record, integer
from bot.model import Style

Item = Mapping[str, Any]  # a record as the file has it

TITLES = ("title", "videotitle", "headline")
_LINE_NAMES = ("lyrics", "lyric", "line", *TITLES)
_MAY_BE_NUMBERS = ("line", "sentence", "quote", "comment", "tweet")
_NAMES = {  # in order of preference
    "text": (
        *("text", "content", "contents", "message", "messagetext", "msg", "body", "fulltext"),
        *("comment", "tweet", "quote", "sentence", "caption", "dialogue", *_LINE_NAMES),
    ),
    "author": ("authorid", "author", "userid", "user", "username", "sender", "speaker"),
    "id": ("id", "messageid"),
    "channel": ("channel", "channelid"),
    "thread": ("thread", "threadid"),
    "private_thread": ("privatethread",),
    "shared": ("shared",),
    "edited": ("edited",),
    "reply_to": (
        *("replyto", "replytoid", "replytomessageid", "messagereference", "threadts", "parentid"),
        *("inreplyto", "inreplytoid", "inreplytostatusidstr", "inreplytostatusid"),
    ),
    "style": ("style",),
}
# Unlike an author and an id, these two have no part in the id that a message is given.
SPEAKERS = ("from", "sendername", "character", "nick", "attributedto", "account", "name")
_LABELS = ("idstr", "id", "messageid", "tweetid", "ts")  # what an answer calls a record by
_TIMES = ("timestamp", "timestampms", "ts", "date", "time", "createdat", "createdutc", *_LABELS)

_ROUNDED_ID = re.compile(r"\d([.,]\d+)?e\+?1[6-8]", re.IGNORECASE)
# In scripts without spaces, two characters stand for a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{2}|(?<!\S)[^\W\d_]")
_SENTENCE_WORDS = 4  # on average: names and places have fewer
_MOST_LISTED = 15


def fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


class Fields:
    def __init__(self, sample: Sequence[Item], field: str = "") -> None:
        """`field` names the one with the text, if the usual names are not to decide."""
        self.example = sample[0] if sample else {}
        names = dict.fromkeys(name for item in sample for name in item)
        self.spelled = {fold(name): name for name in reversed(names)}
        self.usual_text = self._text_among(_NAMES["text"], sample)
        self.text = self._text_among([fold(field)], sample) if field else self.usual_text
        self.keys = {role: self.first(known) or role for role, known in _NAMES.items()}
        self.keys["text"] = self.text or "text"
        self.speaker = None if self.first(_NAMES["author"]) else self.first(SPEAKERS)
        self.label = self.first(_LABELS)
        self.are_native = all(role == key for role, key in self.keys.items()) and not self.speaker

    def _text_among(self, names: Iterable[str], sample: Sequence[Item]) -> str | None:
        """The first record that has one of these decides."""
        known = filter(None, map(self.spelled.get, names))
        usable = [name for name in known if _holds_text(name, sample)]
        return next((name for item in sample for name in usable if name in item), None)

    def first(self, names: Iterable[str]) -> str | None:
        return next((self.spelled[name] for name in names if name in self.spelled), None)

    def has(self, *names: str) -> bool:
        return all(name in self.spelled for name in names)

    def style(self) -> Style:
        stated = str(self.example.get(self.keys["style"])).lower()
        if stated in list(Style):
            return Style(stated)
        return Style.LINES if fold(self.keys["text"]) in _LINE_NAMES else Style.CHAT

    def record(self, item: object) -> Record:
        if isinstance(item, str):
            return Record(as_text(item))
        if not isinstance(item, dict):
            raise BadRecord("expected a text, or an object with a text.")
        keys = self.keys
        return Record(
            as_text(item.get(keys["text"])),
            _exact(item.get(keys["author"])),
            _exact(item.get(keys["id"])),
            _exact(item.get(keys["channel"])),
            _exact(item.get(keys["thread"])),
            _flag(item.get(keys["private_thread"])),
            _flag(item.get(keys["shared"])),
            integer(item.get(keys["edited"])),
            as_name(item.get(keys["reply_to"])),
        )

    def time_if_newest_first(self, sample: Sequence[Item]) -> str | None:
        """The field to sort by, if these records mostly go back in time."""
        for name in filter(None, map(self.spelled.get, _TIMES)):
            times = [as_time(item.get(name)) for item in sample]
            if all(time > 0 for time in times):
                back = sum(one > following for one, following in pairwise(times))
                forth = sum(one < following for one, following in pairwise(times))
                return name if back > 2 * forth else None
        return None


def wordiest(columns: Sequence[Sequence[str]]) -> int | None:
    """Which column holds sentences, if it has twice the words of any other."""
    words = [sum(len(_WORD.findall(cell)) for cell in cells) for cells in columns]
    *_, second, most = sorted([0, 0, *words])
    if not most or most < 2 * second:
        return None
    best = words.index(most)
    return best if most >= _SENTENCE_WORDS * len(columns[best]) else None


def advice(names: Iterable[str], field: str) -> str:
    """What to say when it is not known which of these fields holds the text."""
    listed = ", ".join([name[:40] for name in dict.fromkeys(names) if name][:_MOST_LISTED])
    cause = f"no field “{field[:40]}” holds text." if field else "no field is evidently the text."
    return f"{cause} Name it with the field option: {listed}." if listed else cause


def _holds_text(name: str, sample: Sequence[Item]) -> bool:
    given = [item[name] for item in sample if item.get(name) not in (None, "", [])]
    if fold(name) in _MAY_BE_NUMBERS and given and all(str(value).isdigit() for value in given):
        return False
    return not given or any(map(_is_text, given))


def _is_text(value: object) -> bool:
    """Whether this is one text: plain, in lines, or in parts that are formatted differently."""
    if isinstance(value, list):
        return all(
            isinstance(part, str) or (isinstance(part, dict) and {"type", "text"} <= part.keys())
            for part in value
        )
    return not isinstance(value, dict)


def as_text(value: object) -> str:
    if not isinstance(value, str):
        if not _is_text(value):
            raise BadRecord("the text is a list or an object, not a string.")
        value = _joined(value) if isinstance(value, list) else "" if value is None else str(value)
    # JSON can spell half an emoji, which no database can store.
    return value if value.isascii() else value.encode(errors="ignore").decode()


def _joined(parts: list[Any]) -> str:
    if all(isinstance(part, str) for part in parts):
        return "\n".join(parts)
    # As on Discord, spoilers and blocks of code are not learned.
    shown = (
        part for part in parts if isinstance(part, str) or part["type"] not in ("spoiler", "pre")
    )
    return "".join(part if isinstance(part, str) else str(part["text"]) for part in shown)


def as_name(value: object) -> str | None:
    if isinstance(value, dict):
        value = value.get("id") or value.get("name") or value.get("message_id")
    if value is None:
        return None
    name = str(value).strip()
    return name.removesuffix(".0") if name[:1].isdigit() else name


def as_time(value: object) -> float:
    """A number that grows with a date, a count of seconds or an id; otherwise 0."""
    try:
        return float(str(value))
    except ValueError:
        pass
    try:
        moment = datetime.fromisoformat(str(value))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except ValueError:
        return 0


def _exact(value: object) -> str | None:
    name = as_name(value)
    if name and _ROUNDED_ID.fullmatch(name):
        raise BadRecord("an id has been rounded, as spreadsheets do. Import the original file.")
    return name


def _flag(value: object) -> bool:
    return value is not None and str(value).lower() in ("true", "1")
