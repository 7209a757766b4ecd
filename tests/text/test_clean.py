import pytest

from bot.text.clean import clean


@pytest.mark.parametrize(
    "address",
    [
        "https://example.com/a?key=1",
        "<HTTP://example.com>",
        "(steam://run/440)",
        "WwW.example.com",
        "example.co.uk/page",
        "example.com:8080/page",
        "пример.рф/путь",
        "Discord.GG/abc",
        "join/discord.gg/abc",
        "discordapp.com/invite/abc",
        "discord\u200b.gg/abc",
        "pat.lee+news@example.org,",
        "[https://example.com](https://example.org)",
    ],
)
def test_an_address_is_dropped(address: str) -> None:
    assert clean(f"see {address} tonight") == "see tonight"


@pytest.mark.parametrize(
    "text",
    [
        "edit /etc/apt/sources.list.d/extra and/or foo.bar",
        "awww.that is sweet",
        "ping @everyone about 10.0.0.0/24",
        "#general is -5 degrees",
        ">implying",
        "42.",
        "make || exit",
        "👩🏽‍🎤 می‌خواهم",
        "猫" * 300,
        "🎉" * 300,
        "<:party:123456789012345678>" * 10,
    ],
)
def test_ordinary_text_is_left_alone(text: str) -> None:
    assert clean(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("read [the guide](https://example.com/a_(b)) first", "read the guide first"),
        ("これを見てhttps://example.com/a", "これを見て"),
        ("try\n```py\nprint(1)\n```\nthen `run`", "try\nthen `run`"),
        ("try ```never closed", "try"),
        ("||one|| and ||two|| left", "and left"),
        (
            "# Title\n> - quoted\n-# small\n12. twelfth\n>>> rest",
            "Title\nquoted\nsmall\ntwelfth\nrest",
        ),
        ("a\r\nb\rc\u2028d\x85e", "a\nb\nc\nd\ne"),
        ("\x1b[1;31mred\x1b[0m n\0ul\ud800l \u202eflip\x1f", "red null flip"),
        ("cafe\u0301", "café"),
        ("before " + "x" * 101 + " after", "before after"),
        ("q" + "\u0301" * 500, "q" + "\u0301" * 12),
    ],
)
def test_only_the_learnable_part_is_kept(text: str, expected: str) -> None:
    assert clean(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "the thief is ||the butler||",
        "||first line\nthe butler||",
        "it was ||the butler",
        "a || b ||the butler||",
        "`||` ||the butler|| `||`",
        r"\|| ||the butler|| \||",
        "||a||||butler|| x ||butler||||d||",
        "|||butler|||",
        "https://example.com/||a butler||",
        "[a](https://example.com/||) butler||",
    ],
)
def test_a_spoiler_is_never_learned(text: str) -> None:
    assert "butler" not in clean(text)


def test_lone_bars_at_the_end_survive_a_second_cleaning() -> None:
    assert clean(clean("make || ")) == "make ||"


@pytest.mark.parametrize("text", ["(a) " * 3000, "猫が好き" * 3000], ids=["spaced", "spaceless"])
def test_a_line_longer_than_any_message_is_cut_and_loses_nothing(text):
    lines = clean(text).split("\n")
    assert len(lines) == 3 and max(map(len, lines)) <= 4000
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
