"""Sounds out the end of a regularly spelled English word, from its stressed vowel on.

A capital vowel is long, as in day, see, my, go and blue, and a small one is short. Other vowels are
spelled in brackets. `-` is any unstressed vowel. C and S are ch and sh; T and D are th.
"""

import re

CONSONANT = "[^aeiouy]"
# What makes the single vowel before it long: `ake`, `aken`, `able`, `acy`, `ation`.
_LENGTHENS = r"(?=(?:[^aeiouywx]|th(?=e$)|(?<=a)st(?=[ey]$))(?:[eyoa]|ue$|le$|i[aeo]))"

# The first that fits gives the stressed vowel.
_STRESSED_VOWELS = [
    (r"eigh", "A"),  # weigh
    (r"igh", "I"),  # night
    (r"[ao]ugh(?=t)", "(aw)"),  # caught
    (r"(?:air|are$|ar(?=r?y$|r[iyo])|er(?=r[iyo]))r?", "(air)"),  # fair, care, carry, merry
    (r"ear(?=[nlc]|th)", "(ur)"),  # learn
    (r"eer|ear|ere$", "(eer)"),  # deer, near, here
    (r"ire$|yre$", "I-r"),  # fire
    (r"our$|ower$", "(ou)-r"),  # hour, tower
    (r"ure$|oor", "(oor)"),  # cure
    (r"oar|ore$|orr?|our(?=[nst])|(?<=w)ar|(?<=qu)ar", "(or)"),  # roar, more, mourn, warm
    (r"[eiu]rr?", "(ur)"),  # her, bird, turn
    (r"ar", "(ar)"),  # car
    (r"a[uw]|a(?=ll$|lt)|al(?=k)", "(aw)"),  # saw, ball, walk
    (r"al(?=m)", "o"),  # calm
    (r"(?:(?<=w)|(?<=wh)|(?<=qu))a(?=[ndpt]$|tc|n[dt]|s[hp])", "o"),  # swan, watch
    (r"ea(?=l?th.|lth|[lmn]t|sure|sant|v[yi]|dow)", "e"),  # feather, meant, pleasure
    (r"oo(?=k)|uu", "(uu)"),  # book; `uu` is how the irregular words spell it
    (r"oo|eau|iew|ew|ue$|ui|u$", "U"),  # moon, new, blue, fruit
    (r"ie$|ye?$", "I"),  # tie, sky
    (r"ee|ea|ie|(?<=c)ei", "E"),  # see, sea, field, receive
    (r"a[iy]|ei", "A"),  # rain, day, veil
    (r"o[iy]", "(oi)"),  # boy
    (r"ou|ow(?=[nlds]|e[lr])", "(ou)"),  # out, town
    (r"oa|oe|ow|o$|o(?=l[dt]|ll$)|ol(?=k)", "O"),  # boat, snow, cold, folk
    (r"i(?=nd$|ld$)", "I"),  # mind, wild
    (r"a(?=nge)", "A"),  # change
    (r"i(?=[cst]i[ao])", "i"),  # vision
    ("a" + _LENGTHENS, "A"),
    ("e" + _LENGTHENS, "E"),
    ("[iy]" + _LENGTHENS, "I"),
    ("o" + _LENGTHENS, "O"),
    ("u" + _LENGTHENS, "U"),
    ("y", "i"),
    *((vowel, vowel) for vowel in "aeiou"),
]
# Each is applied in turn to what follows that vowel.
_REST = [
    (r"(?:[ct]|ss|(?<=[nl])s)i(?=[aeo].)", "S"),  # nation
    (r"t?ch|t(?=ure)", "C"),  # catch, nature
    (r"sh", "S"),
    (r"the$", "D"),  # breathe
    (r"th", "T"),
    (r"ph", "f"),
    (r"x", "ks"),
    (r"mb$|mn$", "m"),  # lamb, hymn
    (r"^s(?=[eiy])", "z"),  # rose
    (r"s?c(?=[eiy])", "s"),  # ice
    (r"ck|c|que$", "k"),
    (r"dg|(?<!g)g(?=e$|y$|i[oc]|en)", "j"),  # edge, cage
    (r"gue$", "g"),
    (r"([^aeiouy])\1", r"\1"),
    (r"(?<=[^aeiouy])le$", "-l"),  # table
    (r"(?:ey|ie|y|i)$", "E"),  # happy
    (r"ow?$", "O"),  # yellow
    (r"ue$", "U"),
    (r"e$", ""),
    (r"[aeiou]+", "-"),
]
_ENDINGS = {
    "ing": "-ng",
    "in": "-n",
    "en": "-n",
    "er": "-r",
    "y": "E",
    "ly": "lE",
    "ful": "f-l",
    "less": "l-s",
    "ness": "n-s",
}
_VOICELESS = "ptkfsCST"
_HISSING = "szjCS"

_STRESSED_VOWEL = re.compile("|".join(f"({spelling})" for spelling, _ in _STRESSED_VOWELS))
_REST_PATTERNS = [(re.compile(spelling), sound) for spelling, sound in _REST]


def sound_of(word: str, stress: int) -> str:
    """The sound of the word from the vowel at `stress` on."""
    found = _STRESSED_VOWEL.match(word, stress)
    assert found and found.lastindex
    rest = word[found.end() :]
    for spelling, sound in _REST_PATTERNS:
        rest = spelling.sub(sound, rest)
    return _STRESSED_VOWELS[found.lastindex - 1][1] + rest


def with_ending(sound: str, ending: str) -> str:
    """The sound of a word with an ending such as `s`, `ed` or `ing`. No sound stays none."""
    if not sound:
        return ""
    last = sound[-1]
    if ending == "s":
        return sound + ("-z" if last in _HISSING else "s" if last in _VOICELESS else "z")
    if ending == "ed":
        return sound + ("-d" if last in "td" else "t" if last in _VOICELESS else "d")
    return sound + _ENDINGS[ending]
