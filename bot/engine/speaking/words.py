"""From what a member types to known words: looking up, suggesting and completing."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from bot.engine.speaking import defaults, hearing
from bot.engine.usecase import reads
from bot.errors import BabbleError, UnknownWord
from bot.model import Line, Place, Token
from bot.store.scope import Store
from bot.text.blocking.blocklist import Blocklist
from bot.text.tokens import GLUE, bare, is_mark, key, spaceless, tokenize
from bot.volumes import lexicon
from bot.volumes.volume import Volume

Volumes = Sequence[Volume]

LONGEST_SEED = 100  # characters
_EMOJI_NAME = re.compile(r":\w+:")
_SUGGESTIONS = 5
_MOST_COMPARED = 2_000  # words of each volume, for a mistyped one
_MOST_READ = 50  # of the best words, of which some may be blocked
_SHORTEST_OFFERED = 4  # letters, before anything is typed: the commonest words make dull seeds


def look_up(volumes: Volumes, blocklist: Blocklist, text: str, where: str = "here") -> Line:
    """The tokens of a text as they were learned. Unknown marks are dropped, unknown words raise."""
    if len(text) > LONGEST_SEED:
        raise BabbleError(f"That is too long: give at most {LONGEST_SEED} characters.")
    if blocklist.blocks(text):
        raise BabbleError("That is on this server's blocklist, so I never say it.")
    typed = list(chain.from_iterable(tokenize(text)))
    found = [_known(volumes, token) for token in typed]
    unknown = [token for token, known in zip(typed, found, strict=True) if not known]
    if unknown and (longer := _word_holding(volumes, blocklist, text.strip())):
        return (longer,)
    for token in unknown:
        if not is_mark(token) or not any(found):
            raise UnknownWord(bare(token), _nearest(volumes, blocklist, key(token)), where)
    if not typed:
        raise BabbleError("Give me a word. Links, code and spoilers are never learned.")
    return tuple(filter(None, found))


def knows(volumes: Volumes, blocklist: Blocklist, text: str) -> bool:
    """Whether `look_up` would find all its words. It spares the search for the nearest."""
    if len(text) > LONGEST_SEED or blocklist.blocks(text):
        return False
    typed = [token for line in tokenize(text) for token in line if not is_mark(token)]
    is_known = bool(typed) and all(_known(volumes, token) for token in typed)
    return is_known or bool(_word_holding(volumes, blocklist, text.strip()))


def _known(volumes: Volumes, token: str) -> Token | None:
    def uses(known: Token) -> int:
        return sum(lexicon.uses(volume, known.key) for volume in volumes)

    if is_mark(token) and GLUE not in token:  # typed alone, it may mean one that clings to a word
        forms = (
            lexicon.token(volumes, key(form), form) for form in (token, GLUE + token, token + GLUE)
        )
        return max(filter(None, forms), key=uses, default=None)
    found = (lexicon.token(volumes, key(form), form) for form in _forms(volumes, token) if form)
    return next(filter(None, found), None)


def _forms(volumes: Volumes, token: str) -> Iterable[str]:
    yield token
    if not token.isascii():  # keyboards differ in whether they mark an emoji as a picture
        yield from (token + "\ufe0f", token.removesuffix("\ufe0f"))
    if _EMOJI_NAME.fullmatch(token):  # a custom emoji, typed and not picked
        for start in ("<", "<a"):
            yield from lexicon.starting_with(volumes, start + key(token), 1)


def _word_holding(volumes: Volumes, blocklist: Blocklist, text: str) -> Token | None:
    """Without spaces, where words end is a guess, so a part of a learned word is known too."""
    if not spaceless(text):
        return None
    keys = lexicon.holding(volumes, key(text), _MOST_READ)
    keys.sort(key=lambda found: not found.startswith(key(text)))
    return next(iter(_sayable(volumes, blocklist, keys, 1)), None)


def _nearest(volumes: Volumes, blocklist: Blocklist, typed: str) -> list[str]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    keys = lexicon.resembling(volumes, typed, _MOST_COMPARED)
    close = extract(
        typed, keys, scorer=OSA.distance, limit=_MOST_READ, score_cutoff=1 + len(typed) // 3
    )
    nearest = _sayable(volumes, blocklist, (found for found, _, _ in close), _SUGGESTIONS)
    nearest = nearest or _completions(volumes, blocklist, typed[:2], _SUGGESTIONS)
    return [
        bare(token.text) for token in nearest or _completions(volumes, blocklist, "", _SUGGESTIONS)
    ]


@reads
def complete(
    store: Store,
    place: Place,
    sources: list[str],
    typed: str,
    limit: int,
    *,
    or_lyrics: bool = True,
) -> list[str]:
    """What was typed, with its last word finished in the most used ways.

    If the first source is not named, it is the default.
    """
    names = [*defaults.names_for(store, place, sources[0]), *sources[1:]]
    volumes = hearing.together(hearing.speaking(store, place, names, or_lyrics=or_lyrics))
    blocklist = hearing.blocklist(store)
    head, space, last = typed.rpartition(" ")
    before = [token for line in tokenize(head) for token in line][-2:]
    following = lexicon.followers(volumes, list(map(key, before))).most_common() if before else []
    fitting = [word for word, _ in following if word and word.startswith(key(last))]
    found = _sayable(volumes, blocklist, fitting, limit) or _completions(
        volumes, blocklist, key(last), limit
    )
    texts = [head + space + bare(token.text) for token in found]
    return [text for text in texts if len(text) <= LONGEST_SEED and not blocklist.blocks(text)]


def _completions(volumes: Volumes, blocklist: Blocklist, start: str, limit: int) -> list[Token]:
    if start:
        keys = [start, *lexicon.starting_with(volumes, start, limit + _MOST_READ)]
    else:
        common = lexicon.starting_with(volumes, "", 4 * limit + _MOST_READ)
        keys = [each for each in common if len(each) >= _SHORTEST_OFFERED]
    return _sayable(volumes, blocklist, keys, limit)


def _sayable(
    volumes: Volumes, blocklist: Blocklist, keys: Iterable[str], limit: int
) -> list[Token]:
    tokens = filter(None, (lexicon.token(volumes, each) for each in dict.fromkeys(keys)))
    return list(islice((t for t in tokens if t.is_word and not blocklist.blocks(t.text)), limit))
