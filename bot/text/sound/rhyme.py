"""Guesses from English spelling which words rhyme: those that sound alike from the last stress on.

A word is reduced to its stem, the stem's stress is found, and the stem is sounded out from there.
"""

import re

from bot.text.sound.irregular import DOUBTFUL, REGULAR_SPELLING
from bot.text.sound.sounds import CONSONANT as C
from bot.text.sound.sounds import sound_of, with_ending
from bot.text.sound.stress import last_stress

_LONGEST_WORD = 24

_STEM_AND_ENDING = re.compile(
    rf"""(?x) (?P<stem> {C}*+[aeiouy].*? )
    (?P<ending>
        (?<![su])(?<!{C}i)(?<=..) s    # not kiss, bus or this
      | (?<!e) ed                      # not need
      | (?<=...[^i]) ly                # not holy or family
      | (?<=...) [ln]ess | ing | ful
    )"""
)
_IRREGULAR_STEM = re.compile(r"(?P<stem>.{2,}[^e])(?P<ending>er|en|in|y)")  # as in `lover`
_GAINED_AN_E = re.compile(r"(?:ss|x|zz|[cs]h)e$")  # wishes
_DOUBLED_ITS_END = re.compile(r".[aeiou]([bdgmnprt])\1$")  # hopping
_LOST_ITS_E = re.compile(
    rf"""(?x)
    (?: ^(?:{C}*|s?qu|gu) [aeiouy] [^aeiouywx]                # hoping
      | {C} (?: [aiu][^aeiouywxt] | [au]t | [io][dkmz] )      # deciding, but not opening
      | [nc]it | {C}o[st] | quir                              # exciting, supposing, requiring
      | [cvu] | [^s]s | [^z]z | [^aeiouylrw]l                 # dancing, pleasing, settling
      | [dlr]g | (?:ra|cha|le)ng                              # judging, changing
    )$"""
)

# These leave the sound of an irregular word as it is: `forgive`, `anywhere`.
_PREFIX = re.compile(r"a|be|de|re|un|in|dis|mis|for|with|out|up|over|under|some|any|every|no|else")


def rhyme(word: str) -> str:
    """A key shared by words that rhyme, or "" when the spelling does not tell."""
    word = word.lower().replace("'", "").replace("’", "")
    if not (word.isascii() and word.isalpha()) or len(word) > _LONGEST_WORD or word in DOUBTFUL:
        return ""
    if regular := _regular_spelling(word):
        return sound_of(regular, 0)
    if form := _STEM_AND_ENDING.fullmatch(word):
        return with_ending(rhyme(_stem(form["stem"], form["ending"])), form["ending"])
    if form := _IRREGULAR_STEM.fullmatch(word):
        stem = form["stem"] + "e" if _LOST_ITS_E.search(form["stem"]) else form["stem"]
        if stem in REGULAR_SPELLING:
            return with_ending(rhyme(stem), form["ending"])
    stress = last_stress(word)
    return "" if stress is None else sound_of(word, stress)


def _regular_spelling(word: str) -> str | None:
    """What is listed for the word, or for the word that follows a prefix in it."""
    for start in range(max(1, len(word) - 2)):
        regular = REGULAR_SPELLING.get(word[start:])
        if regular and (not start or _PREFIX.fullmatch(word, 0, start)):
            return regular
    return None


def _stem(written: str, ending: str) -> str:
    """The word as it was before the ending changed its spelling."""
    if ending == "s":
        if _GAINED_AN_E.search(written) and written not in REGULAR_SPELLING:
            return written[:-1]
        return re.sub(r"(?<=..)ie$", "y", written)
    if written.endswith("i") and ending != "ing":
        return written[:-1] + "y"
    if ending in ("ed", "ing") and _DOUBLED_ITS_END.search(written):
        return written[:-1]
    if ending in ("ed", "ing") and _LOST_ITS_E.search(written):
        return written + "e"
    return written
