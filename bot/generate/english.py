"""The little English that songs and stories use. Other languages do without it."""

from bot.chain import Chain
from bot.model import Line

_LEAST_SHARE = 0.01  # of three of its commonest words. Even chat has four times that


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = _set_of("the a an my your our his their every another")
PREPOSITIONS = _set_of("of in on at to for by from with into upon under over through without")
CONJUNCTIONS = _set_of("and but or nor so yet as than if that which who because though till")
SUBJECTS = _set_of("i he she we they i'm i'll i've i'd he's she's we're we'll you're they're")
AUXILIARIES = _set_of("is are was were has had does did can could will would shall should must")
SMALL_IN_TITLES = _set_of("the a an of in on at to for by with and but or as")

QUESTION_WORDS = _set_of("what who why how where")

FIRST_PERSON = _set_of("i i'm i'll i've i'd")
# These have capitals, but are no names.
NOBODY = FIRST_PERSON | _set_of("monday tuesday wednesday thursday friday saturday sunday")
SPOKEN_TO = _set_of("you your you're u ur")
PERSONAL = FIRST_PERSON | SPOKEN_TO | _set_of("me my we us our")
PRONOUN_OF = dict.fromkeys(_set_of("he his himself"), "he") | dict.fromkeys(
    _set_of("she her herself"), "she"
)

# A line that opens on one of these goes on from another.
GOING_ON = CONJUNCTIONS - {"if", "as"} | _set_of("of to for with from then")
# Nothing is stressed on these, so a title or a rhyme that ends on one falls flat.
WEAK = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | _set_of("it them her him")

_NEW_CLAUSE = CONJUNCTIONS | QUESTION_WORDS | _set_of("when while until before after")
_MAYBE_SUBJECTS = _set_of("it you there this")
_WITH_A_VERB = SUBJECTS | AUXILIARIES | _set_of("it's there's that's")
_OPENS_A_QUESTION = QUESTION_WORDS | AUXILIARIES | _set_of("do have what's who's where's how's")
_VERB_REACH = 2  # words from a subject to its verb, as in "she never was"


def is_spoken_by(chain: Chain) -> bool:
    return sum(map(chain.share, ["the", "and", "you"])) > _LEAST_SHARE


def has_verb(words: list[str]) -> bool:
    return any(word in _WITH_A_VERB or word.endswith("ed") for word in words)


def runs_on(line: Line) -> bool:
    """Whether a clause has two verbs, as in "There's a mouse in the corner is a chair".

    That comes of a join where one line has its object and the other its subject.
    """
    last_chance = None  # for the clause's verb, once it has a subject
    opens_clause = True
    for at, (_, key, is_word) in enumerate(line):
        if key in AUXILIARIES:
            if last_chance is not None and at > last_chance:
                return True
            last_chance = at + 1
        elif key in _WITH_A_VERB or (opens_clause and key in _MAYBE_SUBJECTS):
            last_chance = at + _VERB_REACH
        elif not is_word or key in _NEW_CLAUSE or key in _MAYBE_SUBJECTS:
            last_chance = None
        elif last_chance is None and key.endswith("ed"):
            last_chance = at + _VERB_REACH
        opens_clause = not is_word or key in _NEW_CLAUSE
    return False


def opens_a_question(words: list[str]) -> bool:
    first, second, *_ = *words, "", ""
    return first in _OPENS_A_QUESTION and second not in ("a", "not", "")
