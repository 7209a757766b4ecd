"""What a forgetting would take, to show before it is confirmed."""

from dataclasses import dataclass, field

import numpy as np

from bot.engine.finding.sight import Sample, Sight, Viewer
from bot.engine.learning import corpora
from bot.engine.learning.forget import Selection
from bot.engine.usecase import reads_at_length
from bot.errors import BabbleError
from bot.model import EARLIEST, Origin
from bot.store.chosen.consent import Rule
from bot.store.learned import shelf
from bot.store.scope import Store
from bot.volumes import finding
from bot.volumes.finding import Phrase

SAMPLES = 3
LONGEST_PHRASE = 200  # characters


@dataclass
class Survey:
    messages: int = 0
    samples: list[Sample] = field(default_factory=list)
    selection: Selection = field(default_factory=Selection)  # only if words were looked for


def phrase_of(typed: str) -> Phrase:
    if len(typed) > LONGEST_PHRASE:
        raise BabbleError(f"That is too long: give at most {LONGEST_PHRASE} characters of it.")
    if not (phrase := Phrase.of(typed)).terms:
        raise BabbleError("Give a word, a number or an emoji to look for.")
    return phrase


@reads_at_length
def survey(
    store: Store, viewer: Viewer, rule: Rule, phrase: Phrase | None = None, corpus: str = ""
) -> Survey:
    """The messages that a rule covers, and that hold the phrase if there is one."""
    sight, rule, found = Sight(store, viewer), rule.of_stored(), Survey()
    is_narrowed = bool(rule.author or rule.channel or rule.first != EARLIEST)

    def is_searched(origin: Origin) -> bool:
        """Even a count tells what was said. Anyone can count shared words, but not by author."""
        return sight.can_read(origin) or (sight.is_heard(origin) and not is_narrowed)

    source = corpora.existing(store, corpus) if corpus else None
    remaining = shelf.holding(store, source, rule.first, rule.last)
    while remaining:  # the newest first. A volume holds on to the parts that it has read
        stored = remaining.pop()
        headers = stored.headers
        covered = rule.covers(headers) & stored.present
        if phrase and covered.any():
            covered &= headers.having(is_searched) & finding.holding(stored, phrase)
            found.selection.add(headers, np.flatnonzero(covered))
        found.messages += int(np.count_nonzero(covered))
        if room := SAMPLES - len(found.samples):
            shown = np.flatnonzero(covered & (headers.lines > 0) & headers.having(sight.may_show))
            samples = (
                sight.sample(stored.source, stored, at) for at in shown[::-1][:room].tolist()
            )
            found.samples += filter(None, samples)
    return found
