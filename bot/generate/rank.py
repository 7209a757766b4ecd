"""Which of several drafts reads best, judged from the counts alone."""

from dataclasses import dataclass, replace
from itertools import pairwise
from math import log

from bot.generate.draft import Draft
from bot.model import Style, Wildness
from bot.store.counts import EDGE
from bot.text.render import repairs


@dataclass(frozen=True)
class Taste:
    """The weights are rounded from a regression of a language model's loss on these measures."""

    effort: int = 140  # in tokens walked and not in time, so that a seeded run can be repeated
    patience: tuple[int, int] = (1, 4)  # the range of Gait.patience
    words: int = 14  # a longer line gains nothing
    join: float = 1.5  # the cost of a turn at two tokens of context
    familiarity: float = 0.33  # the worth of common words and phrases

    @staticmethod
    def of(style: Style, wildness: Wildness) -> "Taste":
        taste = Taste()
        if style is Style.LINES:
            # Songs and titles are short, and their rare words are the fun of them.
            taste = replace(taste, effort=70, words=9, familiarity=0)
        if wildness is Wildness.TAME:
            taste = replace(taste, effort=3 * taste.effort, patience=(4, 9), join=6)
        return taste

    def roughness(self, draft: Draft) -> float:
        """Lower is better."""
        line = draft.line
        words = [token for token in line if token.is_word] or line or [EDGE]
        keys = (EDGE.key, EDGE.key, *[token.key for token in line])
        pairs = list(pairwise(keys[2:]))
        joins = sum([(3 - size) ** 2 for size in draft.contexts[: len(line)] if size < 3])
        cost = (
            self.join * joins / len(words)
            + 7 / min(len(words), self.words)
            + 0.05 * max(0, len(words) - self.words - 4)
            + 0.3 * (len(pairs) - len(set(pairs)))
        )
        if self.familiarity and line:
            triples = [draft.heard.rows(keys[at : at + 3]).total for at in range(len(line))]
            cost -= self.familiarity * (
                sum([log(token.share) for token in words]) / len(words)
                + sum([log(max(1, min(seen, 200))) for seen in triples]) / len(line)
            )
        return cost + (0.1 * repairs([token.text for token in line]) if draft.finished else 0)


def flaw(draft: Draft) -> float:
    """Zero for a line that is whole, new and no pasted text; else the lower the more usable."""
    copied = 0 if draft.novel else draft.longest_run / max(1, draft.words)
    return copied + (not (draft.finished and draft.has_start)) + 2 * is_pasted(draft)


def is_pasted(draft: Draft) -> bool:
    keys = (EDGE.key, *[token.key for token in draft.line])
    limit, rows = draft.heard.pasted, draft.heard.rows
    return any(rows(keys[at : at + 4]).total > limit for at in range(len(keys) - 3))
