import pytest

from bot.errors import BadFile
from bot.model import Style
from tests.importers.samples import PLAY, SRT, WHATSAPP, by, upload

CHAT = [by("Ada", "the café is open"), by("Ben Lee", "I’m on my way\nbring oars")]


@pytest.mark.parametrize(
    "stamp",
    [
        "14/03/2025, 09:01 - ",
        "3/14/25, 9:01\u202fPM - ",
        "14.03.25, 09:01 - ",
        "14/3/25 9:01 p.\xa0m. - ",
        "14/03/2025 à 09:01 - ",
        "2025-03-14, 9 h 01 - ",
        "14/03/25 09.01 - ",
        "14/03/25, 9:01 da manhã - ",
        "2025/3/14 下午9:01 - ",
        "2025. 3. 14. 오후 9:01 - ",
        "2025년 3월 14일 오후 9:01, ",
        "١٤\u200f/٣\u200f/٢٠٢٥، ٩:٠١ م - ",
        "[14.03.25, 09:01:07] ",
        "\u200e[3/14/25, 9:01:07\u202fAM] ",
        "[14.3.2025 klo 9.01.07] ",
        "[09:01, 14/03/2025] ",
        "14/03/2025 09:01:07: ",
        "Mar 14, 2025, 9:01 AM - ",
        "2025-03-14T09:01:07Z ",
    ],
)
def test_a_dated_log_is_read_in_any_locale(stamp):
    content = "".join(
        stamp + line.partition(" - ")[2] if " - " in line else line
        for line in WHATSAPP.splitlines(keepends=True)
    )
    result = upload("a.txt", content)
    assert (result.format, result.style, result.said) == ("chat log", Style.CHAT, CHAT)
    assert result.skipped == {"notices and placeholders": 2}


@pytest.mark.parametrize(
    ("mark", "text", "kept"),
    [
        ("", "<Без медиафайлов>", []),
        ("", "Diese Nachricht wurde gelöscht.", []),
        ("", "null", []),
        ("", "IMG-1.jpg (archivo adjunto)\nour boat", ["our boat"]),
        ("", "\u200eAda added Ben", []),
        ("\u200e", "\u200eBild weggelassen", []),
        ("\u200e", "our boat \u200eimage absente", ["our boat"]),
        ("", "at six \u200e<This message was edited>", ["at six"]),
        ("", "@15550100123 at six", ["at six"]),
        ("", "the plan: 1 < 2 > 0", ["the plan: 1 < 2 > 0"]),
    ],
)
def test_only_what_a_person_wrote_is_kept(mark, text, kept):
    content = f"[1/2/25, 09:00:00] Ada: hi\n{mark}[1/2/25, 09:01:00] ~\u202fBen: {text}"
    assert upload("a.txt", content).said == [by("Ada", "hi"), *(by("Ben", each) for each in kept)]


@pytest.mark.parametrize(
    ("speech", "notice"),
    [
        ("[09:01] <{}> {}", "=== cy [~cy@example.org] has joined #club"),
        ("09:01 <@{}> {}", "09:02 -!- cy [cy@example.org] has quit [Quit: bye]"),
        ("[09:01:07] <{}> \x0304{}", "[09:02:00] *** Joins: cy (cy@example.org)"),
        ("Mar 14 09:01:07 <{}>\t{}", "Mar 14 09:02:00 *\tcy waves"),
        ("2025-03-14 09:01:07\t+{}\t{}", "2025-03-14 09:02:00\t-->\tcy has joined #club"),
        ("<{}> {}", "* cy waves"),
        ("[9:01 PM] {}: {}", "[9:02 PM] cy joined"),
        ("{} — Today at 9:01 PM\n{}", ""),
        ("{}, [14.03.2025 09:01]\n{}", ""),
    ],
)
def test_other_logs_keep_speech_and_speakers(speech, notice):
    said = [("ada", "ben_: tea?"), ("ben_", "yes"), ("ada", "at 9:30 then")]
    content = "\n".join([notice, *(speech.format(*each) for each in said), notice])
    assert upload("a.log", content).said == [by(*each) for each in said]


def test_a_log_may_be_mostly_notices_or_one_long_message():
    assert upload("a.log", "09:00 -!- cy has joined\n" * 300 + "09:01 <ada> hi").texts == ["hi"]
    joins = "1/2/25, 09:00 - Cy joined\n" * 20
    assert upload("a.txt", joins + WHATSAPP * 2).said == CHAT * 2
    texts = upload("a.txt", WHATSAPP + "and more\n" * 20_000).texts
    assert "".join(texts).count("and more") == 20_000 and max(map(len, texts)) < 80_000


def test_a_log_is_kept_as_it_stands_on_request():
    assert upload("a.txt", WHATSAPP, layout=Style.LINES).texts == WHATSAPP.splitlines()


