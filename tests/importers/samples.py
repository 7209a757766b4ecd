"""Small files of every format, and a way to read one whole."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bot.importers import read
from bot.model import Message, Style, stand_in_id

CHANNEL = 900000000000000001
THREAD = 900000000000000002
ADA = 800000000000000001
BEN = 800000000000000002
FIRST = 1000000000000000001


@dataclass(frozen=True)
class Result:
    format: str
    style: Style
    channel_export: bool
    messages: list[Message]
    skipped: dict[str, int]

    @property
    def texts(self) -> list[str]:
        return [message.text for message in self.messages]

    @property
    def said(self) -> list[tuple[int, str]]:
        return [(message.author, message.text) for message in self.messages]


def by(name: str, text: str) -> tuple[int, str]:
    return stand_in_id(name), text


def write(folder: Path, name: str, content: str | bytes) -> Path:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load(folder: Path, name: str, content: str | bytes, layout: Style | None = None) -> Result:
    return upload(name, write(folder, name, content), layout=layout)


def upload(name: str, content: str | bytes | Path, **options) -> Result:
    file = content.encode() if isinstance(content, str) else content
    with read(file, name=name, **options) as reading:
        messages = list(reading.messages)
        skipped = dict(reading.skipped)
        return Result(reading.format, reading.style, reading.channel_export, messages, skipped)


def json_lines(*records: object) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def post(content: str, number: int = 0, **more: object) -> dict[str, object]:
    return {
        "id": str(FIRST + number),
        "type": "Default",
        "timestamp": "2024-03-01T10:00:00+00:00",
        "content": content,
        "author": {"id": str(ADA), "name": "ada", "nickname": "Ada", "isBot": False},
        **more,
    }


def export(*posts: object, **channel: object) -> str:
    header = {"id": str(CHANNEL), "type": "GuildTextChat", "categoryId": "77", **channel}
    root = {"guild": {"id": "5"}, "channel": header, "messages": posts, "messageCount": len(posts)}
    return json.dumps(root, indent=2, ensure_ascii=False)


def zipped(members: Mapping[str, str | bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def page(body: str) -> str:
    return f'<?xml version="1.0"?>\n<html><head><title/></head><body>{body}</body></html>'


def epub(*pages: str | bytes) -> bytes:
    numbers = range(len(pages))
    manifest = "".join(f'<item id="p{n}" href="page%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="p{n}"/>' for n in numbers)
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": f'<package xmlns="urn:opf">{manifest}<spine>{spine}</spine></package>',
            **{f"b/page {n}.xhtml": pages[n] for n in reversed(numbers)},
        }
    )


def docx(*paragraphs: str, styles: str = "") -> bytes:
    """A paragraph is XML if it starts with a tag."""
    runs = (text if text[0] == "<" else f"<w:r><w:t>{text}</w:t></w:r>" for text in paragraphs)
    body = "<w:body>{}</w:body>".format("".join(f"<w:p>{run}</w:p>" for run in runs))
    return zipped(
        {
            "word/document.xml": f'<w:document xmlns:w="urn:w">{body}</w:document>',
            "word/styles.xml": f'<w:styles xmlns:w="urn:w">{styles}</w:styles>',
        }
    )


EXPORT_CSV = f"""\
AuthorID,Author,Date,Content,Attachments,Reactions
"{ADA}","ada","2024-03-01T10:00:00+00:00","the café is open, I’m told","",""
"{BEN}","ben","2024-03-01T10:01:00+00:00","two lines
with ""quotes""; really","",""
"{BEN}","ben","2024-03-01T10:02:00+00:00","Pinned a message.","",""
"{BEN}","ben","2024-03-01T10:03:00+00:00","","cat.png",""
"""

PROSE = """\
The ferry was late again, and Mr. Reed had stopped pretending that he
did not mind. He walked to the end of the pier and back, counting the
planks as he went. It was _not_ a long pier--the town had run out of
money halfway through building it.

“Is it always like this?” asked the woman from the café. “I have a train
to catch. Nobody warned me.”
"""

BOOK = f"""\
The licence says that this is free.

