"""Whole pieces: songs and stories, and the lines and verses of a schedule."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random

from bot.engine.speaking import hearing, seeds, speak, words
from bot.engine.speaking.hearing import Source
from bot.engine.usecase import reads
from bot.errors import Advice, BabbleError
from bot.generate.compose import Composer
from bot.generate.lines import text_of
from bot.generate.passage import passage
from bot.generate.pieces import Part, Piece
from bot.generate.story import telling
from bot.generate.story.tuning import SENTENCE_CHARACTERS
from bot.generate.verse.song import song
from bot.generate.verse.tuning import SINGABLE, SONG_LINE_CHARACTERS
from bot.model import Line, Place, Style
from bot.store.scope import Store
from bot.text.tokens import key, letters, tokenize

_VERSE_LINES = 4


class Form(StrEnum):
    LINE = "line"
    VERSE = "verse"
    SONG = "song"
    STORY = "story"


@dataclass(frozen=True)
class Order:
    form: Form
    source: str = ""
    seed: str = ""


@dataclass(frozen=True)
class Sequel:
    """What a story's next part is made from."""

    source: str
    cast: Sequence[str]
    part: int = 2


@dataclass(frozen=True)
class Written:
    piece: Piece
    next: Order | Sequel  # it holds only words that were learned
    seed_shortened: bool = False
    untaught: bool = False  # the server has taught nothing, so the lyrics stood in


@reads
def write(store: Store, place: Place, order: Order, rng: Random) -> Written:
    name = seeds.source_for(store, place, order.source, order.seed, rng)
    (source,) = hearing.speaking(store, place, [name])
    composer = _composer(store, source, order.form, rng)
    seed, is_shortened = seeds.understood(store, place, [source], composer.gate, order.seed)
    following: Order | Sequel = Order(order.form, hearing.normal_name(order.source), text_of(seed))
    match order.form:
        case Form.LINE:
            piece = Piece("", [Part(passage(composer, seed, False, 1, source.style))])
        case Form.VERSE:
            verse = passage(composer, seed, True, _VERSE_LINES, Style.LINES, SINGABLE)
            piece = Piece("", [Part(verse)])
        case Form.SONG:
            piece = song(composer, seed)
        case Form.STORY:
            piece, cast = telling.story(composer, seed, source.style is Style.PROSE)
            following = Sequel(source.name, list(map(text_of, cast)))
    return Written(piece, following, is_shortened, untaught=source.name != name)


@reads
def go_on(store: Store, place: Place, sequel: Sequel, before: str, rng: Random) -> Written:
    """The part that follows the text `before`, with those of the cast who are still known."""
    source, blocklist = hearing.source(store, place, sequel.source), hearing.blocklist(store)
    cast: list[Line] = []
    for member in sequel.cast:
        with suppress(BabbleError):
            cast.append(words.look_up(source.volumes, blocklist, member))
    if not cast:
        raise Advice("I no longer know anyone in that story. Start a new one with `/story`.")
    told = [key(token) for line in tokenize(before) for token in line if letters(token)]
    composer = _composer(store, source, Form.STORY, rng)
    parts = telling.next_part(composer, cast, told, source.style is Style.PROSE)
    following = Sequel(source.name, list(map(text_of, cast)), sequel.part + 1)
    return Written(Piece(f"Part {sequel.part}", parts), following)


def _composer(store: Store, source: Source, form: Form, rng: Random) -> Composer:
    if form is Form.LINE:
        return speak.composer_for(store, [source], speak.Request(), rng)
    is_story = form is Form.STORY
    source = replace(source, style=Style.PROSE if is_story else Style.LINES)
    composer = speak.composer_for(store, [source], speak.Request(), rng)
    longest = SENTENCE_CHARACTERS if is_story else SONG_LINE_CHARACTERS
    return replace(composer, gate=replace(composer.gate, most_characters=longest))
