"""/babble: from a request to the lines that answer it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

from bot.engine import hearing, privacy, words
from bot.engine.hearing import Source
from bot.errors import BabbleError
from bot.generate.compose import Composer, Line, Veto
from bot.generate.recent import Recent
from bot.generate.search import Growth, Seed
from bot.generate.verse import Rhymer
from bot.generate.voice import Voice
from bot.model import SERVER, Place, Style, Wildness
from bot.store import records
from bot.store.connection import Db
from bot.store.counts import Token
from bot.text.tokens import untokenize

MOST_LINES = 8
_ENDINGS_READ = 4_000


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
        source=request.source.strip().casefold() or SERVER,
        mix=request.mix.strip().casefold(),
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
    typed = (
        words.look_up(composer.heard, composer.blocklist, request.seed)
        if request.seed.strip()
        else []
    )
    seed = _known_part(composer.heard, typed)
    lines = _lines(composer, sources[0], seed, request)
    return Speech(
        (" " if sources[0].style is Style.PROSE else "\n").join(line.text for line in lines),
        replace(request, seed=untokenize([token.text for token in seed])),
        sum(token.is_word for token in seed) < sum(token.is_word for token in typed),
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
    if not any(own.voice.lines for own in theirs) or any(
        whole.name == SERVER and not own.voice.lines for own, whole in pairs
    ):
        raise BabbleError("I have learned nothing from that member that I may say here.")
    return [own if own.voice.lines else whole for own, whole in pairs], hearing.together(sources)


def _known_part(voice: Voice, seed: Sequence[Token]) -> Seed:
    """The longest stretch whose neighbours were learned together.

    Saying known words in an order that nobody used would let a member speak through the bot.
    """
    stretches = [list(seed[:1])]
    for before, token in pairwise(seed):
        if voice.rows((before.key, token.key)).total:
            stretches[-1].append(token)
        else:
            stretches.append([token])
    return max(stretches, key=lambda stretch: sum(token.is_word for token in stretch))


def _lines(composer: Composer, source: Source, seed: Seed, request: Request) -> list[Line]:
    rhymer = None
    if source.style is Style.LINES and request.lines > 1:
        chains = source.voice.chains
        endings = (e for c in chains for e in records.endings(c.db, c.chain, _ENDINGS_READ))
        rhymer = Rhymer(composer, endings)
    lines: list[Line] = []

    def clashes(tokens: Seed) -> bool:
        keys = [token.key for token in tokens]
        if any(keys == [token.key for token in line.tokens] for line in lines):
            return True
        before = " ".join(line.text for line in lines)
        return composer.blocklist.blocks(f"{before} {untokenize([token.text for token in tokens])}")

    for number in range(request.lines):
        start = () if lines else seed
        line = None
        if rhymer and number % 2:
            line = rhymer.answer(lines[-1], clashes)
        elif rhymer and number + 1 < request.lines:
            line = around(
                composer, start, request.anywhere, lambda t: rhymer.has_no_rhyme(t) or clashes(t)
            )
        if not (line := line or around(composer, start, request.anywhere, clashes)):
            break
        lines.append(line)
    if not lines:
        raise BabbleError("Everything that I could say here is on the blocklist.")
    return lines


def around(composer: Composer, seed: Seed, anywhere: bool, veto: Veto) -> Line | None:
    """A line that starts with the seed, or holds it `anywhere`, or else ends with it."""
    if not seed:
        return composer.line(veto=veto)
    if anywhere:
        return composer.line([seed], Growth.BOTH_WAYS, veto)
    seed_words = sum(token.is_word for token in seed)

    def adds_nothing(tokens: Seed) -> bool:
        return sum(token.is_word for token in tokens) <= seed_words or veto(tokens)

    return (
        composer.heard.goes_on(seed[-1]) and composer.line([seed], Growth.FORWARD, adds_nothing)
    ) or composer.line([seed], Growth.BOTH_WAYS, veto)
