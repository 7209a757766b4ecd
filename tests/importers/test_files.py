import gzip
import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import BadFile
from bot.importers import files, read, web_page
from bot.importers.source import BLOCK, MAX_LINE
from tests.importers.samples import TEXT_FILES, epub, json_lines, load, page, write, zipped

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
WHOLE = {name: text.encode() for name, text in TEXT_FILES.items()} | {"a.epub": EPUB}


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


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.txt", b"", "empty"),
        ("a.jsonl", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.json", "[]", "empty"),
        ("a.csv", "n,text\n", "no text"),
        ("a.txt", bytes(range(256)) * 9, "binary"),
        ("a.txt", b"%PDF-1.4\n", "cannot read PDF"),
        ("a.txt.gz", gzip.compress(b"some words\n" * 99)[:-9], "cut short"),
        ("a.epub", EPUB[:-30], "cut short"),
        ("a.epub", epub(bytes(range(256)) * 9), "DRM"),
        ("a.docx", zipped({"word/document.xml": ""}), "save it as text"),
        ("a.txt", "ok\n" + "x" * (MAX_LINE + 1), "line 2: longer than the limit"),
        ("a.json", '["' + "x" * 2 * MAX_LINE, "longer than the limit"),
        ("a.json", "[" * 100_000, "nesting too deep"),
        ("a.jsonl", '{"text": "a"}\n{"b": ' + "[" * 100_000, "nesting too deep"),
        ("a.html", "<p>ok\n<![if", "line 2: a tag or comment is broken"),
        ("a.html", "<p>" + "<a " * 300_000, "line 1: a tag or comment is broken"),
        ("a.csv", '"a"b', "no column is evidently"),
        ("a.jsonl", '{"text\\ud83d": "a"}\n{}', "line 2: “text” is missing"),
        ("a.csv", 'a,"b c', "row 1: no column is evidently"),
    ],
    ids=range(19),
)
def test_a_bad_file_is_named_with_the_cause(
    tmp_path: Path, name: str, content: str | bytes, error: str
) -> None:
    with pytest.raises(BadFile, match=f"^{name}.*{error}"):
        load(tmp_path, name, content)


def test_gzipped_html_may_not_unpack_past_the_limit(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(web_page, "MAX_SIZE", 5000)
    with pytest.raises(BadFile, match="limited to 5,000"):
        load(tmp_path, "a.html.gz", gzip.compress(page("word " * 2000).encode()))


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
