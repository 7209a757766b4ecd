import gzip
import hashlib
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import BadFile
from bot.importers import archive, files, read
from bot.importers.inputs import BLOCK, MAX_LINE
from tests.importers.samples import (
    TEXT_FILES,
    WHATSAPP,
    docx,
    epub,
    json_lines,
    load,
    page,
    upload,
    write,
    zipped,
)

SAVED: dict[str, Callable[[str], bytes]] = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without bom": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
EPUB = epub(page("<p>It was late.</p>"))
WHOLE = {name: text.encode() for name, text in TEXT_FILES.items()} | {
    "a.epub": EPUB,
    "a.docx": docx("It was late."),
}


@pytest.mark.parametrize("name", TEXT_FILES)
def test_a_file_reads_the_same_however_it_is_saved_or_named(tmp_path: Path, name: str) -> None:
    clean = load(tmp_path, name, TEXT_FILES[name])
    for way, save in SAVED.items():
        result = load(tmp_path, name, save(TEXT_FILES[name]))
        assert (result.format, result.texts) == (clean.format, clean.texts), way
    assert load(tmp_path, "download", TEXT_FILES[name]).texts == clean.texts


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late_and_at_the_edge_of_a_block(
    tmp_path: Path, encoding: str
) -> None:
    content = "plain ascii text".ljust(BLOCK - 1, "x") + "\n"
    content = content * 5 + content[:-5] + " café au lait"
    assert load(tmp_path, "a.txt", content.encode(encoding)).texts[-1].endswith("x café au lait")


def test_a_change_of_encoding_is_refused_with_its_line(tmp_path: Path) -> None:
    with pytest.raises(BadFile, match="line 60001: this is not utf-8"):
        load(tmp_path, "a.txt", "café\n".encode() * 60_000 + "café\n".encode("cp1252"))


def test_a_reading_has_a_digest_and_makes_progress(tmp_path: Path) -> None:
    path = write(tmp_path, "a.jsonl", json_lines({"text": "word " * 200}) * 1000)
    with read(path) as reading:
        assert reading.digest == hashlib.sha256(path.read_bytes()).hexdigest()
        steps = [reading.progress(), *(reading.progress() for _ in reading.messages)]
    assert (steps[0], steps[-1], steps) == (0, 1, sorted(steps))
    assert 0.3 < steps[500] < 0.7


