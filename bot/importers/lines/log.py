"""A chat log: lines that open with a time and a name, as WhatsApp and IRC clients write them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from bot.importers.inputs import NOTICES
from bot.model import Message, stand_in_id

_SAMPLE = 400  # lines
_LONGEST_MESSAGE = 65_536  # characters, as in WhatsApp; what goes on longer is split

# A time is only recognised, never understood, so the order of day and month does not matter.
_DATE = (
    r"(?:\d{1,4}[./年년-] ?\d{1,2}[./月월-] ?\d{1,4}"
    r"|(?:\w{3},? )?(?:[^\W\d]{3,9}\.? \d\d?|\d\d?\.? [^\W\d]{3,9}\.?)(?:,? \d{4}|(?= \d\d:\d\d:)))"
)
_CLOCK = r"\d\d?(?:[:.]|\s?h\s?)\d\d(?:[:.]\d\d(?:[.,]\d{1,9})?)?"
_AM_PM = r"(?:\s?[AaPp]\.?\s?[Mm]\b\.?)?"
_ZONE = r"(?:Z|\s?[+-]\d\d:?\d\d|\sUTC)?"
_DAY_AND_TIME = rf"{_DATE}[^\d\t]{{1,16}}{_CLOCK}"  # between them: ", ", " à ", " 下午"
_DATED = (
    rf"[\[(](?:{_DAY_AND_TIME}|{_CLOCK}[^\d\]]{{1,16}}{_DATE})[^\])]{{0,20}}[\])]:?\s*"
    rf"|{_DAY_AND_TIME}(?:[^\d:<\t]{{0,18}}?\s[-–]\s|{_AM_PM}{_ZONE}[:,]?\s+)"
)
_TIME = rf"\d\d?:\d\d(?::\d\d(?:\.\d{{1,6}})?)?{_AM_PM}"
_BRACKETED = rf"[\[(]{_TIME}[\])]\s*"
_TIMED = rf"{_BRACKETED}|{_TIME}\s+(?:[-|]\s)?"

_NAME = r'(?P<name>[^\s:<\[*"“«„][^:\t\[\]"“«„]{0,48}?)'
_NAMED = rf"{_NAME}\s?[:：](?:\s+|$)"
_NICK = r"<[ @+%~&]?(?P<name>[^\s<>/][^\s<>]{0,39})>(?:\s+|$)"
_COLUMN = r"(?<=\t)[@+%~&]?(?P<name>[\w\[\\^`{|][^\t]{0,39})\t"

_IRC_LINE = re.compile(rf"{_DATED}|{_TIMED}|[-=*]{{3}} ")
_LEVEL = re.compile(r".*\b(TRACE|DEBUG|INFO|NOTICE|WARN(ING)?|ERROR|FATAL|CRITICAL|kernel)\b.*")
_ENCRYPTION_NOTICE = re.compile(rf"(?:{_DATED}).*(WhatsApp|end-to-end)")
_INVISIBLE = re.compile(r"[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]|\x03(\d\d?(,\d\d?)?)?")
# An iPhone puts this mark before its own words, and before a line that has an attachment.
_MARK = "\u200e"
_ADDED = re.compile(r"<[^\W\d][^<>]{3,60}>$|@\d{7,15}\b")  # "<edited>"; a mention by phone number
_PLACEHOLDER = re.compile(
    r"<[^<>]{1,200}>|[^:]{1,200}\.\w{2,5} \([^()]{2,40}\)|null"
    r"|(image|video|audio|sticker|GIF|document|Contact card) omitted|Missed (voice|video) call"
    r"|Waiting for this message|[^:]{1,30}: https://maps\.google\.\S+|live location shared"
    r"|POLL:|OPTION: .*\(\d+ votes?\)"
    r"|(This message was deleted|You deleted this message|Se eliminó este mensaje"
    r"|Eliminaste este mensaje|Este mensaje fue eliminado|Diese Nachricht wurde gelöscht"
    r"|Du hast diese Nachricht gelöscht|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Mensagem apagada|Es[st]a mensagem foi apagada|Você apagou esta mensagem"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio|Dit bericht is verwijderd"
    r"|Данное сообщение удалено|Вы удалили данное сообщение|Bu mesaj silindi"
    r"|Pesan ini (telah )?dihapus|تم حذف هذه الرسالة)\.?"
)

_author = lru_cache(maxsize=1 << 12)(stand_in_id)


@dataclass(frozen=True)
class Opener:
    """One way to open a message."""

    speech: re.Pattern[str]
    # Opens a message or a notice, and other lines continue those. None if each is one line.
    entry: re.Pattern[str] | None = None
    # A timetable, a track list or a Bible has such lines too, but its "names" do not come back.
    doubtful: bool = False
    is_heading: bool = False  # the text starts on the next line


# As copied from the window of Discord, Slack or Telegram.
_HEADING = re.compile(
    rf"{_NAME}(?:\s—\s(?:\w+ \w+ )?|,\s\[?|\s\s)(?:{_DAY_AND_TIME}{_AM_PM}|{_TIME})\]?$"
)
_WHATSAPP = Opener(re.compile(rf"(?>{_DATED}){_NAMED}"), re.compile(_DATED))
_FORMS = (
    Opener(re.compile(rf"(?:{_DATED}|{_TIMED}){_NICK}")),
    Opener(re.compile(rf"(?:{_DATED}|{_TIMED}){_COLUMN}")),
    _WHATSAPP,
    Opener(re.compile(rf"(?>{_BRACKETED}){_NAMED}"), re.compile(_BRACKETED)),
    Opener(re.compile(rf"(?>{_TIMED}){_NAMED}"), re.compile(_TIMED), doubtful=True),
    Opener(re.compile(_NICK), doubtful=True),
    Opener(_HEADING, _HEADING, doubtful=True, is_heading=True),
)


def form_of(sample: list[str]) -> Opener | None:
    """The form of this log's messages, or None if it is not a chat log."""
    lines = [_INVISIBLE.sub("", line).strip() for line in sample if line.strip()][:_SAMPLE]
    # In WhatsApp's, nobody need have spoken yet.
    otherwise = _WHATSAPP if any(map(_ENCRYPTION_NOTICE.match, lines[:1])) else None
    return next((form for form in _FORMS if _fits(form, lines)), otherwise)


