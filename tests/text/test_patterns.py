from hypothesis import given, settings
from hypothesis import strategies as st

from bot.text.grammar import PIECE, WHOLE_SYMBOL
from bot.text.links import _LINK
from bot.text.patterns import compiled, fitted

PARTS = [*"aDx01._-/:;@#*'()<>", "www.", "://", "com", "Mr", "<:e:1>", "in"]


@settings(derandomize=True, database=None, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join))
def test_patterns_narrowed_to_ascii_match_as_the_full_ones_do(text):
    for source in (PIECE, WHOLE_SYMBOL, _LINK):
        narrow, full = (
            [(found.lastgroup, found.span()) for found in pattern.finditer(text)]
            for pattern in (fitted(source, text), compiled(source))
        )
        assert narrow == full
