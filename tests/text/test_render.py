import pytest

from bot.text.render import render, repairs
from bot.text.tokens import GLUE, tokenize


def walk(tokens: str) -> list[str]:
    return tokens.replace("·", GLUE).split(" ")


@pytest.mark.parametrize(
    "sentence",
    [
        "that was great :) <3",
        "keep on singin' all night",
        "we go home (very **slowly**)",
        "if a > b and c<d then 2 * 3 is snake_case",
        "she called them 'the good boys' twice",
        "(it went well :))",
        "“Come in,” said Mr. Reed—‘quickly’ too.",
        "„Guten Tag“ und « bonjour » y ¿qué tal?",
        "**bold with *italics*** and __more__ or _less_",
        "call `f(*args)` on a List<int>",
        r"a \*literal\* star ¯\_(ツ)_/¯",
        "___BEGIN__ and <END>",
        "...and then",
        "???",
        "nick_: ask bob__ or _sam about it",
        "【山の歌_第二】",
        "Er sagte »komm her«, dann ›geh‹ und ‚bleib‘.",
        "i`ll go",
        *(
            "😂",
            "?",
            "...",
            "+1",
            ",",
            ")))",
            "B)",
            ":o)",
            "@_@",
            "^^'",
            ":5head:",
            "*their",
            "their*",
        ),
        *("(╯°□°）╯︵ ┻━┻", "( ͡° ͜ʖ ͡°)"),
        "彼は「猫が好き」と言った。これは**大事**です",
        "อากาศดี ไปเที่ยวกัน",
    ],
)
def test_a_clean_sentence_is_unchanged(sentence: str) -> None:
    [tokens] = tokenize(sentence)
    assert (render(tokens), repairs(tokens)) == (sentence, 0)


@pytest.mark.parametrize(
    ("tokens", "line", "count"),
    [
        ('she said "· go (· home', 'she said "go (home)"', 2),
        ('go home ·" now ·)', "go home now", 2),
        ("(· a **· b ·) c ·**", "(a **b**) c", 2),
        ("a <· b ‘· c", "a <b ‘c’>", 2),
        ("a (· ·) b [·", "a b", 1),
        ('"· a "· b ·"', '"a b"', 1),
        ("»· a b", "»a b«", 1),
        ("a ·» b ·«", "a b", 2),
        ("(· a", "(a)", 1),
        ("«· a « b", "«a « b »»", 2),
        ("a || b ||· c ``` d", "a b c d", 3),
    ],
)
def test_pairs_are_repaired_and_counted(tokens: str, line: str, count: int) -> None:
    assert (render(walk(tokens)), repairs(walk(tokens))) == (line, count)


@pytest.mark.parametrize(
    ("tokens", "line"),
    [
        ("·, ·. so it goes ·,", "so it goes"),
        ('"· hello ·, ·"', '"hello"'),
        ("well ·, ·) ·.", "well."),
        ("ask Mr. ·.", "ask Mr."),
        ("# - > big", "big"),
        ("- , big", "big"),
        ("3 ·. go", "3, go"),
        ("the ·cat", "the cat"),
        ("猫 が ·。 犬", "猫が。犬"),
        ("2*3 or *.txt", r"2\*3 or \*.txt"),
        ("*· oh :\\", r"*oh :\\*"),
        ("`· a ·`· ·`· b ·`", "`a` `b`"),
        ("·)", ""),
        ("? ||", "?"),
    ],
)
def test_accidents_are_tidied(tokens: str, line: str) -> None:
    assert render(walk(tokens)) == line


@pytest.mark.parametrize(
    ("tokens", "line"),
    [
        ("discord ·.· gg ·/· abc", "discord. gg / abc"),
        ("https ·:· ·//· example.com", "https: // example.com"),
        ("www ·.· example.com", "www. example.com"),
        ("pat ·@· example.com", "pat @ example.com"),
    ],
)
def test_glued_tokens_never_form_a_link(tokens: str, line: str) -> None:
    assert render(walk(tokens)) == line


@pytest.mark.parametrize(
    ("tokens", "line"),
    [
        ('"· élan wins ·"', '"Élan wins"'),
        ("iPhone wins", "iPhone wins"),
        ("'tis late", "'Tis late"),
        ("3 ships", "3 ships"),
        (":p fine", ":p Fine"),
    ],
)
def test_a_line_can_start_with_a_capital(tokens: str, line: str) -> None:
    assert render(walk(tokens), capital=True) == line
