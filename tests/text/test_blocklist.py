import pytest

from bot.text.blocklist import Blocklist, pieces

BLOCKLIST = Blocklist(map(pieces, ["ass", "big rotten egg", "馬鹿", "🍆", "❤️", "Straße"]))


@pytest.mark.parametrize(
    "text",
    [
        *(
            "ASS",
            "bad-ass",
            "the ass's ears",
            "**ass**",
            "ａｓｓ",
            "a\u200bs\u200ds",
            "<:big_ass:12>",
        ),
        *("a Big, rotten\negg!", "この馬鹿が", "nice🍆🍆", "🍆🏽", "❤", "STRASSE"),
    ],
)
def test_an_entry_is_found_however_it_is_written(text: str) -> None:
    assert BLOCKLIST.blocks(text)


@pytest.mark.parametrize(
    "text", ["class", "assist", "big rotten apple", "rotten egg", "馬と鹿", ""]
)
def test_part_of_a_word_or_of_a_phrase_passes(text: str) -> None:
    assert not BLOCKLIST.blocks(text)


def test_an_emoji_sequence_is_one_piece() -> None:
    assert len(pieces("👩🏽‍🎤🇧🇷1️⃣")) == 3


def test_the_longest_entry_is_counted_in_pieces() -> None:
    assert BLOCKLIST.longest == 3


def test_entries_without_pieces_block_nothing() -> None:
    blocklist = Blocklist([pieces("?!")])
    assert not blocklist
    assert not blocklist.blocks("anything?!")
