"""Counts a word's syllables from its spelling: English by its rules, other languages roughly."""

import re
import unicodedata

from bot.text.patterns import compiled

_VOWELS = re.compile(r"(?:[aeiou]|y(?![aeiou])|(?<=[^aeiou])y)+").findall
_C = "[^aeiouy]"  # a consonant

_SECOND_PART = "(?:ly|less(?:ly|ness)?|ness|ful(?:ly)?|ment|some|ty|way|work|book|house|line|name)"

# Each match is a written vowel that is not heard.
_SILENT = re.compile(
    rf"""(?x) (?<=[a-z]{{2}})
    (?: (?<=[aeiou]y) e [sd]? $                                        # played
      | (?<={_C})(?<![^aeiouylrw]l)(?<![bcgt]r) e $                    # make, but not table or acre
      | (?<=[^aeiouycgsxz])(?<![^aeiouylrw]l)(?<![cs]h) es $           # makes, but not wishes
      | (?<=[^aeiouydt])(?<![^aeiouylrw]l)(?<![bcdt]r) ed(?:ly)? $     # loved, but not wanted
      | (?:(?<=[aeiouy]{_C})|(?<=[nr][cgs])) e (?={_SECOND_PART}s?$)     # lovely
      | (?<=[gq]) ue[sd]? $                                            # tongue
      | (?<=ic) a (?=lly$)                                             # basically
    )"""
).findall
# The first part of a compound keeps its silent e, as in `something`.
_SILENT_WITHIN = re.compile(
    rf"""(?x) ^(?: some | home | life | time | fire | there | where | fore | fare | side | base
                 | like | stone | house | horse | grave | care | safe | lone | ice | else | whole )
                 (?={_C}{{1,3}}[aeiouy])(?!{_SECOND_PART}s?$|st|ver)
         | ^some(?=one) | ^ev(?=ery|ening)"""
).findall
# Each match is a syllable more than the groups of vowels show.
_UNWRITTEN = re.compile(
    rf"""(?x)
      (?<![aeioucgst])i(?=[aou])                                         # lion, but not nation,
        (?<!lli)(?<![aeiou]ni)(?<!vi(?=ou?r))(?<![sc]hi)                 # million or fashion
    | (?<=^[gs])i(?=a) | (?<=[ct])i(?=at)                                # giant, appreciate
    | (?<![gq])u(?=a|ou?|i[nd](?!g)|e[lnt]) (?<![aeo]u)(?<!su(?=ad))     # usual, ruin, cruel
    | (?<=[aeiouy])(?<![gq]u)(?<![aeiou]y)(?=ings?$)                     # going, flying
    | (?<={_C})[iy](?=e(?:t|n[ct]|rs?$|st$)) (?<![ct]i(?=en))(?<!^[pt]i(?=er))(?<!^pri)  # quiet
    | ^qui(?=et) | ^sci(?=en) | po(?=e[mt]) | (?<=[dr])e(?=as?$)(?<=...) # science, poem, idea
    | (?<![gp])e(?=o(?!p)) | ^re(?=a(?:ct|li)) | cre(?=at(?!ur))         # video, react, create
    | (?<={_C})y(?=[ao]) (?<!wy)                                         # anyone
    | (?:s|th)ms?$ | (?<=[dstz])nt$(?<=....)                           # rhythm, didn't
    """
).findall
_INITIALS = re.compile(rf"(?!.*(.)\1|hm|sh){_C}{{2,4}}").fullmatch  # `brb`, but not `hmm`
_IRREGULAR = {
    **dict.fromkeys(["aches", "ached", "suite", "isle", "aisle"], 1),
    **dict.fromkeys(["maybe", "naked", "wicked", "crooked", "ragged", "rugged", "business"], 2),
    **dict.fromkeys(["argue", "argued", "cafe", "chaos", "ok", "wretched", "wednesday"], 2),
    **dict.fromkeys(["recipe", "anime", "karate", "beloved", "sesame", "coyote"], 3),
}

_OTHER_VOWELS = (
    r"[aeiouyæøœıəαεηιουω]+"  # a group is one syllable
    r"|[аеиоуыэюяієաեէըիոօაეიოუ]"  # each is one
    r"|[[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}\p{Ethiopic}]--[ゃゅょャュョ]]"
)
_LETTERS_A_SYLLABLE = 2  # in scripts that leave vowels out or write them as marks
_NUMBER = re.compile(r"\d+")
_SAID_BELOW_TWENTY = (2, 1, 1, 1, 1, 1, 1, 2, 1, 1, 1, 3, 1, 2, 2, 2, 2, 3, 2, 2)


def syllables(word: str, *, english: bool = True) -> int:
    """How many syllables the word has: none for a mark, and at least one for anything else."""
    word = word.lower().replace("’", "'")
    if english and word.isascii() and word.isalpha():
        return _in_english(word)
    count = sum(map(_in_number, _NUMBER.findall(word)))
    for part in compiled(r"\p{L}[\p{L}\p{M}']*").findall(word):
        count += _in_english(part) if english and part.isascii() else _in_another_language(part)
    return count


def _in_english(word: str) -> int:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    word = word.replace("'", "")
    if _INITIALS(word):
        return len(word)
    silent = len(_SILENT(word)) + len(_SILENT_WITHIN(word))
    return max(1, len(_VOWELS(word)) - silent + len(_UNWRITTEN(word)))


def _in_another_language(word: str) -> int:
    # Without its accent, й would be a vowel.
    letters = (unicodedata.normalize("NFD", letter)[0] for letter in word if letter != "й")
    plain = "".join(filter(str.isalpha, letters))
    return len(compiled(_OTHER_VOWELS).findall(plain)) or max(1, len(plain) // _LETTERS_A_SYLLABLE)


def _in_number(digits: str) -> int:
    if len(digits) <= 2 and int(digits) < len(_SAID_BELOW_TWENTY):
        return _SAID_BELOW_TWENTY[int(digits)]
    # Each digit is said with its place, as in "two hundred" and "twenty", and the last alone.
    said = len(digits) - digits.count("0")
    return 2 * said + (len(digits) > 2) - (not digits.endswith("0")) or 1
