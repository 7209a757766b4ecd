import json
from pathlib import Path

import pytest

from bot.errors import BadFile
from bot.importers import files, read
from bot.model import Message, Style, timed_id
from tests.importers.samples import (
    ADA,
    BEN,
    CHANNEL,
    EXPORT_CSV,
    FIRST,
    TEXT_FILES,
    THREAD,
    export,
    json_lines,
    load,
    post,
    upload,
    write,
    zipped,
)


def test_an_export_keeps_ids_and_only_members_speech(tmp_path: Path) -> None:
    content = export(
        post("hello"),
        post("yes", 1, type="Reply", timestampEdited="1970-01-01T00:00:01.5+00:00"),
        post("Pinned a message.", 2, type="ChannelPinnedMessage"),
        post("boosted", 3, type="20"),
        post("beep", 4, author={"id": "9", "isBot": True}),
        post("", 5, forwardedMessage={"content": "said elsewhere"}),
    )
    result = load(tmp_path, "a.json", content)
    assert result.messages == [
        Message(FIRST, "hello", ADA, CHANNEL),
        Message(FIRST + 1, "yes", ADA, CHANNEL, edited=1500),
    ]
    assert result.skipped == {"system messages": 2, "from bots": 1, "without text": 1}


@pytest.mark.parametrize("kind", ["GuildPublicThread", "GuildPrivateThread"])
def test_a_thread_belongs_to_its_parent(tmp_path: Path, kind: str) -> None:
    content = export(post("hi"), id=str(THREAD), categoryId=str(CHANNEL), type=kind)
    expected = Message(FIRST, "hi", ADA, CHANNEL, THREAD, private_thread="Private" in kind)
    assert load(tmp_path, "a.json", content).messages == [expected]


def test_mentions_and_emoji_read_as_they_were_sent(tmp_path: Path) -> None:
    message = post(
        "@Ben Lee, @Ben and @Benny :wave::spin: <:wave:3> :other: 🙂",
        mentions=[{"id": "1", "name": "b", "nickname": "Ben"}, {"id": "2", "nickname": "Ben Lee"}],
        inlineEmojis=[
            {"id": "3", "name": "wave"},
            {"id": "4", "name": "spin", "isAnimated": True},
            {"id": "", "name": "🙂"},
        ],
    )
    assert load(tmp_path, "a.json", export(message)).texts == [
        "<@2>, <@1> and @Benny <:wave:3><a:spin:4> <:wave:3> :other: 🙂"
    ]


def test_half_an_emoji_is_dropped(tmp_path: Path) -> None:
    assert load(tmp_path, "a.json", export(post("hi#")).replace("#", "\\ud83d")).texts == ["hi"]


def test_the_header_may_follow_the_messages(tmp_path: Path) -> None:
    root = dict(reversed(json.loads(export(post("hi"))).items()))
    assert load(tmp_path, "a.json", json.dumps(root)).messages[0].channel == CHANNEL


@pytest.mark.parametrize("name", [f"Club - chat [{CHANNEL}] [part 2].csv", f"chat_{CHANNEL}.csv"])
def test_a_csv_export_takes_its_channel_from_its_name(tmp_path: Path, name: str) -> None:
    with read(write(tmp_path, "upload", EXPORT_CSV), name=name) as reading:
        assert [(m.author, m.channel, m.text) for m in reading.messages] == [
            (ADA, CHANNEL, "the café is open, I’m told"),
            (BEN, CHANNEL, 'two lines\nwith "quotes"; really'),
        ]
        assert reading.skipped == {"system messages": 1, "without text": 1}


@pytest.mark.parametrize("name", ["messages.json", "messages.csv"])
def test_a_data_package_file_takes_its_channel_from_its_folder(tmp_path: Path, name: str) -> None:
    result = load(tmp_path / f"c{CHANNEL}", name, TEXT_FILES[name])
    assert result.messages == [Message(FIRST, "café time", channel=CHANNEL)]


