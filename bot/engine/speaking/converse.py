"""Answering a message."""

from itertools import chain
from random import Random

from bot.engine.speaking import hearing, speak
from bot.engine.usecase import reads
from bot.generate.passage import speechless
from bot.generate.reply import reply
from bot.model import LYRICS, SERVER, Place, Token
from bot.store.scope import Store
from bot.text.tokens import key, letters, tokenize

_TOKENS_READ = 60


@reads
def answer(store: Store, place: Place, prompt: str, rng: Random, source: str = SERVER) -> str:
    typed = list(chain.from_iterable(tokenize(prompt)))[:_TOKENS_READ]
    line = tuple(Token(token, key(token), bool(letters(token))) for token in typed)
    for name in (source, LYRICS):
        speaker = hearing.speaking(store, place, [name])
        composer = speak.composer_for(store, speaker, speak.Request(), rng)
        if said := reply(composer, line):
            return said.text
    raise speechless(composer)
