"""Answering a message with a line around its most telling word."""

from itertools import chain
from random import Random

from bot.engine import hearing
from bot.engine.speak import around
from bot.errors import BabbleError
from bot.generate.compose import Composer
from bot.generate.recent import Recent
from bot.generate.search import Seed
from bot.model import LYRICS, SERVER, Place
from bot.store.connection import Db
from bot.store.counts import Token
from bot.text.tokens import key, letters, tokenize

_WORDS_READ = 60
_SEEDS_TRIED = 3


def answer(db: Db, place: Place, prompt: str, rng: Random, recent: Recent) -> str:
    typed = [token for token in chain.from_iterable(tokenize(prompt)) if letters(token)]
    said = _spelled_out([letters(token) for token in typed])

    def echoes(tokens: Seed) -> bool:
        line = _spelled_out([letters(token.text) for token in tokens if token.is_word])
        return bool(typed) and (line in said or (len(typed) > 2 and said in line))

    for name in (SERVER, LYRICS):
        (source,) = hearing.speaking(db, place, [name])
        blocklist = hearing.blocklist(db, place.server)
        composer = Composer(
            [source.voice], rng, blocklist, style=source.style, recent=recent.within(place.server)
        )
        seeds = _most_telling(composer, typed[:_WORDS_READ])[:_SEEDS_TRIED]
        for seed in (*([token] for token in seeds), []):
            if line := around(composer, seed, True, echoes):
                return line.text
    raise BabbleError("Everything that I could say here is on the blocklist.")


def _spelled_out(words: list[str]) -> str:
    return f" {' '.join(words)} "


def _most_telling(composer: Composer, typed: list[str]) -> list[Token]:
    """Rare words first; but last those seen only once, perhaps in the prompt itself."""
    voice = composer.heard
    known = filter(None, map(voice.token, dict.fromkeys(map(key, typed))))
    seen = {t: voice.rows((t.key,)).total for t in known if not composer.blocklist.blocks(t.text)}
    return sorted(seen, key=lambda token: (seen[token] == 1, seen[token], -len(token.key)))
