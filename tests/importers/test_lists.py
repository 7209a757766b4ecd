import json
from pathlib import Path

import pytest

from bot.errors import BadFile
from bot.model import Message, Style, author_id
from tests.importers.samples import ADA, CHANNEL, FIRST, THREAD, json_lines, load


def test_babbles_own_export_keeps_every_field(tmp_path: Path) -> None:
    record = {"text": "hi", "author": ADA, "id": -5, "channel": str(CHANNEL), "thread": THREAD}
    more = {"private_thread": True, "shared": True, "edited": 12, "style": "prose", "other": [1]}
    for name, content in ("a.jsonl", json_lines(record | more)), ("a", json.dumps([record | more])):
        result = load(tmp_path, name, content)
        assert result.messages == [Message(-5, "hi", ADA, CHANNEL, THREAD, True, True, 12)]
        assert (result.style, result.channel_export) == (Style.PROSE, False)


def test_authors_may_be_names_and_channel_names_are_ignored(tmp_path: Path) -> None:
    content = json_lines({"text": "hi", "author": "ada", "id": str(FIRST), "channel": "general"})
    assert load(tmp_path, "a.jsonl", content).messages == [Message(FIRST, "hi", author_id("ada"))]


def test_messages_without_ids_get_the_same_ascending_ones_each_time(tmp_path: Path) -> None:
    content = json_lines(*[{"text": "same"}] * 3)
    ids = [message.id for message in load(tmp_path, "a.jsonl", content).messages]
    assert -(1 << 63) < ids[0] < ids[1] < ids[2] < 0
    assert ids == [message.id for message in load(tmp_path, "b.jsonl", content).messages]
    assert load(tmp_path, "c.jsonl", content * 2).messages[0].id not in ids


@pytest.mark.parametrize("given", [0, 7, "abc", 1 << 63, 1.5])
def test_other_ids_match_across_files_only_with_the_same_text(
    tmp_path: Path, given: object
) -> None:
    one, other = {"id": given, "text": "one"}, {"id": given, "text": "other"}
    alone = load(tmp_path, "a.jsonl", json_lines(one)).messages
    both = load(tmp_path, "b.jsonl", json_lines(other, one)).messages
    assert both[0].id != both[1].id == alone[0].id < 0


def test_loose_records_are_read_among_strict_ones(tmp_path: Path) -> None:
    content = '{"text": "a"}\n\n{"text": null}\n{"text": 42}\n{"text": "b\\ud83d"}\n{"text": " "}'
    result = load(tmp_path, "a.jsonl", content)
    assert (result.texts, result.skipped) == (["a", "42", "b"], {"without text": 2})


def test_keys_may_be_spelled_otherwise(tmp_path: Path) -> None:
    content = json_lines({"text": "hi", "Author": {"id": ADA}})
    assert load(tmp_path, "a.jsonl", content).messages[0].author == ADA


def test_a_json_array_is_read_across_blocks(tmp_path: Path) -> None:
    texts = [f'line {n} é "{"x" * (n % 90)}" 😀' for n in range(5000)]
    assert load(tmp_path, "a.json", json.dumps(texts)).texts == texts


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '["one, two", "three four"]'),
        ("a.json", '[{"message": "one, two", "attachments": []}, {"message": "three four"}]'),
        ("a.json", '{"messages": [{"text": "one, two"}, {"text": "three four"}]}'),
        ("a.jsonl", '"one, two"\n"three four"'),
        ("a.csv", 'My list\n\nLikes;Text\n1;"one, two"\n;\n2;three four\n'),
        ("a.csv", "text\none, two\nthree four"),
        ("a.csv", "one, two\nthree four"),
        ("a.csv", 'rank,what was said\n1,"one, two"\n2,three four'),
        ("a.csv", '1,"one, two"\n2,three four'),
        ("a.csv", 'title,text\nA b,"one, two"\ntitle,text\nC d,three four'),
        ("a.txt", "n\ttext\n1\tone, two\n2\tthree four"),
    ],
)
def test_lists_and_tables_give_their_texts(tmp_path: Path, name: str, content: str) -> None:
    result = load(tmp_path, name, content)
    assert (result.texts, result.channel_export) == (["one, two", "three four"], False)


def test_a_tsv_need_not_escape_its_quotes(tmp_path: Path) -> None:
    assert load(tmp_path, "a.tsv", 'n\ttext\n1\t"no" she said').texts == ['"no" she said']


def test_a_column_of_lyrics_gives_a_message_a_line(tmp_path: Path) -> None:
    result = load(tmp_path, "a.csv", 'title,lyrics\nHome,"[Chorus]\nrow on\nrow home"')
    assert (result.style, result.texts) == (Style.LINES, ["row on", "row home"])
    assert result.messages[0].id != result.messages[1].id


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.jsonl", '{"text": "a"}\n' * 9000 + '{"text": "secret', "line 9001: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n\n{"txt": "secret"}', "line 3: “text” is missing"),
        ("a.jsonl", '{"txt": "secret"}', "line 1: no field is named as the text"),
        ("a.json", '["a",\n"secret" "b"]', "line 2: not valid JSON"),
        ("a.json", '["a",\n"secret"', "line 2: .* cut short"),
        ("a.json", '["a",\n["secret"]]', "line 2, record 2: expected a text"),
        ("a.json", '["a"]\n["secret"]', "line 2: .*more follows"),
        ("a.json", '{\n"email": "secret"}', "unknown JSON"),
        ("a.csv", 'n,text\n1,a\n2,"secret\n3,b', "row 3: a quotation mark"),
        ("a.csv", "n,text\n1,a,secret", "row 2: 3 cells"),
        ("a.csv", "q,a\nsecret one,secret two\nthis one,that one", "no column is evidently"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_give_the_place_but_not_the_text(
    tmp_path: Path, name: str, content: str, error: str
) -> None:
    with pytest.raises(BadFile, match=f"^{name}.*{error}") as caught:
        load(tmp_path, name, content)
    assert "secret" not in str(caught.value)