def _fits(form: Opener, lines: list[str]) -> bool:
    speeches = [found for line in lines if (found := form.speech.match(line))]
    names = [found["name"] for found in speeches]
    if not names or sum(bool(_LEVEL.fullmatch(name)) for name in names) * 2 > len(names):
        return False
    come_back = len(set(names)) * 3 <= len(names) * 2
    if form.doubtful:
        return come_back and len(names) * (5 if form.is_heading else 2) >= len(lines)
    if form.entry is None:  # joins and parts may far outnumber the messages
        return sum(bool(_IRC_LINE.match(line)) for line in lines) * 2 > len(lines)
    # Long messages may leave few lines with a time, but then the file opens with one.
    entries = sum(bool(form.entry.match(line)) for line in lines)
    opens_so = form.entry.match(lines[0]) and (entries > 1 or len(lines) == 1)
    are_speeches = len(names) * (10 if come_back else 2) >= entries
    return are_speeches and bool(opens_so or entries * 2 > len(lines))


def messages(lines: Iterable[Message], form: Opener, skipped: Counter[str]) -> Iterator[Message]:
    """The messages that a log's lines make up. Each has the id of its first line."""
    first_id, author, size = 0, 0, 0
    held: list[str] = []
    for line in lines:
        text = line.text if line.text.isascii() and "\x03" not in line.text else _visible(line.text)
        speech = form.speech.match(text)
        opens = speech or form.entry is None or form.entry.match(text)
        if held and (opens or size > _LONGEST_MESSAGE):
            yield Message(first_id, "\n".join(held), author)
            held, size = [], 0
        if speech:
            author, text = _author(speech["name"].lstrip("~\u202f ")), text[speech.end() :]
        elif opens:
            author = 0
        if form.entry is not None:
            text = _written(text)
        if author and text:
            first_id = first_id if held else line.id
            held.append(text)
            size += len(text)
        elif not (speech and form.is_heading):
            skipped[NOTICES] += 1
    if held:
        yield Message(first_id, "\n".join(held), author)


def _visible(line: str) -> str:
    """The line without colours, direction marks, and the words that an iPhone has marked."""
    before, marked, _ = line.partition(f": {_MARK}")
    if marked and ": " not in before:
        line = f"{before}:"
    elif line.startswith(_MARK) and f" {_MARK}" in line:
        line = line.rpartition(f" {_MARK}")[0]
    return _INVISIBLE.sub("", line).strip()


def _written(text: str) -> str:
    """What a person wrote of this line, without what the app put in."""
    return "" if _PLACEHOLDER.fullmatch(text) else _ADDED.sub("", text).strip()
