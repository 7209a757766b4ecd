import re

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.text.blocking.blocklist import Blocklist, entry_key
from bot.text.clean import clean
from bot.text.render import render, repairs
from bot.text.sound.rhyme import rhyme
from bot.text.sound.syllables import syllables
from bot.text.tokens import GLUE, bare, key, letters, tokenize, untokenize
from tests.text.checker import is_balanced

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

WORDS = [
    *("otter", "Blaine", "NASA", "iPhone", "don't", "well-known", "café", "привет", "नमस्ते"),
    *("3.14", "10:30", "snake_case", "C++", "--force", "$5", "and/or", "👩🏽‍🎤", "🇧🇷", "<@42>"),
]
PAIRS = [('"', '"'), ("“", "”"), ("(", ")"), ("[", "]"), ("{", "}"), ("**", "**"), ("~~", "~~")]
FRAGMENTS = [
    *"ab1xD ()[]<>\"'’“*_~`|\\/.,:;!?-#@\n猫がก\u0301\u200d\ufe0f\u20e3\ufdd0\x1f\0\ud800❤",
    *("||", "```", "http://", "www", "discord", ".gg", ".com", "</a b:1>", "<:e:1>", "](", "1. "),
    *("z" * 60, "415-555-0132", "415 ", "555", "pw: ", "password is ", "otter7", "\t", "•"),
]

messy_text = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)
any_text = messy_text | st.text()


@st.composite
def sentences(draw: st.DrawFn) -> str:
    words = draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8))
    words[:-1] = [word + draw(st.sampled_from(["", "", ",", ";"])) for word in words[:-1]]
    start, end = 0, len(words) - 1
    for opener, closer in draw(st.lists(st.sampled_from(PAIRS), unique=True, max_size=3)):
        start = draw(st.integers(start, end))
        end = draw(st.integers(start, end))
        words[start] = re.sub(r"^[\"“(\[{*~]*", rf"\g<0>{opener}", words[start])
        words[end] = re.sub(r"[\"”)\]}*~,;]*$", rf"{closer}\g<0>", words[end], count=1)
    return " ".join(words) + draw(st.sampled_from(["", ".", "!", "?!", "...", " :)"]))


def glued(marks: list[str]) -> list[str]:
    return [form for mark in marks for form in (GLUE + mark, mark + GLUE, GLUE + mark + GLUE)]


walks = st.lists(
    st.sampled_from(["one", "two", "猫", GLUE + "が", "🙂", "||", "```"])
    | st.sampled_from(glued([*'()[]{}"“”«»「」*`,.', "**", "~~"])),
    max_size=20,
)


@seeded
@given(sentences())
def test_a_clean_sentence_comes_back_unchanged(sentence: str) -> None:
    [tokens] = tokenize(sentence)
    assert render(tokens) == sentence
    assert repairs(tokens) == 0


@seeded
@given(walks)
def test_any_walk_renders_balanced(tokens: list[str]) -> None:
    tokens = [*tokens, "one", "two"]  # without words, it could be a face
    line = render(tokens)
    assert is_balanced(line)
    assert re.findall("one|two", line) == [token for token in tokens if token in ("one", "two")]


@seeded
@given(messy_text, st.data())
def test_shuffled_tokens_form_no_link_block_or_spoiler(text: str, data: st.DataObject) -> None:
    tokens = data.draw(st.permutations([token for line in tokenize(text) for token in line]))
    line = render(tokens, capital=True)
    assert not re.search(r"(?<!\\)\|\||```|[\n\x1f]|\w://|discord\.gg/|\bwww\.[a-z]", line)
    assert not re.match(r"(#{1,3}|-#|>|>>>|[-*]|\d{1,9}\.) ", line)
    assert line == line.strip()


@seeded
@given(any_text)
def test_cleaning_twice_changes_nothing(text: str) -> None:
    assert clean(clean(text)) == clean(text)


@seeded
@given(any_text)
def test_untokenized_text_gives_the_same_tokens(text: str) -> None:
    lines = tokenize(text)
    assert tokenize("\n".join(map(untokenize, lines))) == lines


@seeded
@given(any_text)
def test_an_entry_blocks_itself(text):
    assert Blocklist([text]).blocks(text) == bool(entry_key(text))


@seeded
@given(any_text)
def test_every_token_is_short_printable_and_readable(text: str) -> None:
    rhyme(text)
    syllables(text)
    for line in tokenize(text):
        for token in line:
            assert bare(token) and key(token) and len(token) <= 100
            assert not (letters(token) and token.endswith(GLUE))
            token.encode()
