"""Which of several drafts reads best, judged from the counts alone."""

from dataclasses import dataclass, replace
from itertools import pairwise
from math import log

from bot.generate.draft import Draft
from bot.model import Style, Wildness
from bot.store.counts import EDGE
from bot.text.render import repairs

_DRAFTS = ((500_000, 3), (150_000, 5), (50_000, 7), (10_000, 10), (0, 16))  # by the lines known


@dataclass(frozen=True)
class Taste:
    """The weights are rounded from a regression of a language model's loss on these measures."""

    drafts: int  # how many good ones to choose from
    patience: tuple[int, int] = (1, 4)  # the range of Gait.patience
    words: int = 16  # a longer line gains nothing
    join: float = 1.5  # the cost of a turn at two tokens of context
    familiarity: float = 1.0  # the worth of common words and phrases

    @staticmethod
    def of(style: Style, wildness: Wildness, lines_known: int, lines_wanted: int) -> "Taste":
        if style is Style.LINES:
            # Songs and titles are short, and their rare words are the fun of them.
            taste = Taste(3, words=9, familiarity=0)
        else:
            # The less is known, the rougher the joins and the more there is to gain by choosing.
            taste = Taste(next(n for least, n in _DRAFTS if lines_known >= least))
            if style is Style.PROSE:
                # Its sentences are longer and more regular than chat, so a rough join shows more.
                taste = Taste(3 * taste.drafts // 2, patience=(3, 7), words=18, familiarity=1.4)
            for_each_line = min(taste.drafts, 2 * taste.drafts // lines_wanted)
            taste = replace(taste, drafts=max(2, for_each_line))
        if wildness is Wildness.TAME:
            taste = replace(taste, drafts=2 * taste.drafts, patience=(4, 9), join=6)
        return taste

    def roughness(self, draft: Draft) -> float:
        """Lower is better."""
        line = draft.line
        words = [token for token in line if token.is_word] or line
        keys = (EDGE.key, EDGE.key, *[token.key for token in line])
        pairs = list(pairwise(keys[2:]))
        joins = sum([(3 - size) ** 2 for size in draft.contexts[: len(line)] if size < 3])
        seen_once = sum([draft.heard.rows(keys[at : at + 3]).total < 2 for at in range(len(line))])
        rarity = -sum([log(token.share) for token in words]) / len(words)
        return (
            self.join * joins / len(words)
            + self.familiarity * (0.45 * rarity + 0.6 * seen_once / len(line))
            + 9 / min(len(words), self.words)
            + 0.1 * max(0, len(words) - self.words - 3)
            + 0.3 * (len(pairs) - len(set(pairs)))
            + 0.2 * repairs([token.text for token in line])
        )


def flaw(draft: Draft) -> float:
    """Zero for a line that is whole, new and no pasted text; else the lower the more usable."""
    copied = 0 if draft.novel else draft.longest_run / max(1, draft.words)
    return copied + (not (draft.finished and draft.has_start)) + 2 * is_pasted(draft)


def is_pasted(draft: Draft) -> bool:
    keys = (EDGE.key, *[token.key for token in draft.line])
    limit, rows = draft.heard.most_repeats, draft.heard.rows
    return any(rows(keys[at : at + 4]).total > limit for at in range(len(keys) - 3))
