"""A line as it grows, and what the counts say about it."""

from collections.abc import Iterable

from bot.generate.voice import Keys, Voice
from bot.store.counts import EDGE, Token
from bot.store.rows import CONTEXT

NEAR_COPY_SHARE = 0.7
NEAR_COPY_WORDS = 15


class Draft:
    """Grows at its end, or at its start if `backward`. Its lists are in the order of growth.

    A run is a stretch in which every five tokens in a row were seen together. Whatever is copied
    from one message lies within one run, so short runs prove that a line is no near copy.
    """

    def __init__(
        self, heard: Voice, tokens: Iterable[Token] = (), *, backward: bool = False
    ) -> None:
        self.heard = heard
        self.backward = backward
        self.has_start = True  # it begins where some line begins, or with a seed
        self.tokens: list[Token] = []
        self.contexts: list[int] = []  # for each token, with how many before it it was seen
        self.words = 0
        self.run = 0  # in words
        self.longest_run = 0
        # Nothing was counted past the end of a line, so only the start can serve as context.
        self._keys: Keys = () if backward else (EDGE.key,) * CONTEXT
        for token in tokens:
            self.add(token)

    @property
    def finished(self) -> bool:
        return bool(self.tokens) and self.tokens[-1] is EDGE

    @property
    def novel(self) -> bool:
        return self.longest_run <= min(NEAR_COPY_SHARE * self.words, NEAR_COPY_WORDS)

    @property
    def line(self) -> list[Token]:
        tokens = self.tokens[:-1] if self.finished else self.tokens[:]
        return tokens[::-1] if self.backward else tokens

    def cut(self, size: int) -> "Draft":
        """A copy of the first `size` tokens, short of the edge."""
        draft = Draft(self.heard, backward=self.backward)
        draft.has_start = self.has_start
        for token, seen_with in zip(self.tokens[:size], self.contexts, strict=False):
            if token is not EDGE:
                draft.add(token, seen_with)
        return draft

    def context(self, size: int) -> Keys:
        """The keys at the growing end, in reading order."""
        return self._keys[:size] if self.backward else self._keys[-size:]

    def joined_with(self, token: Token, size: int) -> Keys:
        context = self.context(size)
        return (token.key, *context) if self.backward else (*context, token.key)

    def has_seen(self, token: Token, size: int = CONTEXT) -> bool:
        return self.heard.rows(self.joined_with(token, size)).total > 0

    def add(self, token: Token, seen_with: int = 1) -> None:
        """Append a token that is known to have been seen with `seen_with` tokens of context."""
        size = CONTEXT
        while size > seen_with and not self.has_seen(token, size):
            size -= 1
        if size < CONTEXT:
            self.run = sum(shared.is_word for shared in self.tokens[-size:])
        self._keys = self.joined_with(token, CONTEXT - 1)
        self.tokens.append(token)
        self.contexts.append(size)
        self.words += token.is_word
        self.run += token.is_word
        self.longest_run = max(self.longest_run, self.run)