***START OF THE PROJECT GUTENBERG EBOOK THE LATE FERRY, AND OTHER
STORIES***

Produced by some volunteers and
their friends

THE LATE FERRY

CONTENTS

The Pier
A Long Wait


Chapter 1

[Illustration: He counted
the planks [twice].]

{PROSE}
*** END OF THE PROJECT GUTENBERG EBOOK THE LATE FERRY ***

More of the licence follows here.
"""

LYRICS = """\
[Verse 1: Ada]
I left the kettle singing
And the café light on

[Chorus]
Oh, we’re rowing home
"""

LRC = """\
[ti:Rowing]
[ar:Ada]
[00:01.50]I left the café singing
[00:04.00][01:04.00]<00:04.10>Oh, <00:04.60>we’re <00:05.00>row<00:05.20>ing
[00:09.00]
"""

ARCHIVE_PREFACE = '<div id="preface"><dl class="tags"><dd>Slow burn, boats.</dd></dl></div>'
ARCHIVE_CHAPTER = """<div id="chapters" class="userstuff">
<div class="meta"><h2>Chapter 1</h2><blockquote class="userstuff"><p>Sorry it is late!</p>
</blockquote></div>
<div class="userstuff"><p>The café was <em>shut</em>. Ada
knocked anyway.</p><blockquote><p>Back at noon.</p></blockquote></div>
<div id="endnotes1"><p>More next week.</p></div></div>"""
ARCHIVE_AFTERWORD = (
    '<div id="afterword"><p>Do <a href="https://archiveofourown.org/">comment</a>!</p></div>'
)

WHATSAPP = """\
14/03/2025, 09:00 - Ada created group "Rowing: the sequel"
14/03/2025, 09:01 - Ada: the café is open
14/03/2025, 09:02 - Ben Lee: <Media omitted>
14/03/2025, 09:03 - Ben Lee: I’m on my way
bring oars
"""

SRT = """\
1
00:00:01,000 --> 00:00:02,000
<i>The café is open,</i>
and it’s warm.

2
00:00:03,000 --> 00:00:04,000
- Is it?
- [sighs] It is.
"""

PLAY = """\
ADA: The café is open.
BEN: (yawning) I’m asleep.
[He turns over.]
ADA: Note: it shuts at noon.
BEN: Wake me then.
"""

TEXT_FILES = {
    "chat.txt": WHATSAPP,
    "club.log": "09:00 -!- ben has joined #club\n09:01 <@ada> café?\n09:02 < ben> I’m in\n",
    "film.srt": SRT,
    "film.vtt": "WEBVTT\n\n" + SRT.replace(",000", ".000"),
    "play.txt": PLAY,
    "tweets.js": 'window.YTD.tweets.part0 = [\n{"tweet": {"id_str": "7", "full_text": "café’s"}}]',
    "songs.json": '{"Rowing": "I left the café\\nOh, we’re rowing all the way home"}',
    "chat.jsonl": json_lines(
        {"text": "the café is open", "author": ADA, "id": FIRST},
        {"text": "I’m on my way", "author": "ben", "id": FIRST + 1},
    ),
    "export.json": export(post("the café is open"), post("I’m on my way", 1)),
    "export.csv": EXPORT_CSV,
    "messages.json": json.dumps(
        [{"ID": FIRST, "Timestamp": "2024-03-01", "Contents": "café time", "Attachments": ""}],
        ensure_ascii=False,
    ),
    "messages.csv": f"ID,Timestamp,Contents,Attachments\n{FIRST},2024-03-01,café time,\n",
    "markov.json": '[{"message": "café time", "attachments": []}, {"message": "I’m in"}]',
    "titles.json": '["I built a café", "It’s gone wrong"]',
    "table.csv": 'likes,text\n3,"café, anyone?"\n5,I’m in\n',
    "table.tsv": "likes\ttext\n3\tcafé, anyone?\n5\tI’m in\n",
    "story.txt": PROSE,
    "book.txt": BOOK,
    "song.txt": LYRICS,
    "song.lrc": LRC,
    "work.html": page(ARCHIVE_PREFACE + ARCHIVE_CHAPTER + ARCHIVE_AFTERWORD),
}
