"""/babble: from a request to the lines that answer it."""

from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

from bot.engine import hearing, privacy, words
from bot.engine.hearing import Source
from bot.errors import BabbleError
from bot.generate.compose import Composer
from bot.generate.passage import passage
from bot.generate.recent import Recent
from bot.generate.voice import Tokens, Voice, substance, text_of
from bot.model import SERVER, Place, Wildness
from bot.store.connection import Db

MOST_LINES = 8


@dataclass(frozen=True)
class Request:
    seed: str = ""
    source: str = SERVER
    mix: str = ""
    user: int = 0
    lines: int = 1
    wildness: Wildness = Wildness.NORMAL
    anywhere: bool = False


@dataclass(frozen=True)
class Speech:
    text: str
    request: Request  # as it was understood: its seed holds only what was learned
    seed_shortened: bool
    untaught: bool  # the server has taught nothing, so the lyrics stood in


def speak(db: Db, place: Place, request: Request, rng: Random, recent: Recent) -> Speech:
    request = replace(
        request,
        source=hearing.normal_name(request.source),
        mix=request.mix.strip() and hearing.normal_name(request.mix),
    )
    wanted = [request.source, request.mix]
    sources = hearing.speaking(db, place, wanted)
    untaught = SERVER in wanted and all(source.name != SERVER for source in sources)
    originals = hearing.together(sources)
    if request.user:
        sources, originals = _imitating(db, place, sources, request.user)
    composer = Composer(
        [source.voice for source in sources],
        rng,
        hearing.blocklist(db, place.server),
        request.wildness,
        sources[0].style,
        request.lines,
        originals,
        recent.within(place.server),
    )
    typed = _typed_seed(composer, request)
    seed = _usable_part(composer, typed)
    return Speech(
        passage(composer, seed, request.anywhere),
        replace(request, seed=text_of(seed)),
        substance(seed) < substance(typed),
        untaught,
    )


def _imitating(
    db: Db, place: Place, sources: list[Source], member: int
) -> tuple[list[Source], Voice]:
    """The sources narrowed to a member's messages, and the whole of them."""
    if not privacy.imitable(db, place.server, member):
        raise BabbleError("That member has asked not to be imitated.")
    theirs = [source.by(member) for source in sources]
    if len(sources) == 1 and not theirs[0].voice.lines:  # such as lyrics: blend the member in
        sources = [*sources, hearing.source(db, place, SERVER)]
        theirs.append(sources[1].by(member))
    pairs = list(zip(theirs, sources, strict=True))
    if any(whole.name == SERVER and not own.voice.lines for own, whole in pairs):
        raise BabbleError("I have learned nothing from that member that I may say here.")
    if not any(own.voice.lines for own in theirs):
        raise BabbleError("Neither source holds that member's words. Make one of them server.")
    return [own if own.voice.lines else whole for own, whole in pairs], hearing.together(sources)


def _typed_seed(composer: Composer, request: Request) -> Tokens:
    if not request.seed.strip():
        return []
    speaker = "from that member" if request.user else "here"
    typed = words.look_up(composer.heard, composer.blocklist, request.seed, speaker)
    if not substance(typed):
        raise BabbleError("Give me a word or an emoji.")
    return typed


def _usable_part(composer: Composer, seed: Tokens) -> Tokens:
    """The longest stretch whose neighbours were learned together, short of a whole message.

    Saying known words in an order that nobody used would let a member speak through the bot.
    """
    stretches = [list(seed[:1])]
    for before, token in pairwise(seed):
        if composer.heard.rows((before.key, token.key)).total:
            stretches[-1].append(token)
        else:
            stretches.append([token])
    part = max(stretches, key=substance)
    while composer.is_copy(part):
        part.pop()
    return part
