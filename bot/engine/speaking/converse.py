"""Answering a message."""

from itertools import chain
from random import Random

from bot.engine.speaking import hearing, seeds, speak
from bot.engine.usecase import reads
from bot.generate.pieces import too_little
from bot.generate.reply import reply
from bot.model import LYRICS, Place, Token
from bot.store.scope import Store
from bot.text.tokens import key, letters, tokenize

_TOKENS_READ = 60


@reads
def answer(store: Store, place: Place, prompt: str, rng: Random, source: str = "") -> str:
    typed = list(chain.from_iterable(tokenize(prompt)))[:_TOKENS_READ]
    line = tuple(Token(token, key(token), bool(letters(token))) for token in typed)
    for name in (seeds.source_for(store, place, source, "", rng), LYRICS):
        speaker = hearing.speaking(store, place, [name])
        composer = speak.composer_for(store, speaker, speak.Request(), rng)
        if said := reply(composer, line):
            return said.text
    raise too_little(composer, "a line")
