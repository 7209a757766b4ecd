"""Guesses from English spelling which words rhyme. It would rather miss a rhyme than invent one."""

import re

# Common words that the rules get wrong, under the key of their sound. Capitals are long vowels.
_IRREGULAR = {
    "A": "hey they grey prey obey weigh sleigh today", "An": "again rein reign vein",
    "At": "great straight weight eight freight", "Ak": "break steak", "Ind": "signed",
    "Ar": "there where their bear wear swear pear prayer anywhere everywhere somewhere nowhere",
    "E": "me be he she we key", "I": "i eye goodbye buy guy deny reply july lullaby",
    "Is": "eyes goodbyes lullabies", "Im": "climb", "In": "sign", "Us": "whose lose",
    "O": "go no so oh ago though although dough hello ho sew owe below", "Ol": "soul control bowl",
    "On": "own known grown shown blown thrown flown unknown alone", "Or": "door floor four pour "
    "your or for nor war", "Ost": "most ghost post host", "Uv": "move prove",
    "U": "you to do who two through shoe undo", "ar": "are", "art": "heart apart", "on": "gone",
    "ow": "now how cow vow allow wow brow plow plough somehow", "owr": "our hour sour flour "
    "flower power tower", "ed": "said dead head bread instead ahead spread thread dread tread",
    "end": "friend pretend", "eth": "breath death", "urd": "heard word", "urn": "learn return",
    "urth": "earth worth", "iv": "give forgive", "uv": "love above of dove glove shove",
    "um": "come some become numb thumb", "un": "one done none won son ton undone", "uch": "touch",
    "uf": "enough rough tough", "ud": "blood flood", "ood": "good wood stood hood could would "
    "should understood", "orm": "warm swarm", "ung": "young tongue", "Er": "pier",
    "": "the a have live lives were read lead tear tears wind close use bow bows sow row does was "
    "has his as is been put foot soot both what want sure says whom full pull bull push bush shall "
    "sweat threat deaf month front wolf womb tomb comb gross watch wash swan worm work world worse "
    "ease dose loose goose moose geese cease lease crease grease this yes us bus gas plus ski "
    "phase vase anime regime sesame bargain villain",
}  # fmt: skip
_KNOWN = {word: sound for sound, words in _IRREGULAR.items() for word in words.split()}

_SYLLABLE = re.compile(r"(?:s?qu|y(?=[aeiou])|[^aeiouy]*)([aeiou]+[wy]?|y)([^aeiouy]*)(es|e)?")
_DOUBTFUL = re.compile(r"ough|[iu]et|ou$|rse$|(?:w|qu)a(?![iy]|[^aeiou]e|ck|g|ll|x)")
# The stress of a longer word is unknown, so only endings that nearly always carry it count.
_STRESSED = re.compile(
    r"(?:(?<!d)ay|ight|(?<!t)ain|ore|air|(?<=p)ear|eer|ire|ide|ake|ame|ime|eep|ieve|oon|ound|out)$"
)
_BEFORE_E = {"c": "ss", "g": "j", "z": "s", "ng": "nj"}
# Vowels that the next letters decide, and then vowels that are long wherever they stand.
_SOUNDS = [
    (r"igh", "I"), (r"i(?=nd$|ld$)", "I"), (r"o(?=l[dlt]$)", "O"), (r"ow(?=s?$)", "O"),
    (r"oo(?=k)", "uu"), (r"(?:ie|ye|y)(?=[sd]?$)", "I"), (r"[ie](?=r)", "u"),
    (r"a[iy]", "A"), (r"ee|ea(?!r[^s]|lt|nt)|ie", "E"), (r"o[ae]", "O"), (r"oo|ew|ue", "U"),
]  # fmt: skip


def rhyme(word: str) -> str:
    """A key shared by words that rhyme, or "" when the spelling does not tell."""
    word = word.lower()
    if word in _KNOWN or not (word.isascii() and word.isalpha()):
        return _KNOWN.get(word, "")
    if word.endswith("s") and word[:-1] in _KNOWN:
        return (stem := _KNOWN[word[:-1]]) and stem + "s"
    stressed = _STRESSED.search(word[-6:])
    syllable = _SYLLABLE.fullmatch(word) or (stressed and _SYLLABLE.fullmatch(stressed[0]))
    if not syllable or _DOUBTFUL.search(word):
        return ""
    vowel, coda, silent = syllable.groups("")
    if silent == "es" and coda.endswith(("c", "g", "s", "x", "z", "ch", "sh")):
        return ""
    if silent and len(coda) > 1 and coda[-1] in "lr":
        return ""
    if silent:
        coda = "ss" if vowel + coda == "as" else _BEFORE_E.get(coda, coda)
        coda += silent[1:]
        if len(vowel) == len(syllable[2]) == 1:
            return vowel.replace("y", "i").upper() + coda
    for spelling, sound in _SOUNDS:
        if found := re.match(spelling, vowel + coda):
            return sound + (vowel + coda)[found.end() :]
    return vowel + coda if coda or len(vowel) > 1 else ""
