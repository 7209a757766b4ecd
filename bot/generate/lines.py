"""Small facts about a line of tokens."""

from collections.abc import Sequence

from bot.model import Token
from bot.text.tokens import GLUE, is_mark, untokenize


def text_of(tokens: Sequence[Token]) -> str:
    return untokenize([token.text for token in tokens])


def keys_of(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens]


def words_in(tokens: Sequence[Token]) -> int:
    return sum([token.is_word for token in tokens])


def substance(tokens: Sequence[Token]) -> int:
    """How many are more than punctuation: words, emoji and mentions."""
    return sum(token.is_word or not is_mark(token.text) for token in tokens)


def is_spaced(tokens: Sequence[Token], at: int) -> bool:
    """Whether a space stands before a token."""
    return tokens[at - 1].text[-1] != GLUE and tokens[at].text[0] != GLUE


def size_of(tokens: Sequence[Token]) -> int:
    """Its words, or whatever stands between its spaces, whichever are more."""
    spaces = sum([is_spaced(tokens, at) for at in range(1, len(tokens))])
    return max(words_in(tokens), spaces + 1)