@pytest.mark.parametrize("name", WHOLE)
def test_every_format_progresses_to_the_end(name):
    with read(WHOLE[name], name=name) as reading:
        list(reading.messages)
        assert reading.progress() == 1


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.txt", b"", "empty"),
        ("a.json", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.html", "<p> </p>", "no text"),
        ("a.txt", bytes(range(256)) * 9, "binary"),
        ("a.txt", b"%PDF-1.4\n" + bytes(range(256)), "cannot read a PDF"),
        ("a.txt.gz", gzip.compress(b"some words\n" * 99)[:-9], "cut short"),
        ("a.epub", EPUB[:-30], "cut short"),
        ("a.epub", epub(bytes(range(256)) * 9), "DRM"),
        ("a.docx", zipped({"word/document.xml": "<a>"}), "not valid XML"),
        (
            "a.docx",
            zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}),
            "valid XML",
        ),
        ("a.docx", zipped({"word/document.xml": "<a>" * 9000}), "too intricate"),
        ("a.docx", zipped({"word/document.xml": "<a" + " " * 2 * MAX_LINE}), "tag is too long"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as .docx"),
        ("a.xlsx", zipped({"xl/workbook.xml": ""}), "Save it as .docx or CSV"),
        ("a.zip", zipped({"a.txt": "one", "b.txt": "two"}), "Unpack it"),
        ("a.html", '<div class="message default clearfix">hi</div>', "again as JSON"),
        ("a.csv", "text\n" + '"a\n",' * MAX_LINE, "row 2: .* larger than the limit"),
        ("a.txt", "ok\n" + "x" * (MAX_LINE + 1), "line 2: longer than the limit"),
        ("a.json", '["' + "x" * 2 * MAX_LINE, "longer than the limit"),
        ("a.json", "[" * 100_000, "nesting too deep"),
        ("a.json", "[" * 20 + "1," * 200_000 + "]" * 20, "nesting too deep"),
        ("a.zip", zipped({"a.txt": "one"}, zipfile.ZIP_BZIP2), "packed in an unusual way"),
        ("a.jsonl", '{"text": "a"}\n{"b": ' + "[" * 100_000, "nesting too deep"),
        ("a.html", "<p>ok\n<![if", "line 2: a tag or comment is broken"),
        ("a.html", "<p>" + "<a " * 300_000, "line 1: a tag or comment is broken"),
        ("a.csv", '"a"b', "no field is evidently"),
        ("a.jsonl", '{"text\\ud83d": "a"}\n{}', "line 2: “text” is missing"),
        ("a.csv", 'a,"b c', "row 1: no field is evidently"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_named_with_the_cause(
    tmp_path: Path, name: str, content: str | bytes, error: str
) -> None:
    with pytest.raises(BadFile, match=f"^{name}.*{error}"):
        load(tmp_path, name, content)


@pytest.mark.parametrize("name", WHOLE)
def test_bytes_read_as_the_file_does(tmp_path, name):
    assert upload(name, WHOLE[name]) == load(tmp_path, name, WHOLE[name])


@pytest.mark.parametrize(
    "content",
    [
        b"word\n" * 200_000,
        gzip.compress(b"word\n" + b"\n" * 1_000_000),
        zipped({"a.txt": "word\n" * 200_000}),
        epub(*[page("word " * 80_000)] * 3),
        docx(*["word"] * 30_000),
    ],
    ids=["plain", "gzip", "zip", "epub", "docx"],
)
def test_what_unpacks_past_the_limit_is_refused_before_it_is_read(content):
    with pytest.raises(BadFile, match="limit of 900,000 bytes"), read(content, most_bytes=900_000):
        pass
    with read(content, most_bytes=2_000_000) as reading:
        assert next(reading.messages).text.startswith("word")


def test_a_zip_has_limits_of_its_own(monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED", 5000)
    with pytest.raises(BadFile, match="limit of 5,000 bytes"):
        upload("a.epub", epub(*[page("word " * 400)] * 3))
    monkeypatch.setattr(archive, "MAX_MEMBERS", 4)
    with pytest.raises(BadFile, match="more than 4 files"):
        upload("a.epub", epub(*[page("word")] * 3))


@pytest.mark.parametrize("others", [{"a.jpg": "x" * 9000}, {"a.pdf": ""}])
def test_a_zipped_chat_reads_as_if_unpacked(others):
    content = zipped({"_chat.txt": WHATSAPP, **others})
    assert upload("a.zip", content, most_bytes=5000) == upload("_chat.txt", WHATSAPP)


@pytest.mark.parametrize(
    ("others", "wanted"),
    [
        (["data/account.js", "data/like.js", "data/README.txt", "a.html"], "data/tweets.js"),
        (["app.js"], "tweets-part1.js"),
        (["actor.json", "likes.json"], "outbox.json"),
        (["channels.json", "users.json", "D042/2025-03-14.json"], "club/2025-03-14.json"),
        (["files/notes.txt"], "result.json"),
    ],
)
def test_an_archive_gives_only_its_talk(tmp_path, others, wanted):
    for name in others:
        write(tmp_path, name, '[{"name": "club"}]')
    path = write(tmp_path, wanted, '{"name": "Club"}')
    assert files([tmp_path]) == [path]


@pytest.mark.parametrize("path", ["missing", "."])
def test_what_cannot_be_opened_is_reported_by_its_given_name(tmp_path: Path, path: str) -> None:
    with pytest.raises(BadFile, match=r"^song\.txt: "), read(tmp_path / path, name="song.txt"):
        pass


def test_folders_are_expanded_without_hidden_files_or_media(tmp_path: Path) -> None:
    for name in "b.txt", "a/c.txt", "a/d.PNG", ".git/e", ".f", "x.json_Files/notes.txt":
        write(tmp_path, name, "words")
    picture, song = tmp_path / "a/d.PNG", tmp_path / "b.txt"
    assert files([tmp_path, picture, song]) == [tmp_path / "a/c.txt", song, picture]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.sampled_from(sorted(WHOLE)), st.integers(0, 999), st.integers(0, 9), st.binary(max_size=5)
)
def test_a_damaged_file_is_read_or_refused(
    tmp_path_factory: pytest.TempPathFactory, name: str, at: int, cut: int, noise: bytes
) -> None:
    at %= len(WHOLE[name])
    content = WHOLE[name][:at] + noise + WHOLE[name][at + cut :]
    with suppress(BadFile):
        for message in load(tmp_path_factory.getbasetemp() / "damaged", name, content).messages:
            assert message.text.strip().encode()
            assert 0 < abs(message.id) < 1 << 63
