"""One walk through the counts.

A walk follows the longest context, which mostly retraces one message. Before that becomes a
copy it turns off, at the longest context that offers another way.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from bot.generate.draft import Draft
from bot.generate.voice import Choices, Voice, text_of
from bot.store.counts import EDGE, Token
from bot.store.rows import CONTEXT
from bot.text.blocklist import Blocklist
from bot.text.tokens import GLUE

MOST_TOKENS = 80
_TRIES = 3
_SHORT_LINE = 7
_FULL_STOPS = {GLUE + mark for mark in ".!?。！？"}


@dataclass(frozen=True)
class Gait:
    """How one walk goes."""

    longest: int = CONTEXT  # tokens of context
    shortest: int = 2  # the least context at which it turns off
    stay: int = 6  # words that it follows one run before it looks for a turn
    patience: int = 3  # further words that it waits before it takes less context
    most_words: int = 22
    may_end: bool = True
    last_leg: bool = True  # the line is complete at its edge, so it must be new by then


PLAIN = Gait(longest=1, stay=MOST_TOKENS, most_words=MOST_TOKENS, last_leg=False)


@dataclass(frozen=True)
class Walker:
    rng: Random
    blocklist: Blocklist
    gait: Gait

    def walk(self, draft: Draft, voices: Sequence[Voice]) -> int:
        """Grow the draft to an edge, or until it is stuck or too long.

        Of two voices, the second takes over halfway. Returns the words said before it did.
        """
        said_first = self._lead_in(draft, *voices) if len(voices) > 1 else 0
        while self._has_room(draft):
            if self._may_stop(draft):
                draft.add(EDGE)
            elif not (self._turn(draft, voices[-1]) or self.step(draft, voices[-1])):
                break
        return said_first

    def _has_room(self, draft: Draft) -> bool:
        within = len(draft.tokens) < MOST_TOKENS and draft.words <= self.gait.most_words
        return within and not draft.finished

    def _lead_in(self, draft: Draft, first: Voice, second: Voice) -> int:
        """Walk in the first voice until the second adds a token, at a shared word if it can."""
        endless = replace(self, gait=replace(self.gait, may_end=False))
        halfway = min(self.gait.stay, _SHORT_LINE - 1)
        while self._has_room(draft):
            said = draft.words
            if said >= halfway - 1 and self._turn_off(draft, second, 1 if said > halfway else 2):
                return said
            if said > halfway + 3 or not (self._turn(draft, first) or endless.step(draft, first)):
                break
        said = draft.words
        if not draft.backward and (token := self._draw(draft, second, second.rows((EDGE.key,)), 1)):
            draft.add(token)
        return said

    def _may_stop(self, draft: Draft) -> bool:
        """At the end of a sentence, once there is enough that is new."""
        if draft.backward or draft.words <= _SHORT_LINE or not self.gait.last_leg:
            return False
        return draft.tokens[-1].key in _FULL_STOPS and draft.novel

    def _turn(self, draft: Draft, voice: Voice) -> bool:
        gait = self.gait
        overdue = draft.run - max(gait.stay, min(0.65 * draft.words, 11))
        if overdue < 0:
            return False
        return self._turn_off(draft, voice, max(gait.shortest, 3 - int(overdue // gait.patience)))

    def _turn_off(self, draft: Draft, voice: Voice, shortest: int) -> bool:
        """Add a token that has never been seen after the whole context."""
        followed = voice.rows(draft.context(CONTEXT)).total if not draft.backward else 1
        for size in range(min(3, max(self.gait.longest, shortest)), shortest - 1, -1):
            choices = voice.rows(draft.context(size))
            for _ in range(min(_TRIES, choices.total - followed)):
                token = self._draw(draft, voice, choices, size)
                if token and token is not EDGE and not draft.has_seen(token):
                    draft.add(token, size)
                    return True
        return False

    def step(self, draft: Draft, voice: Voice, longest: int = CONTEXT) -> bool:
        longest = min(longest, self.gait.longest, 3 if draft.backward else CONTEXT)
        for size in range(longest, 0, -1):
            choices = voice.rows(draft.context(size))
            for _ in range(min(_TRIES, choices.total)):
                if token := self._draw(draft, voice, choices, size):
                    early = token is EDGE and self.gait.last_leg and not draft.novel
                    if not (early and self._turn_off(draft, voice, self.gait.shortest)):
                        draft.add(token, size)
                    return True
        return False

    def _draw(self, draft: Draft, voice: Voice, choices: Choices, size: int) -> Token | None:
        counts, row, count = choices.draw(self.rng)
        if draft.tokens and self.gait.longest > 1 and count > voice.most_repeats:
            counts, row, count = choices.draw_evenly(self.rng)
        if draft.backward:
            token = counts.previous_in(row, len(draft.context(size)))
        else:
            token = counts.next_in(row)
        unwanted = self._blocked(draft, token) or (token is EDGE and not self.gait.may_end)
        return None if unwanted else token

    def _blocked(self, draft: Draft, token: Token) -> bool:
        if not self.blocklist:
            return False
        near = [*draft.tokens[-2 * self.blocklist.longest :], token]
        return self.blocklist.blocks(text_of(near[::-1] if draft.backward else near))
