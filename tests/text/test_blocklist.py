import subprocess
import sys

import pytest

from bot.text.blocking.blocklist import Blocklist, entry_key

BLOCKLIST = Blocklist(
    [
        *("ass", "frobnik", "big rotten egg", "hell", "god", "bully", "bullfinch", "cop", "xxx"),
        *("Straße", "piñata", "馬鹿", "🍆", "❤️", "*️⃣", "сорока", "рот"),
    ]
)
SPELLINGS = {
    "case and marks": ["ASS", "bad-ass", "the ass's ears", "**ass**", "a**s**s", "<:big_ass:12>"],
    "phrases": ["a Big, rotten\negg!", "big r0tten eggs", "bigrottenegg", "big rot-ten egg"],
    "emoji and other scripts": ["この馬鹿が", "nice🍆🍆", "🍆🏽", "❤", "*️⃣", "СОРОКА"],
    "plurals": ["frobniks", "frobnikz", "asses", "bullies", "fr0bnikkks"],
    "accents": ["fröbnik", "frøbnik", "fro\u0308\u0336bnik", "STRASSE", "pinata"],
    "digits": ["fr0bn1k", "he11", "a55", "frobnik123"],
    "signs": ["a$$", "@ss", "frobn!k", "fr*bnik"],
    "stretched": ["frobnikkk", "frobnikk", "ffrroobbnniikk", "asssss", "xxxxxx"],
    "stretched all over": ["bbbuuulllllfffiiinnnccchhh"],
    "separated": ["frob-nik", "f r o b n i k", "f.r.o.b.n.i.k", "a.$.$", "big-frob-nik-fan"],
    "spelled out among letters": ["what a c o p", "y o u f r o b n i k"],
    "look-alikes": ["frоbnik", "FRΟΒΝΙK", "аѕѕ", "hεll", "f r о b n i k", "copoка"],
    "odd forms": ["ａｓｓ", "a\u200bs\u200ds", "𝐚𝐬𝐬", "ᴀꜱꜱ", "🇨 🇴 🇵", "🅰🆂🆂"],
}


@pytest.mark.parametrize("kind", SPELLINGS)
def test_an_entry_is_found_however_it_is_written(kind):
    assert [text for text in SPELLINGS[kind] if not BLOCKLIST.blocks(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        *("class", "as", "assess", "assist", "c l a s s", "good", "he'll", "hello", "shell"),
        *("as soon", "was so", "go do it", "455", "45s", "$455", "<@455>", "it's a 5.5"),
        *("big rotten apple", "rotten egg", "馬と鹿", "сор", "pot", ""),
    ],
)
def test_an_innocent_word_passes(text):
    assert not BLOCKLIST.blocks(text)


@pytest.mark.parametrize(
    ("entry", "blocked", "spared"),
    [
        ("frob*", ["frob", "Frobbing", "fr0bnik"], ["unfrob", "fro"]),
        ("*nik", ["nik", "beatniks"], ["nikon"]),
        ("*rob*", ["problem"], ["orb"]),
        ("f*nik", ["frobnik", "fnik", "f*nik", "f nik"], ["frob nik"]),
        ("big * egg", ["big green egg", "big egg"], ["big old green egg"]),
        ("you frob*", ["oh you frobber"], ["frobber you"]),
        ("d**n", ["d**n"], ["down"]),
        ("a*", ["a"], ["apple"]),
    ],
)
def test_a_star_stands_for_any_letters(entry, blocked, spared):
    assert list(filter(Blocklist([entry]).blocks, blocked + spared)) == blocked


def test_a_short_entry_has_no_plural():
    assert not Blocklist(["hi"]).blocks("his")


def test_phrases_that_differ_in_case_or_spacing_are_one_entry():
    assert entry_key(" Big   EGG ") == entry_key("big egg")
    assert len(set(map(entry_key, ["egg", "egg*", "*egg", "eggs", "big egg", "🥚"]))) == 6


@pytest.mark.parametrize("phrase", ["*", "* *", "***", "?!", " ", ""])
def test_a_phrase_without_a_word_is_no_entry(phrase):
    blocklist = Blocklist([phrase])
    assert (entry_key(phrase), bool(blocklist), blocklist.blocks("so?!")) == ("", False, False)


def test_an_empty_list_loads_no_tables():
    script = (
        "import sys; from bot.text.blocking.blocklist import Blocklist;"
        "Blocklist().blocks('\\u0455\\xe9');"
        "print({'regex', 'anyascii', 'confusable_homoglyphs'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