@pytest.mark.parametrize(
    "content",
    [
        "9:00 Welcome: coffee\n10:30 Talk: on oars\n12:00 Lunch: soup\n14:00 Race: heats",
        "1:1 And Ada said: let us row\n1:2 And Ben answered: no\n1:3 So they stayed",
        "Oar Wars: A New Boat\nRow Trek: The Lake\nOar Wars: The Pier\nRow Trek: Home Again",
        "ada: try again\nit worked\nben: thanks\nno problem\nada: bye\nben: bye\nsleep well",
        "14 March 2025\nWe rowed at 9:30: it rained.\n15 March 2025\nWe slept.",
        "We row by night;\t\tWe sleep by day;\nWe eat our soup;\t\tWe drift away;",
        "<3 you all\n<sigh> not again\n<grin> fine",
        "You might also like\nMessageEmbed is a class\nLyrics",
        "HEY\nwe row\nHO\nwe go\nHEY\nwe row\nHO\nwe go",
        "10,000 oars\n1,2,3 go\nthe end",
    ],
    ids=lambda content: content[:12],
)
def test_ordinary_lines_are_not_taken_for_a_log_a_script_or_data(content):
    result = upload("a.txt", content)
    assert (result.format, result.texts) == ("lines", content.split("\n"))


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("2025-03-14 09:01:07 INFO: server started", "a log"),
        ("2025-03-14 09:01:07,120 - web - served a page", "a log"),
        ('192.0.2.1 - - [14/Mar/2025:09:01:07 +0000] "GET /"', "a log"),
        ("[09:01:07] [Server thread/INFO]: Saving", "a log"),
        ('"text": "hello there",', "data"),
        ("{'text': 'hello there'}", "data"),
        ('<sms body="hello there"/>', "data"),
        ("7\tada\thello there", "a table"),
        ("1.5,2.5,9", "a table"),
    ],
)
def test_what_looks_like_data_is_refused_unless_the_layout_is_given(line, kind):
    with pytest.raises(BadFile, match=f"looks like {kind}.*layout"):
        upload("a.txt", f"{line}\n" * 5)
    assert upload("a.txt", f"{line}\n" * 5, layout=Style.LINES).texts == [line] * 5


@pytest.mark.parametrize(
    ("content", "ada", "ben"),
    [
        (PLAY, "ADA", "BEN"),
        (PLAY.replace("ADA", "Ada").replace("BEN:", "Ben (off):"), "Ada", "Ben"),
        ("INT. CAFÉ - DAY\n" + PLAY.replace("A: ", "A\n ").replace("N: ", "N\n "), "ADA", "BEN"),
    ],
    ids=range(3),
)
def test_a_script_keeps_its_speakers_apart_from_their_words(content, ada, ben):
    result = upload("a.txt", content)
    assert result.format == "script"
    assert result.said == [
        by(ada, "The café is open."),
        by(ben, "I’m asleep."),
        by(ada, "Note: it shuts at noon."),
        by(ben, "Wake me then."),
    ]


def test_subtitles_give_what_each_speaker_says():
    more = (
        "\n3\n00:00:05,000 --> 00:00:06,000\n{\\an8}ADA: If we leave now\n"
        '\n4\n00:00:06,000 --> 00:00:07,000\n<font color="red">we can walk.</font>\n'
        "\n5\n00:00:08,000 --> 00:00:09,000\n♪ (door slams) ♪\n"
        "\n6\n00:00:10,000 --> 00:00:11,000\nSubtitles by someone\n"
    )
    result = upload("a.srt", SRT + more)
    assert result.texts[:3] == ["The café is open, and it’s warm.", "Is it?", "It is."]
    assert result.said[3:] == [by("ADA", "If we leave now we can walk.")]
    assert result.skipped == {"sounds and credits": 2}


def test_webvtt_loses_its_notes_and_the_repeats_of_scrolling():
    content = (
        "WEBVTT\nKind: captions\n\n00:01.000 --> 00:02.000\n<v Ada>Tea &amp; toast.\n\n"
        "NOTE check this\n\nscene-2\n00:02.000 --> 00:03.000 align:start\n \n"
        "so<00:00:02.500><c> we</c><00:00:02.700><c> row</c>\n\n"
        "00:03.000 --> 00:04.000\nso we row\nall day\n"
    )
    assert upload("a", content).said == [
        by("Ada", "Tea & toast."),
        (0, "so we row"),
        (0, "all day"),
    ]


def test_substation_alpha_names_its_speakers():
    line = "0,0:00:01.00,0:00:02.00,Default,Ada,0,0,0,,{\\i1}Row, Ben,\\Nrow!"
    content = f"[Script Info]\nTitle: Oars\n[Events]\nComment: {line}\nDialogue: {line}\n"
    assert upload("a.ass", content).said == [by("Ada", "Row, Ben, row!")]


def test_a_meetings_transcript_keeps_its_speakers():
    said = [("Ada Lee", "Shall we start?"), ("Ben", "Yes.")] * 2
    cues = "".join(f"00:01.000 --> 00:02.000\n{name}: {text}\n\n" for name, text in said)
    assert upload("a.vtt", f"WEBVTT\n\n{cues}").said == [by(*each) for each in said]


def test_an_overlong_cue_is_skipped():
    result = upload("a.srt", SRT.replace("Is it?", "m 0 0 " * 400))
    assert (len(result.texts), result.skipped) == (1, {"overlong cues": 1})


def test_an_arrow_in_a_subtitle_is_text():
    assert upload("a.srt", SRT.replace("Is it?", "1 --> 2")).texts[1] == "1 --> 2"


def test_subtitles_with_damaged_times_are_refused():
    with pytest.raises(BadFile, match="damaged"):
        upload("a.srt", SRT.replace("00:00:04,000", "soon"))
