from itertools import product

import pytest

from bot.text.tokens import (
    GLUE,
    _split_by_grammar,
    bare,
    key,
    letters,
    spaceless,
    split_chunk,
    tokenize,
)

WORDS = """
    don't shouldn’t singin' 'tis dogs' rock'n'roll well-known 3.14 1,000 10:30 v1.2.3 -5 Mr. U.S.A.
    e.g. Ph.D. Blaine NASA iPhone snake_case /etc/apt/sources.list ~/.bashrc foo.bar --force C++ C#
    #ubuntu $5 50% and/or @everyone main() *.txt ___BEGIN__ naïve привет مرحبا नमस्ते 안녕하세요
"""
SYMBOLS = r"""
    :) :-( ;) :D :'( :/ <3 </3 xD ^_^ o_O >.< \o/ ¯\_(ツ)_/¯ :tada: :100: 👩🏽‍🎤 🇧🇷 1️⃣ #️⃣ ❤️ ℹ️ 👨‍👩‍👧
    <a:HappyHop:123456789012345678> <@12> <@!12> <@&12> <#12> <t:12:R> <id:browse> </play:12>
"""


def shown(text: str) -> str:
    return " ".join(token.replace(GLUE, "·") for line in tokenize(text) for token in line)


@pytest.mark.parametrize("word", WORDS.split())
def test_a_word_stays_whole(word: str) -> None:
    assert shown(f"({word}, too") == f"(· {word} ·, too"
    assert letters(word)


@pytest.mark.parametrize("symbol", SYMBOLS.split())
def test_an_emoji_or_mention_stays_whole_and_is_no_word(symbol: str) -> None:
    assert shown(f"so {symbol}!") == f"so {symbol} ·!"
    assert letters(symbol) == letters(key(symbol)) == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in the park.", "in the park ·."),
        ('he said "no" twice', 'he said "· no ·" twice'),
        ("wait...what?!", "wait ·...· what ·?!"),
        ("'yes'", "'· yes ·'"),
        ("**Note:** a > b", "**· Note ·: ·** a > b"),
        ("yes<:e:1>!", "yes ·<:e:1> ·!"),
        ("🇧🇷🇯🇵great:)", "🇧🇷 ·🇯🇵 ·great ·:)"),
        ("<@1>'s", "<@1> ·'s"),
        ("(?)", "(· ? ·)"),
        ("猫が好きです。", "猫 ·が ·好きです ·。"),
        ("コーヒーを飲む", "コーヒー ·を ·飲む"),
        ("我喜欢猫", "我 ·喜欢 ·猫"),
        ("อากาศดี", "อากาศ ·ดี"),
    ],
)
def test_spacing_is_carried_by_the_tokens(text: str, expected: str) -> None:
    assert shown(text) == expected


def test_each_line_is_a_run_of_its_own() -> None:
    assert tokenize("one two\n\nhttps://example.com\nthree") == [["one", "two"], ["three"]]


def test_a_command_mention_with_spaces_is_one_token() -> None:
    [[_, mention]] = tokenize("use </music queue add:12>")
    assert bare(mention) == "</music queue add:12>"


def test_glue_cannot_be_typed() -> None:
    assert tokenize(f"a{GLUE} {GLUE}b") == [["a", "b"]]


def test_the_shortcut_splits_as_the_grammar_does() -> None:
    words = [
        *("a", "I'm", "xD", "o_O", "o.o", "d", "o/", "Mr", "etc", "Ph.D", "e.g", "3", "8", "1.5"),
        *(
            "usr/bin",
            "a@b",
            "x=1",
            "B",
            "o",
            "pp",
            "tis",
            "don’t",
            "a_b",
            "10:30",
            "u_u",
            "é",
            "да",
        ),
    ]
    heads = ["", *'"([*_`/-#$@.~😂', "**", "__", "~/", "--", "*.", "(_"]
    tails = [
        *("", *'.,:;)"]*_`/…😂', "...", "?!", ":)", ").", '."', "))", "**", "__", "()", "-)", "/*"),
        *(":/", "._.", "❤️", "\ufe0f"),
    ]
    for chunk in map("".join, product(heads, words, tails)):
        assert list(split_chunk(chunk)) == _split_by_grammar(chunk)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("BLAINE", "blaine"),
        ("shouldn’t", "Shouldn't"),
        ("Straße", "STRASSE"),
        (GLUE + "猫", "猫"),
        (GLUE + "🙂", "🙂"),
    ],
)
def test_spellings_of_a_word_share_a_key(one: str, other: str) -> None:
    assert key(one) == key(other)


def test_an_opening_quote_has_another_key_than_a_closing_one() -> None:
    assert len({key('"' + GLUE), key(GLUE + '"'), key('"')}) == 3


def test_letters_ignore_case_and_punctuation() -> None:
    tokens = ["Don't", "U.S.A.", "नमस्ते", GLUE + "Éa", GLUE + "..."]
    assert [letters(token) for token in tokens] == ["dont", "usa", "नमस्ते", "éa", ""]


def test_tokens_with_one_key_have_the_same_letters():
    assert (key("\u0345"), letters("\u0345")) == (key("ι"), letters("ι"))


def test_scripts_without_spaces_are_recognized() -> None:
    assert all(map(spaceless, ["a猫", "ねこ", "แมว"]))
    assert not any(map(spaceless, ["cat", "кот", "고양이", "🐈"]))