@pytest.mark.parametrize("name", ["a.txt", "a"])
@pytest.mark.parametrize(
    "content",
    [
        *(TEXT_FILES[n] for n in ("export.json", "export.csv", "messages.json", "messages.csv")),
        json.dumps([post("hi")]),
        json_lines(post("hi")),
        "Old chat\nauthor;date;content;attachments\nada;today;hi;\n",
    ],
    ids=range(7),
)
def test_an_export_never_passes_as_a_list(tmp_path: Path, name: str, content: str) -> None:
    assert load(tmp_path, name, content, Style.LINES).channel_export


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.html", '<!DOCTYPE html><div class="chatlog__message">hi</div>', "again as JSON"),
        ("a.txt", f"{'=' * 62}\nGuild: Club\nChannel: chat\n{'=' * 62}\nhi", "again as JSON"),
        ("a.zip", zipped({"messages/c1/channel.json": "{}"}), "whole Discord data package"),
        ("a.csv", EXPORT_CSV.replace(str(ADA), "8.00001E+17"), "row 2: an id has been rounded"),
        ("a.csv", EXPORT_CSV.replace(str(ADA), "8E+17"), "row 2: an id has been rounded"),
        ("a.csv", EXPORT_CSV.partition("\n")[2], "no field is evidently"),
        ("a.json", export(post("hi"), {"id": "1"}), "record 2: not a message"),
        ("a.json", export(post("hi")) + export(post("ho", 1), id="9"), "more follows"),
    ],
    ids=range(8),
)
def test_exports_that_lack_what_is_needed_are_refused(
    tmp_path: Path, name: str, content: str | bytes, error: str
) -> None:
    with pytest.raises(BadFile, match=error):
        load(tmp_path, name, content)


def test_an_unpacked_data_package_gives_only_server_messages(tmp_path: Path) -> None:
    messages = TEXT_FILES["messages.json"]
    package = {
        "README.txt": "About this package",
        "Konto/user.json": "{}",
        "Activity/events.json": json_lines({"text": "a search"}),
        "Messages/index.json": "{}",
        "Messages/c1/channel.json": '{"name": "Ask the DM", "guild": {"name": "EDM"}}',
        "Messages/c1/messages.json": messages,
        "Messages/c2/channel.json": '{"type": "DM"}',
        "Messages/c4/channel.json": '{"recipients": []}',
        "Messages/c4/messages.json": messages,
        "Messages/c2/messages.json": messages,
        "Messages/c3/channel.json": '{"guild": {}}',
        "Messages/c3/messages.json": "[]",
    }
    for name, content in package.items():
        write(tmp_path / "package", name, content)
    wanted = tmp_path / "package/Messages/c1/messages.json"
    for folder in wanted.parents[:4]:
        assert files([folder]) == [wanted]
    for private in "Konto", "Activity", "Messages/c2":
        with pytest.raises(BadFile, match="nothing to import"):
            files([tmp_path / "package" / private])


def test_a_reply_names_what_it_answers():
    reference = {"messageId": str(FIRST), "channelId": str(CHANNEL)}
    content = export(
        post("yes", 1, type="Reply", reference=reference),
        post("look", 2, reference=reference | {"type": "Forward"}),
    )
    assert [message.reply_to for message in upload("a.json", content).messages] == [FIRST, 0]


def test_a_csv_row_gets_its_id_from_its_time_if_that_has_a_zone():
    first = upload("a.csv", EXPORT_CSV.replace(":00+00:00", ":00.1230000+01:00")).messages[0]
    assert first.id == timed_id(1709283600.123, f"{ADA}\0the café is open, I’m told")
    assert upload("a.csv", EXPORT_CSV.replace("+00:00", "")).messages[0].id < 0


def test_a_csv_export_loses_what_the_exporter_wrote():
    notices = ["Added a recipient.", "Removed a recipient.", "2", "Oar Club #announcements"]
    spoken = ["see #deleted-channel or #Deck [voice]", "it is in #announcements"]
    rows = "".join(f"{ADA},ada,today,{text},,\n" for text in notices + spoken)
    result = upload("a.csv", EXPORT_CSV.partition("\n")[0] + "\n" + rows)
    assert result.texts == ["see  or #Deck", "it is in #announcements"]


def test_a_data_package_is_read_oldest_first():
    rows = [{"ID": FIRST - n, "Timestamp": f"2024-03-0{9 - n}", "Contents": "hi"} for n in range(3)]
    ids = [message.id for message in upload("messages.json", json.dumps(rows)).messages]
    assert ids == [FIRST - 2, FIRST - 1, FIRST]


def test_a_large_exports_header_is_found_after_its_messages():
    root = {f"note{n}": "x" * 50_000 for n in range(30)}
    root |= reversed(json.loads(export(*[post("hi")] * 5000)).items())
    assert {m.channel for m in upload("a.json", json.dumps(root)).messages} == {CHANNEL}


@pytest.mark.parametrize(
    "content", [TEXT_FILES["export.json"], EXPORT_CSV, json.dumps([post("hi")])], ids=range(3)
)
@pytest.mark.parametrize("field", ["content", "timestamp", "name", "Author", "4"])
def test_naming_a_field_does_not_make_an_export_a_list(content, field):
    assert upload("a", content, field=field) == upload("a", content)
