import json
from pathlib import Path

import pytest

from bot.errors import BadFile
from bot.model import Message, Style, author_id
from tests.importers.samples import (
    ADA,
    CHANNEL,
    EXPORT_CSV,
    FIRST,
    THREAD,
    by,
    export,
    json_lines,
    load,
    upload,
)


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
        ("a.jsonl", '{"txt": "secret"}', "no field is evidently the text.*option: txt"),
        ("a.json", '["a",\n"secret" "b"]', "line 2: not valid JSON"),
        ("a.json", '["a",\n"secret"', "line 2: .* cut short"),
        ("a.json", '["a",\n["secret"]]', "line 2, record 2: expected a text"),
        ("a.json", '["a"]\nsecret', "line 2: not valid JSON"),
        ("a.json", '[{"name": "A secret", "born": 1}, {"name": "B secret"}]', "option: name"),
        ("a.json", '{\n"email": "secret"}', "option: email"),
        ("a.csv", 'n,text\n1,a\n2,"secret\n3,b', "row 3: a quotation mark"),
        ("a.csv", "n,text\n1,a,secret", "row 2: 3 cells"),
        (
            "a.csv",
            "q,a\nsecret one,secret two\nthis one,that one",
            "no field is evidently.*option: q, a",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_errors_give_the_place_but_not_the_text(
    tmp_path: Path, name: str, content: str, error: str
) -> None:
    with pytest.raises(BadFile, match=f"^{name}.*{error}") as caught:
        load(tmp_path, name, content)
    assert "secret" not in str(caught.value)


LINES = ["the ferry is late again", "then we shall all walk home"]
RECORDS = [{"text": line} for line in LINES]


@pytest.mark.parametrize(
    "document",
    [
        {"title": "A club", "data": {"children": [{"data": {"body": line}} for line in LINES]}},
        {"users": [{"name": "Ada Lee"}] * 30_000, "log": RECORDS},
        {"1041": RECORDS[0], "1042": RECORDS[1]},
        {"ada": RECORDS[:1], "ben": RECORDS[1:]},
        {"note": "two lines", "quotes": LINES},
        [{"line": 1, "who": "Ada Lee", "words": line} for line in LINES],
        [{"text": line, "quoted": {"text": "said by another " * 9}} for line in LINES],
        {"name": "Gulls", "songs": [{"title": "Late", "lyrics": "\n".join(LINES)}]},
        [{"title": "An album", "tracks": [{"lyrics": LINES}]}],
        {"Late": LINES[0], "Message": LINES[1]},
        {"late": "\n".join(LINES)},
        {"The Gulls": {"Late": LINES[:1], "Home": LINES[1:]}},
    ],
    ids=range(12),
)
@pytest.mark.parametrize("indent", [None, 1])
def test_texts_are_found_at_any_depth(document, indent):
    assert upload("a.json", json.dumps(document, indent=indent)).texts == LINES


def test_songs_are_found_in_a_script_without_spaces():
    lines = ["朝の港に船が来た", "みんなで歌を歌おう"]
    assert upload("a.json", json.dumps({"港": "\n".join(lines)})).texts == lines


def test_a_record_with_a_channel_of_discords_is_no_other_services():
    record = {"text": "hi", "id": FIRST, "user": ADA, "channel": CHANNEL, "ts": 1, "type": "m"}
    assert upload("a.jsonl", json_lines(record)).messages == [Message(FIRST, "hi", ADA, CHANNEL)]


def test_lines_of_json_may_wrap_their_records():
    assert upload("a.jsonl", json_lines(*({"post": record} for record in RECORDS))).texts == LINES


def test_a_large_document_is_read_to_its_end():
    document = {"albums": [{"songs": [{"lyrics": LINES[0]}] * 9000}] * 2, "more": [1] * 99_000}
    assert upload("a.json", json.dumps(document)).texts == LINES[:1] * 18_000


@pytest.mark.parametrize(
    "header", ["character,spoken_words", "Name,What was said", "speaker,text", "from,message"]
)
def test_a_table_keeps_its_speakers(header):
    result = upload("a.csv", f"{header}\nAda Lee,{LINES[0]}\nBen Lee,{LINES[1]}")
    assert result.said == [by("Ada Lee", LINES[0]), by("Ben Lee", LINES[1])]


def test_a_column_of_line_numbers_is_not_the_text():
    assert upload("a.csv", f"line,words\n1,{LINES[0]}\n2,{LINES[1]}").texts == LINES
    assert upload("a.csv", "content\n1\n2").texts == ["1", "2"]  # a channel for counting


@pytest.mark.parametrize(
    ("name", "content", "field"),
    [
        ("a.csv", "text,The Answer\nis it late yet,{}\nwhat do we do now,{}", "the_answer"),
        ("a.csv", "is it late yet,{}\nwhat do we do now,{}", "2"),
        ("a.jsonl", '{{"text": "a", "b": "{}"}}\n{{"text": "c", "b": "{}"}}', "b"),
        ("a.json", '{{"messages": ["a"], "x": [{{"b": "{}"}}, {{"b": "{}"}}]}}', "B"),
    ],
)
def test_field_names_the_text(name, content, field):
    assert upload(name, content.format(*LINES), field=field).texts == LINES
    with pytest.raises(BadFile, match="no field “other” holds text"):
        upload(name, content.format(*LINES), field="other")


def test_two_fields_of_one_file_do_not_share_ids():
    ids = [
        upload("a.csv", "text,b\nhi,ho", field=name).messages[0].id for name in ("", "text", "b")
    ]
    assert ids[0] == ids[1] != ids[2]


@pytest.mark.parametrize("ids", [(1, "1", 2), ("a", "a", "b"), (FIRST, str(FIRST), -9)])
@pytest.mark.parametrize("dump", [json.dumps, lambda records: json_lines(*records)])
def test_an_answer_names_the_id_that_its_question_was_given(ids, dump):
    records = [
        {"text": "tea?", "id": ids[0], "reply_to": 99},
        {"text": "yes", "id": ids[2], "reply_to": ids[1], "past": True},
    ]
    question, answer = upload("a", dump(records)).messages
    assert (question.reply_to, answer.reply_to) == (0, question.id)


def test_a_list_that_goes_back_in_time_is_turned_round_unless_it_is_json_lines():
    days = {"c": "2025-03-15", "b": "2025-03-14", "a": "2025-03-14"}
    records = [{"text": text, "date": day} for text, day in days.items()]
    assert upload("a.json", json.dumps(records)).texts == ["a", "b", "c"]
    assert upload("a.jsonl", json_lines(*records)).texts == ["c", "b", "a"]


def test_entities_are_decoded_unless_someone_typed_them():
    escaped = "it&#39;s tea &amp; toast"
    assert upload("a.csv", f"text\n{escaped} &not jam").texts == ["it's tea & toast &not jam"]
    assert upload("a.jsonl", json_lines({"text": escaped})).texts == ["it's tea & toast"]
    typed = ["write & as &amp;", "this & that"]
    assert upload("a.jsonl", json_lines(*({"text": text} for text in typed))).texts == typed
    own = json_lines({"text": escaped, "id": str(FIRST)})
    assert upload("a.jsonl", own).texts == [escaped]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", ""),
        ("a.json", "[]"),
        ("a.csv", "n,text\n"),
        ("a.csv", EXPORT_CSV.partition("\n")[0]),
        ("a.json", export()),
        ("a.json", '{"name": "The club of rowers and friends", "messages": []}'),
        ("a.json", '{"type": "OrderedCollection", "orderedItems": []}'),
        ("tweets.js", "window.YTD.tweets.part0 = [ ]"),
        ("a.txt", "1/2/25, 09:00 - Messages and calls are end-to-end encrypted.\n"),
        ("a.vtt", "WEBVTT\n"),
    ],
    ids=range(10),
)
def test_an_empty_export_is_no_failure(name, content):
    assert upload(name, content).messages == []
