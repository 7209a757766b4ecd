"""Guesses from English spelling which words rhyme. It would rather miss a rhyme than invent one."""

import re

# Common words that the rules below would get wrong, under the key of their sound.
_IRREGULAR = {
    "A": "hey they grey prey obey weigh sleigh",
    "An": "again rein reign vein",
    "At": "great straight weight eight freight",
    "Ak": "break steak",
    "Ar": "there where their bear wear swear pear prayer anywhere everywhere somewhere nowhere",
    "E": "me be he she we key",
    "Er": "here sincere pier",
    "I": "i eye bye goodbye buy guy dye rye hi deny reply rely july lullaby goodby supply defy",
    "Id": "cried tried dried denied replied eyed",
    "Iz": "eyes cries tries dries skies flies goodbyes lullabies",
    "Ild": "child wild mild",
    "Im": "climb rhyme thyme",
    "Ind": "mind find kind blind behind grind bind remind unkind signed",
    "O": "go no so oh ago though although dough hello ho yo sew owe toe foe woe",
    "Ol": "soul roll control toll stroll bowl",
    "On": "own known grown shown blown thrown flown unknown",
    "Ost": "most ghost post host almost",
    "Oz": "goes knows those rose nose chose suppose froze",
    "Or": "door floor four pour your or for nor war",
    "U": "you to do who two through shoe into undo view canoe",
    "Uv": "move prove groove approve remove",
    "Uz": "lose choose whose shoes blues news",
    "ow": "now how cow vow allow wow brow plow plough bough somehow anyhow",
    "owr": "our hour sour flour flower power tower shower",
    "ar": "are",
    "art": "heart apart",
    "ed": "said dead head bread instead ahead spread thread dread tread",
    "end": "friend pretend",
    "eth": "breath death",
    "erd": "heard word bird",
    "ern": "learn yearn earn burn turn return",
    "erth": "earth worth birth",
    "iv": "give forgive",
    "on": "gone upon",
    "uv": "love above of dove glove shove",
    "um": "come some become numb dumb thumb",
    "un": "one done none won son ton someone anyone everyone undone begun",
    "uf": "enough rough tough",
    "uch": "touch",
    "ud": "blood flood",
    "uud": "good wood stood hood could would should understood",
    "orm": "warm swarm",
    "": "the a have live were read lead tear tears wind close use bow sow row does was has is his as "
    "been put foot both what want won't don't son's sure says whom lose's full pull bull push bush "
    "shall sweat threat deaf month front wolf womb tomb comb gross watch wash swan worm work world",
}
_KNOWN = {word: sound for sound, words in _IRREGULAR.items() for word in words.split()}

# Endings that are stressed, or near enough for a song, in a word of any length.
_ENDINGS = [
    (re.compile(f"(?:{ending})$"), sound)
    for ending, sound in [
        ("(?<!d)ay|^day|today", "A"), ("ight", "It"), ("igh", "I"), ("(?<!ff)ee", "E"),
        ("(?<!t)ain", "An"), ("ore|oar", "Or"), ("air", "Ar"), ("ear|eer", "Er"),
        ("ire", "Ir"), ("ide", "Id"), ("ake", "Ak"), ("ame", "Am"), ("ime", "Im"),
        ("eam|eem", "Em"), ("eep", "Ep"), ("ieve|eive|eave|eeve", "Ev"), ("oon", "Un"),
        ("ound", "ound"), ("old", "Old"), ("(?<=l)one", "On"), ("(?<=l)ow", "O"),
        ("(?<=l)ong", "ong"), ("(?<=st)and", "and"), ("out", "out"), ("ace", "As"),
    ]
]  # fmt: skip
_SYLLABLE = re.compile(r"(?:s?qu|y|[^aeiouy]*)([aeiou]+[wy]?|y)([^aeiouy]*)(e[sd]?)?")
_LONG = {"a": "A", "e": "E", "i": "I", "y": "I", "o": "O", "u": "U"}
_DIGRAPHS = {"ai": "A", "ay": "A", "ee": "E", "ea": "E", "oa": "O", "oo": "U", "ew": "U", "ue": "U"}


def rhyme(word: str) -> str:
    """A key shared by words that rhyme, or "" when the spelling does not tell."""
    word = word.lower().replace("’", "'")
    if word in _KNOWN:
        return _KNOWN[word]
    for ending, sound in _ENDINGS:
        if ending.search(word):
            return sound
    return ""
