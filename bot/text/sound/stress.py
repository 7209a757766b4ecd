"""Guesses from an English word's spelling where its last stress falls."""

import re

from bot.text.sound.sounds import CONSONANT as C

_VOWEL = re.compile(
    rf"""(?x)
    (?! (?<=q)u | (?<=g)u[aeiy] | ^y[aeiou]        # these are consonants
      | (?<=[a-z]{C})(?<!{C}l)e$ | (?<=[gq]u)e$    # and this is silent
    )
    (?: [aeiou]+ (?: y | (?<!^[br]e)(?<!^a)w )?    # the w of few, but not of reward or awake
      | y )"""
)
# Two vowels that are said apart would be counted as one.
_TWO_SYLLABLES = re.compile(
    r"""(?x)
      ie(?:t|[nr]$|nce|st) | iar | iou?r | iou     # diet, happier, familiar, curious
    | (?<=..)ea$ | e[ou] | ao                      # idea, video, chaos
    | (?<![gq])u(?:[ae][lt]|in) | ui$              # usual, ruin
    """
)

# Each of these matches a last syllable, from its vowel on.
_WEAK = r"""(?:
      e?y | i?[aeio] | ow | ue                                 # happy, table, yellow
    | [aeo]r | our | ern | [ao]rd | ure                        # water, colour, wizard, nature
    | [aeioy]l | [aeio]n | [aeou]m | ome                       # metal, lemon, bottom, welcome
    | [eio]t | i[cdps] | o[dp] | ish | i?[aeou]s | e?ous       # pocket, music, gallop, famous
    | i[ao]n | ial | ient | ium                                # nation, special
    | [ae]n(?:t|ce|se) | and | ess | est | age | i[cv]e        # moment, forest, village, active
    | ing | ed
)"""
_WEAK_SYLLABLE = re.compile(_WEAK, re.VERBOSE)
_EITHER_WAY = re.compile(
    rf"""(?x)
      (?!igh|[io]ld|ind|aw|elf|orn|ock) [aeiou]{C}+            # kickoff, but helix
    | (?:at|as|in|il|it|u[lmnt]|[eo]tt)e                       # donate, but private
    | (?<=h)ood
    """
)

_PREFIX = r"""(?: be | de | re | un | in | im | en | ex | dis | con | com | pre | per | sub | sur
    | under | a(?!b[^a-e]|ct) | e(?=[lrv][aeiou]|sc|sta) )"""
# A root takes the stress from its prefix: `moment` and `forest`, but `consent` and `request`.
_PREFIX_AND_ROOT = re.compile(
    rf"""(?x) {_PREFIX} (?: qu | {C}{{1,3}} )
    (?: [ae]nt | en[cs]e | and | ess | est | age | i[cv]e | ure | [io]t | [ao]rd | ern
      | (?!{_WEAK}$) [aeiou]{C}+e? (?<!{C}le) )"""
)
# In a longer word, the last syllable but one is stressed only in these cases.
_STRESSED_BEFORE_WEAK = re.compile(
    rf"""(?x)
      [aeiou]{{2}}.+                     # container
    | (?![ai]ble) .{C}{{2}}.+            # remember
    | .{C}+ i(?:[ao]n|al|c)              # invitation
    """
)


def last_stress(word: str) -> int | None:
    """Where the last stressed vowel starts, if the spelling tells."""
    vowels = [found.start() for found in _VOWEL.finditer(word)]
    if not vowels or _TWO_SYLLABLES.search(word, vowels[-1]):
        return None
    last = vowels[-1]
    if len(vowels) == 1 or _PREFIX_AND_ROOT.fullmatch(word):
        return last
    if not _WEAK_SYLLABLE.fullmatch(word, last):
        return None if _EITHER_WAY.fullmatch(word, last) else last
    before = vowels[-2]
    return before if len(vowels) == 2 or _STRESSED_BEFORE_WEAK.fullmatch(word, before) else None
