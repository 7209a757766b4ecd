"""/babble: from a request to the lines that answer it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from bot.engine import privacy
from bot.engine.speaking import hearing, seeds
from bot.engine.speaking.hearing import Source
from bot.engine.usecase import reads
from bot.errors import BabbleError
from bot.generate import tuning
from bot.generate.compose import Composer, nothing_lately
from bot.generate.gate import Gate
from bot.generate.lines import text_of
from bot.generate.passage import passage
from bot.model import SERVER, Length, Place, Wildness
from bot.store.learned import shelf
from bot.store.scope import Store
from bot.volumes.chain import VolumeChain

MOST_LINES = 8


@dataclass(frozen=True)
class Request:
    seed: str = ""
    source: str = ""
    mix: str = ""
    user: int = 0
    lines: int = 1
    wildness: Wildness = Wildness.NORMAL
    anywhere: bool = False
    length: Length = Length.USUAL


@dataclass(frozen=True)
class Speech:
    text: str
    request: Request  # as it was understood: its seed holds only what was learned
    seed_shortened: bool
    untaught: bool  # the server has taught nothing, so the lyrics stood in


@reads
def speak(store: Store, place: Place, request: Request, rng: Random) -> Speech:
    request = replace(
        request, source=hearing.normal_name(request.source), mix=hearing.normal_name(request.mix)
    )
    named = request.source or (SERVER if request.user else "")  # a member's voice is in the chat
    wanted = [seeds.source_for(store, place, named, request.seed, rng), request.mix]
    wholes = sources = hearing.speaking(store, place, wanted)
    untaught = SERVER in wanted and all(source.name != SERVER for source in sources)
    if request.user:
        sources, wholes = _imitating(store, place, sources, request.user)
    composer = composer_for(store, sources, request, rng, wholes)
    seed, is_shortened = seeds.understood(
        store, place, sources, composer.gate, request.seed, request.user
    )
    return Speech(
        passage(composer, seed, request.anywhere, request.lines, sources[0].style),
        replace(request, seed=text_of(seed)),
        is_shortened,
        untaught,
    )


def composer_for(
    store: Store,
    sources: Sequence[Source],
    request: Request,
    rng: Random,
    wholes: Sequence[Source] = (),
) -> Composer:
    """`wholes` are the sources whose lines it must not repeat, if they hold more than it speaks."""
    chains = [VolumeChain(source.volumes) for source in sources]
    gate = Gate(
        VolumeChain(hearing.together(wholes or sources), shelf.prints),
        hearing.blocklist(store),
        tuning.Manner.of(sources[0].style, request.wildness, sum(chain.lines for chain in chains)),
        tuning.MOST_CHARACTERS // request.lines,
    )
    is_wild = request.wildness is Wildness.WILD
    lately = store.recall("lately", None, lambda: (nothing_lately(), 0))
    return Composer(chains, gate, rng, request.length, is_wild, bool(request.user), lately)


def _imitating(
    store: Store, place: Place, sources: list[Source], member: int
) -> tuple[list[Source], list[Source]]:
    """The sources narrowed to a member's messages, and the whole of them."""
    if not privacy.imitable(store, member):
        raise BabbleError("That member has asked not to be imitated.")
    theirs = [hearing.source(store, place, source.name, member) for source in sources]
    if len(sources) == 1 and not theirs[0].volumes:  # such as lyrics: blend the member in
        sources = [*sources, hearing.source(store, place, SERVER)]
        theirs.append(hearing.source(store, place, SERVER, member))
    pairs = list(zip(theirs, sources, strict=True))
    if any(whole.name == SERVER and not own.volumes for own, whole in pairs):
        raise BabbleError("I have learned nothing from that member that I may say here.")
    if not any(own.volumes for own in theirs):
        raise BabbleError("Neither source holds that member's words. Choose “server” as one.")
    return [own if own.volumes else whole for own, whole in pairs], sources
