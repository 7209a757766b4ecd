"""From what a member types to known words: looking up, suggesting and completing."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice, zip_longest

from bot.engine import hearing
from bot.errors import BabbleError, UnknownWord
from bot.generate.voice import Voice
from bot.model import Place
from bot.store import lexicon
from bot.store.connection import Db
from bot.store.counts import Token
from bot.text.blocklist import Blocklist
from bot.text.tokens import GLUE, bare, is_mark, key, spaceless, tokenize

LONGEST_SEED = 100  # characters


def look_up(voice: Voice, blocklist: Blocklist, text: str, where: str = "here") -> list[Token]:
    """The tokens of a text as they were learned. Unknown marks are dropped, unknown words raise."""
    if len(text) > LONGEST_SEED:
        raise BabbleError(f"That is too long: give at most {LONGEST_SEED} characters.")
    if blocklist.blocks(text):
        raise BabbleError("That is on this server's blocklist.")
    typed = list(chain.from_iterable(tokenize(text)))
    found = [_known(voice, token) for token in typed]
    unknown = [token for token, known in zip(typed, found, strict=True) if not known]
    if unknown and (longer := _word_holding(voice, blocklist, text.strip())):
        return [longer]
    for token in unknown:
        if not is_mark(token) or not any(found):
            raise UnknownWord(bare(token), _nearest(voice, blocklist, key(token)), where)
    if not typed:
        raise BabbleError("Give me a word. Links, code and spoilers are never learned.")
    return [token for token in found if token]


def _known(voice: Voice, token: str) -> Token | None:
    # A mark that is typed on its own may mean the one that clings to a word.
    alone = is_mark(token) and GLUE not in token
    forms = [token, GLUE + token, token + GLUE] if alone else [token]
    if not token.isascii():  # keyboards differ in whether they mark an emoji as a picture
        forms += [token + "\ufe0f", token.removesuffix("\ufe0f")] * (not voice.token(key(token)))
    found = filter(None, (voice.token(key(form), form) for form in forms if form))
    return max(found, key=lambda known: known.share, default=None)


def _word_holding(voice: Voice, blocklist: Blocklist, text: str) -> Token | None:
    """Without spaces, where words end is a guess, so a part of a learned word is known too."""
    if not spaceless(text):
        return None
    keys = [k for c in voice.chains for k in lexicon.holding(c.db, c.chain.id, key(text), 50)]
    keys.sort(key=lambda found: not found.startswith(key(text)))
    return next(iter(_sayable(voice, blocklist, keys, 1)), None)


def _nearest(voice: Voice, blocklist: Blocklist, typed: str) -> list[str]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    keys = [k for c in voice.chains for k in lexicon.resembling(c.db, c.chain.id, typed, 20_000)]
    close = extract(typed, keys, scorer=OSA.distance, limit=50, score_cutoff=1 + len(typed) // 3)
    nearest = _sayable(voice, blocklist, (found for found, _, _ in close), 5)
    nearest = nearest or _completions(voice, blocklist, typed[:2], 5)
    return [bare(token.text) for token in nearest or _completions(voice, blocklist, "", 5)]


def complete(
    db: Db, place: Place, sources: list[str], typed: str, limit: int, *, or_lyrics: bool = True
) -> list[str]:
    """What was typed, with its last word finished in the most used ways."""
    voice = hearing.together(hearing.speaking(db, place, sources, or_lyrics=or_lyrics))
    blocklist = hearing.blocklist(db, place.server)
    head, space, last = typed.rpartition(" ")
    before = [token for line in tokenize(head) for token in line][-2:]
    following: Counter[str] = Counter()
    for counts in voice.chains if before else ():
        following.update(counts.followers(list(map(key, before))))
    fitting = [word for word, _ in following.most_common() if word and word.startswith(key(last))]
    found = _sayable(voice, blocklist, fitting, limit) or _completions(
        voice, blocklist, key(last), limit
    )
    texts = [head + space + bare(token.text) for token in found]
    return [text for text in texts if len(text) <= LONGEST_SEED and not blocklist.blocks(text)]


def _completions(voice: Voice, blocklist: Blocklist, start: str, limit: int) -> list[Token]:
    ranked = [lexicon.starting_with(c.db, c.chain.id, start, 4 * limit) for c in voice.chains]
    keys = filter(None, chain([start], *zip_longest(*ranked)))
    return _sayable(voice, blocklist, keys, limit)


def _sayable(voice: Voice, blocklist: Blocklist, keys: Iterable[str], limit: int) -> list[Token]:
    tokens = filter(None, map(voice.token, dict.fromkeys(keys)))
    return list(islice((t for t in tokens if t.is_word and not blocklist.blocks(t.text)), limit))
