"""The generator's limits and weights. benchmarks/quality.py measures what they give."""

from dataclasses import dataclass, replace
from math import sqrt

from bot.model import Style, Wildness

# What counts as a copy
COPY_WORDS = 4  # a shorter message is anybody's to say
CATCHPHRASE_WORDS, CATCHPHRASE_TIMES = 5, 3  # a line this short, said this often, is the server's
QUOTE_WORDS = 6  # a message this long is not said even inside a longer line
RUN_WORDS, RUN_SHARE = 15, 0.7  # the most that a line may take from one message in a row
FREE_RUN_WORDS = 7  # a line this short has no room for that rule

# How long a line is
MOST_TOKENS = 60  # past that, it is a wall of text and seldom makes sense
MOST_CHARACTERS = 1600  # of Discord's 2,000; the rest is for labels and notes
DRAWS_TO_STEER = 5  # `short` and `long` take the shortest or the longest of so many lines

# With few lines, the few good joins would come up again and again
SCARCE_WHIM = 2.0  # over the root of the lines known, is the least whim
FEW_LINES = range(8, 60)
LATELY = 8  # so many of the last lines are avoided, since a rare seed has few good joins too
PART_CHANCE = 0.25  # of saying a part of a line although it could be joined
PAIR_CHANCE = 0.5  # of saying a member's short line together with another

# Which line is drawn
PHRASE_TOKENS = 5  # so many from the middle of a line tell whether it is pasted
PASTED_TIMES, PASTED_SHARE = 3, 0.004  # a long line that is commoner than both is damped to them
CATCHPHRASE_SHARE = 0.1  # and a short one is damped to this share of what is said
SPOTS = 12  # places of a seed to choose from
ENOUGH_STARTS = 4  # a seed that has opened so many lines goes on as those did
AS_LONG = 0.25  # the share by which a line may differ in length from one that it stands in for
OWN_SHARE = 1 / 3  # of a mixed line, that the first source keeps at least
SHORTEST_HALF = 3  # tokens from the second source, where the two have no word in common
TRIES = 12  # lines to start from, before a part of one must do

# What a join is worth, in the judge's coherence. Fit them with `python -m benchmarks.fit_joins`.
SECOND_SHARED_TOKEN = 0.15
THIRD_SHARED_TOKEN = 0.12
USUAL_TURN = 0.08  # times the log of how many other lines take the same next token
SAME_START = 0.07
SAME_END = 0.07
EARLY_JOIN = 0.28  # times the share of the line that comes after it, less a half
# These are chosen so that lines cannot be told from real ones, for which the judge does not care.
KEPT_ENDING = 0.08  # on top of SAME_END
TOKEN_TOO_SHORT, TOKEN_TOO_LONG = 0.6, 0.45  # for each token off, over the tokens wanted
TOO_COMMON = 0.08  # for how much commoner the new end's words are than those that it replaces
SHARED_PAIR = 0.15  # on top of SECOND_SHARED_TOKEN, so that it outweighs the three above
POINTS = 6  # of a line at which joins are looked for
JOINS_READ = 6  # the best are read in full, since only then are their words known

# Between joins of different lines only their smoothness decides: the tokens that they share, less
# these. By their whole worth, formulaic messages would win.
SMOOTHEST = 3
LENGTH_OFF = 2.0  # times the share by which the line is too long or too short
OPEN_MARK = 1.5  # a bracket or quote that rendering has to close or drop

# Answering
PROMPT_KEYS = 12  # the rarest; more add little to what a message is about
EXCHANGES = 300  # in a busy channel, only one in twenty may be a real answer
ALIKE = 0.55  # the least likeness to the prompt of a line whose answer is used
LIKENESS_POWER = 4  # so that an answer to the very question counts ten times one at the least
HALF_SURE = 4.0  # the surprise of a rare word that two or three of the answers share
LUCK = 0.5  # times the log of the number of words in all the answers, is the surprise of chance
LONE_ANSWERS = 0.1  # the chance of all answers that agree with none, beside 1 for a sure one
OWN_WORDS = 0.05  # and of using none of them, but a word of the prompt
CROWD_POWER = 1.5  # over one, so that many answers that disagree count for less than a few
TWIN_POWER = 0.75  # each of n equal answers has its chance divided by this power of n
GREETING_WORDS = 2  # so short a prompt may be said back, if that is how it is answered
GOING_ON_CHANCE = 0.7  # that so short an answer gets a few more words, as in "hi all"
LONGER = 4  # tokens that it may get, and by which a line on a prompt's topic is best longer
MARK_WEIGHT = 2.0  # a word weighs minus the log of its share, from about 3 for the commonest
TOKENS_A_LINE = 8  # roughly, to weigh a word that was never seen as one that was seen once
TELLING_WORDS = 3  # of a prompt, tried as seeds when nothing like it was answered


@dataclass(frozen=True)
class Manner:
    """What differs between chat, verse and prose, and with the wildness."""

    repeats: bool = True  # short lines and catchphrases are said as they are
    may_break_off: bool = True  # failing all else, a line may stop where none has stopped
    always_ends: bool = False  # and with this, not even then
    capital: bool = False
    smooth: float = 1.6  # a join of this smoothness ends the search
    openings: int = 3  # lines of one length that are tried for such a join
    near_copy: float = 0.0  # what it costs a short line to be mostly one learned line
    whim: float = 0.04  # how much chance is added to a join's worth

    @staticmethod
    def of(style: Style, wildness: Wildness, lines_known: int) -> "Manner":
        manner = _MANNERS[style]
        manner = replace(manner, whim=max(manner.whim, SCARCE_WHIM / sqrt(lines_known)))
        if lines_known in FEW_LINES:
            return replace(manner, openings=1)
        if wildness is Wildness.TAME:
            return replace(manner, smooth=manner.smooth + 1, openings=2 * manner.openings)
        return manner


_MANNERS = {
    Style.CHAT: Manner(),
    # A source of songs or titles is small, so the best join alone would come up again and again.
    Style.LINES: Manner(
        repeats=False, may_break_off=False, always_ends=True, capital=True, near_copy=0.4, whim=0.07
    ),
    # A rough join shows more in a sentence that is otherwise correct.
    Style.PROSE: Manner(
        repeats=False, may_break_off=False, capital=True, near_copy=0.2, openings=5
    ),
}
