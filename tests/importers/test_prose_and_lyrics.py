import json
import random
import textwrap
from pathlib import Path

import pytest

from bot.model import Style
from tests.importers import samples
from tests.importers.samples import (
    BOOK,
    LRC,
    LYRICS,
    PROSE,
    TEXT_FILES,
    docx,
    epub,
    load,
    page,
    upload,
)

SENTENCES = [
    "The ferry was late again, and Mr. Reed had stopped pretending that he did not mind.",
    "He walked to the end of the pier and back, counting the planks as he went.",
    "It was not a long pier—the town had run out of money halfway through building it.",
    "“Is it always like this?” asked the woman from the café.",
    "“I have a train to catch.”",
    "“Nobody warned me.”",
]
STORY = ["The café was shut.", "Ada knocked anyway.", "Back at noon."]


@pytest.mark.parametrize("width", [45, 72, 100, 10_000])
@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_prose_is_split_into_sentences_however_it_is_wrapped(
    tmp_path: Path, width: int, gap: str
) -> None:
    paragraphs = PROSE.split("\n\n") * 4
    content = gap.join(textwrap.fill(text, width, break_on_hyphens=False) for text in paragraphs)
    result = load(tmp_path, "a.txt", content)
    assert (result.style, result.texts) == (Style.PROSE, SENTENCES * 4)


def test_one_overlong_line_does_not_hide_the_wrapping(tmp_path: Path) -> None:
    content = PROSE.replace("counting the", "counting one by one all of the old tarred")
    assert load(tmp_path, "a.txt", content).style is Style.PROSE


def test_a_novel_on_one_line_loses_nothing(tmp_path: Path) -> None:
    assert load(tmp_path, "a.txt", " ".join(SENTENCES[:3] * 1500)).texts == SENTENCES[:3] * 1500


def test_a_gutenberg_book_gives_only_its_text(tmp_path: Path) -> None:
    result = load(tmp_path, "a.txt", BOOK)
    assert result.texts == SENTENCES
    assert result.skipped == {
        "lines of Project Gutenberg's licence and credits": 7,
        "headings": 2,
        "lines of contents lists": 3,
        "illustrations and notes": 1,
    }


def test_a_wrapped_line_is_not_taken_for_a_heading(tmp_path: Path) -> None:
    content = "She opened the parcel and looked at its\ncontents.\n\nIt Was Tea."
    assert load(tmp_path, "a.txt", content, Style.PROSE).texts == [
        "She opened the parcel and looked at its contents.",
        "It Was Tea.",
    ]


def test_a_book_of_verse_gives_lines_without_titles_or_poets(tmp_path: Path) -> None:
    poem = "THE OARS.\n\nWe row by night--\n  And sleep by day.\n\n    _Anon._\n"
    result = load(tmp_path, "a.txt", BOOK.replace(PROSE, poem))
    assert (result.style, result.texts) == (Style.LINES, ["We row by night—", "And sleep by day."])


def test_lyrics_are_split_by_line(tmp_path: Path) -> None:
    result = load(tmp_path, "a.txt", LYRICS)
    assert result.texts == [
        "I left the kettle singing",
        "And the café light on",
        "Oh, we’re rowing home",
    ]
    assert (result.style, result.skipped) == (Style.LINES, {"headings": 2})


@pytest.mark.parametrize("form", ["{}", "{}.", "ada: {}", "{} __init__ --help"])
def test_bare_chat_is_kept_line_for_line(tmp_path: Path, form: str) -> None:
    rng, words = random.Random(1), PROSE.lower().split()
    lengths = [1 + int(rng.expovariate(1 / 9)) for _ in range(200)]
    lines = [form.format(" ".join(rng.choices(words, k=length))) for length in lengths]
    assert load(tmp_path, "log.txt", "\n".join(lines)).texts == lines


def test_the_layout_can_be_overruled(tmp_path: Path) -> None:
    assert load(tmp_path, "a.txt", PROSE, Style.LINES).texts[0] == PROSE.splitlines()[0]
    assert load(tmp_path, "a.txt", "we row\nhome", Style.PROSE).texts == ["we row home"]


@pytest.mark.parametrize("name", ["a.lrc", "a.txt"])
def test_lrc_loses_its_tags_and_times(tmp_path: Path, name: str) -> None:
    result = load(tmp_path, name, LRC)
    assert result.texts == ["I left the café singing", "Oh, we’re rowing"]
    assert result.skipped == {"tags": 2}


def test_a_web_page_gives_its_visible_paragraphs(tmp_path: Path) -> None:
    body = (
        "<nav><p>Go home.</p></nav><h1>A title.</h1><script>let a;</script>"
        "<p>Tea &amp; <b>t</b>oast<br>were served<div>then we left<br><br>so did they</div>"
    )
    assert load(tmp_path, "a.html", page(body)).texts == [
        "Tea & toast were served",
        "then we left",
        "so did they",
    ]


def test_tags_may_be_left_open_to_any_depth(tmp_path: Path) -> None:
    assert load(tmp_path, "a.html", "<div>" * 20_000 + "It was deep.").texts == ["It was deep."]


