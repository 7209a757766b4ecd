"""Answering a message with a line around its most telling word."""

from collections.abc import Iterable
from itertools import chain
from random import Random

from bot.engine import hearing
from bot.generate.compose import Composer
from bot.generate.passage import around, speechless
from bot.generate.recent import Recent
from bot.generate.voice import Tokens
from bot.model import LYRICS, SERVER, Place
from bot.store.connection import Db
from bot.store.counts import Token
from bot.text.tokens import is_mark, key, letters, tokenize

_WORDS_READ = 60
_SEEDS_TRIED = 3


def answer(db: Db, place: Place, prompt: str, rng: Random, recent: Recent) -> str:
    typed = [token for token in chain.from_iterable(tokenize(prompt)) if not is_mark(token)]
    said = _spelled_out(typed)
    blocklist = hearing.blocklist(db, place.server)

    def echoes(tokens: Tokens) -> bool:
        line = _spelled_out(token.text for token in tokens)
        return bool(typed) and (line in said or (len(typed) > 2 and said in line))

    for name in (SERVER, LYRICS):
        source = hearing.source(db, place, name)
        composer = Composer(
            [source.voice], rng, blocklist, style=source.style, recent=recent.within(place.server)
        )
        seeds = _most_telling(composer, typed[:_WORDS_READ])[:_SEEDS_TRIED]
        for seed in (*([token] for token in seeds), []):
            if source.voice.lines and (line := around(composer, seed, True, echoes)):
                return line.text
    raise speechless(composer)


def _spelled_out(tokens: Iterable[str]) -> str:
    return f" {' '.join(letters(token) or key(token) for token in tokens if not is_mark(token))} "


def _most_telling(composer: Composer, typed: list[str]) -> list[Token]:
    """Rare words first; but last those seen only once, perhaps in the prompt itself."""
    voice = composer.heard
    known = filter(None, map(voice.token, dict.fromkeys(map(key, typed))))
    seen = {t: voice.rows((t.key,)).total for t in known if not composer.blocklist.blocks(t.text)}
    return sorted(seen, key=lambda t: (not t.is_word, seen[t] == 1, seen[t], -len(t.key)))
