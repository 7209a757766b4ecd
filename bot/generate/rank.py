"""Which of several drafts reads best, judged from the counts alone.

The weights are rounded from a regression of a language model's loss on these measures.
"""

from itertools import pairwise
from math import log

from bot.generate.draft import Draft
from bot.store.counts import EDGE
from bot.text.render import repairs

_JOIN = {1: 3.0, 2: 1.3}  # by the tokens of context that bridge it; longer ones cost nothing


def roughness(draft: Draft) -> float:
    """Lower is better."""
    line = draft.line
    words = [token for token in line if token.is_word] or line
    keys = (EDGE.key, EDGE.key, *(token.key for token in line))
    triples = [draft.heard.rows(keys[at : at + 3]).total for at in range(len(line))]
    pairs = list(pairwise(keys[2:]))
    return (
        sum(_JOIN.get(size, 0) for size in draft.contexts[: len(line)]) / len(words)
        - 0.33 * sum(log(token.share) for token in words) / len(words)
        - 0.3 * sum(log(max(1, min(seen, 200))) for seen in triples) / len(line)
        + 6 / min(len(words), 13)
        + 0.05 * max(0, len(words) - 18)
        + 0.3 * (len(pairs) - len(set(pairs)))
        + 0.1 * repairs([token.text for token in line])
    )


def flaw(draft: Draft) -> float:
    """Zero for a line that is whole, new and no pasted text; else the lower the more usable."""
    copied = 0 if draft.novel else draft.longest_run / max(1, draft.words)
    return copied + (not (draft.finished and draft.has_start)) + 2 * _is_pasted(draft)


def _is_pasted(draft: Draft) -> bool:
    keys = (EDGE.key, *(token.key for token in draft.line))
    limit = draft.heard.pasted
    return any(draft.heard.rows(keys[at : at + 4]).total > limit for at in range(len(keys) - 3))