def test_an_archive_work_loses_its_tags_and_notes(tmp_path: Path) -> None:
    assert load(tmp_path, "a.html", TEXT_FILES["work.html"]).texts == STORY
    chapter = samples.ARCHIVE_CHAPTER.replace('"userstuff"', '"userstuff2"')
    parts = samples.ARCHIVE_PREFACE, chapter, samples.ARCHIVE_AFTERWORD
    assert load(tmp_path, "a.epub", epub(*map(page, parts))).texts == STORY


def test_an_epub_follows_its_spine_and_loses_the_gutenberg_licence(tmp_path: Path) -> None:
    bodies = (
        "<pre>It is free.\n\n*** START OF THE PROJECT GUTENBERG EBOOK X ***</pre>",
        "<p>This comes first.</p>",
        "<p>This comes next.</p>",
        "<p>*** END OF THE PROJECT GUTENBERG EBOOK X ***</p><p>It is still free.</p>",
    )
    result = load(tmp_path, "a", epub(*map(page, bodies)))
    assert result.texts == ["This comes first.", "This comes next."]


def test_long_scripts_and_pictures_are_passed_over():
    picture = f'<img src="data:image/png;base64,{"A" * 600_000}">'
    body = f"<p>Before.</p><script>{'a<b;' * 150_000}</script>{picture}<p>After.</p>"
    assert upload("a.html", page(body)).texts == ["Before.", "After."]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. J. K. Reed left at 5 p.m. on Sept. 6.", "So did I.", "It cost 3.50 (or so. Really)."],
        ["Wait... what?", "Well... I forgot.", "He said 'it's late. Go.'", "We went."],
        ["— Стой! — сказал А. С. Рид.", "Никто не ответил."],
        ["»Komm her«, sagte sie.", "Er sagte: »Nein.«", "„Warum?“", "Er schwieg."],
        ["« Viens ici. »", "Il partit."],
        ["Ask nick_ about it.", "Then open my_file and _this one."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert upload("a.txt", " ".join(expected), layout=Style.PROSE).texts == expected


@pytest.mark.parametrize("marks", ["»«", "„“", "«»", '""'])
def test_each_sentence_of_a_speech_gets_its_languages_marks(marks):
    opening, closing = marks
    texts = upload("a.txt", f"{opening}Komm her. Es ist spät.{closing}", layout=Style.PROSE).texts
    assert texts == [f"{opening}Komm her.{closing}", f"{opening}Es ist spät.{closing}"]


def test_sentences_need_no_space_between_them_in_japanese():
    texts = upload("a.txt", "船が来た。「遅い。寒い。」雨だ！", layout=Style.PROSE).texts
    assert texts == ["船が来た。", "「遅い。寒い。」", "雨だ！"]


def test_paragraphs_that_lead_up_to_a_speech_are_prose():
    paragraph = f"{' '.join(SENTENCES[:2])} At last he said:"
    assert upload("a.txt", f"{paragraph}\n— We must walk.\n" * 3).style is Style.PROSE


NOTED = [
    "A/N: Sorry it is late. More next week!",
    "The café was shut. (A/N: it always is. Sorry.) Ada knocked anyway.",
    "Author’s note:",
    "I love you all.",
    "Back at noon.",
]


@pytest.mark.parametrize(
    "content",
    ["\n\n".join(NOTED), page("".join(f"<p>{text}</p>" for text in NOTED)), docx(*NOTED)],
    ids=["text", "html", "docx"],
)
def test_an_authors_notes_are_not_story(content):
    assert upload("a", content, layout=Style.PROSE).texts == STORY


def test_a_word_document_gives_its_text_as_it_now_reads():
    content = docx(
        '<w:pPr><w:pStyle w:val="Titre1"/></w:pPr><w:r><w:t>It begins.</w:t></w:r>',
        "<w:r><w:t>The caf</w:t></w:r><w:r><w:t>é was</w:t><w:tab/></w:r>"
        "<w:del><w:r><w:delText>open</w:delText></w:r></w:del><w:ins><w:r><w:t>shut.</w:t></w:r></w:ins>",
        "<w:moveFrom><w:r><w:t>Back at noon.</w:t></w:r></w:moveFrom>",
        "Ada knocked anyway. Back at noon.",
        styles='<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>',
    )
    result = upload("a.docx", content)
    assert (result.style, result.texts, result.skipped) == (Style.PROSE, STORY, {"headings": 1})


def test_a_word_document_may_hold_lyrics():
    result = upload(
        "a.docx", docx("[Chorus]", "<w:r><w:t>We row</w:t><w:br/><w:t>Home</w:t></w:r>")
    )
    assert (result.style, result.texts) == (Style.LINES, ["We row", "Home"])


@pytest.mark.parametrize(
    "top",
    [
        "3 ContributorsTranslationsDeutschRowing Lyrics[Intro]\n",
        "1 ContributorRowing Lyrics",
        "41 ContributorsRowing Lyrics“Rowing” is about a boat… Read More\xa0[Verse 1]\n",
        "Rowing Lyrics\n",
    ],
)
def test_scraped_lyrics_lose_the_page_around_them(top):
    song = (
        f"{top}I left the kettle singing\nSee Ada LiveGet tickets as low as $31You might also like"
        "You might also like the rain\nWe row till 4 amYou might also like1.2KEmbed"
    )
    expected = ["I left the kettle singing", "You might also like the rain", "We row till 4 am"]
    assert upload("a.txt", f"{song}\n{song}").texts == expected * 2
    assert upload("a.json", json.dumps({"title": "Rowing", "lyrics": song})).texts == expected
