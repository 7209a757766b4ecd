"""Whole commands: each import format, and the commands that read or copy a large database."""

import csv
import html
import json
import textwrap
import zipfile
from itertools import cycle

from benchmarks import grow
from benchmarks.measure import BABBLE, process

MESSAGES = 50_000


def _files(texts, folder):
    """The same texts in every format."""
    sentences = [text.capitalize() + "." for text in texts]
    paragraphs = [" ".join(sentences[at : at + 6]) for at in range(0, len(sentences), 6)]
    page = "<html><body>{}</body></html>".format(
        "".join(f"<p>{paragraph.replace('<', '&lt;')}</p>" for paragraph in paragraphs)
    )
    author = {"id": str(1 << 50), "name": "a", "nickname": "a", "isBot": False}
    exported = [
        {"id": str((1 << 55) + n), "type": "Default", "content": text, "author": author}
        for n, text in enumerate(texts)
    ]
    head = {"guild": {"id": "1"}, "channel": {"id": str(1 << 54), "type": "GuildTextChat"}}
    said = list(zip(cycle(("ada", "ben", "cy")), texts))
    telegram = [
        {"id": n, "type": "message", "from": name, "from_id": name, "text": text}
        for n, (name, text) in enumerate(said)
    ]
    slack = [
        {"type": "message", "ts": f"{n}.1", "user": name, "text": html.escape(text)}
        for n, (name, text) in enumerate(said)
    ]
    tweets = [{"tweet": {"id_str": str(n + 1), "full_text": text}} for n, text in enumerate(texts)]
    toots = [
        {
            "object": {
                "id": f"urn:{n}",
                "attributedTo": "a",
                "content": f"<p>{html.escape(text)}</p>",
            }
        }
        for n, text in enumerate(texts)
    ]
    songs = [
        {"lyrics": "3 ContributorsA Lyrics[Verse]\n{}7Embed".format("\n".join(texts[at : at + 40]))}
        for at in range(0, len(texts), 40)
    ]
    contents = {
        "chat.jsonl": "\n".join(json.dumps({"text": text}) for text in texts),
        "exporter.json": json.dumps(head | {"messages": exported}, indent=2),
        "messages.json": json.dumps(
            [{"ID": m["id"], "Timestamp": "", "Contents": m["content"]} for m in exported]
        ),
        "markov-discord.json": json.dumps([{"message": text} for text in texts]),
        "lines.txt": "\n".join(texts),
        "prose.txt": "\n\n".join(map(textwrap.fill, paragraphs)),
        "song.lrc": "\n".join(f"[00:{n % 60:02}.00]{text}" for n, text in enumerate(texts)),
        "story.html": page,
        "whatsapp.txt": "\n".join(f"14/03/2025, 09:01 - {name}: {text}" for name, text in said),
        "irc.log": "\n".join(f"[09:01] <{name}> {text}" for name, text in said),
        "play.txt": "\n".join(f"{name.upper()}: {text}" for name, text in said),
        "film.srt": "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n\n" for text in sentences),
        "telegram.json": json.dumps({"name": "a", "messages": telegram}, indent=1),
        "slack.json": json.dumps(slack, indent=4),
        "tweets.js": f"window.YTD.tweets.part0 = {json.dumps(tweets[::-1], indent=2)}",
        "outbox.json": json.dumps({"orderedItems": toots}),
        "genius.json": json.dumps({"songs": songs}),
    }
    for name, content in contents.items():
        (folder / name).write_text(content, "utf-8")
    with (folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("author", "text"), *enumerate(texts)])
    with zipfile.ZipFile(folder / "book.epub", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("mimetype", "application/epub+zip")
        book.writestr(
            "META-INF/container.xml", '<container><rootfile full-path="a.opf"/></container>'
        )
        book.writestr(
            "a.opf", '<package><item id="a" href="a.html"/><itemref idref="a"/></package>'
        )
        book.writestr("a.html", page)
    with zipfile.ZipFile(folder / "story.docx", "w", zipfile.ZIP_DEFLATED) as story:
        printable = ("".join(filter(str.isprintable, text)) for text in paragraphs)
        body = "".join(
            f"<w:p><w:r><w:t>{html.escape(text)}</w:t></w:r></w:p>" for text in printable
        )
        story.writestr("word/document.xml", f'<w:document xmlns:w="urn:w">{body}</w:document>')
    return sorted(folder.iterdir())


def commands(chat, database, folder):
    """Yields a name, seconds and megabytes."""
    folder.mkdir()

    def timed(name, *arguments, database=database):
        result = process(BABBLE, *arguments, database=database)
        return name, result["seconds"], result["megabytes"]

    for path in _files(grow.texts(chat)[:MESSAGES], folder):
        yield timed(f"import {path.name}", "import", path, database=f"{path}.db")
    for command in ("say --seed the", "say --source lyrics", "next the", "stats", "doctor"):
        yield timed(command, *command.split())
    yield timed("export", "export", folder / "export.jsonl")
    yield timed("backup", "backup", folder / "backup.db")
    yield timed("forget --user", "forget", "--user", "10", database=folder / "backup.db")
