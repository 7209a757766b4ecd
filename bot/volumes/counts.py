"""What a volume's records add up to. All of it can be counted again at any time."""

from dataclasses import dataclass

import numpy as np

from bot.model import TIME_SHIFT
from bot.volumes.records import Headers, Text
from bot.volumes.vocabulary import Numbers, Vocabulary, narrowed

NO_ANSWER = -1
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, with its bits evenly spread
_TURN_MILLISECONDS = 5 * 60_000  # a message that comes later is taken to start a new talk


@dataclass(frozen=True)
class Uses:
    """How often each token was used."""

    running: Numbers  # before each of the vocabulary's spellings, and in all

    @staticmethod
    def of(vocabulary: Vocabulary, text: Text) -> "Uses":
        spellings = vocabulary.first_spellings[text.keys[1:]] + text.spellings[1:]
        counts = np.bincount(spellings, minlength=vocabulary.first_spellings[-1])
        return Uses(narrowed(np.append(0, np.cumsum(counts))))


@dataclass(frozen=True)
class Rarities:
    """For each key, minus the log of its share of the tokens; zero for the edge."""

    of_key: Numbers

    @staticmethod
    def of(vocabulary: Vocabulary, uses: Uses) -> "Rarities":
        counts = np.diff(uses.running[vocabulary.first_spellings]).astype(np.float32)
        rarities = np.log(np.float32(uses.running[-1] + 1) / np.maximum(counts, 1))
        rarities[0] = 0
        return Rarities(rarities)


@dataclass(frozen=True)
class Transitions:
    """How often each key followed each other."""

    first: Numbers  # where each key's followers start, and where the last ones end
    follower: Numbers
    count: Numbers

    @staticmethod
    def of(vocabulary: Vocabulary, text: Text) -> "Transitions":
        size = len(vocabulary.word_hashes)
        wide = np.uint32 if size < 1 << 16 else np.int64  # narrow numbers sort twice as fast
        pairs, counts = np.unique(
            text.keys[:-1].astype(wide) * size + text.keys[1:], return_counts=True
        )
        first = (pairs // size).searchsorted(np.arange(size + 1, dtype=wide))
        return Transitions(narrowed(first), narrowed(pairs % size), narrowed(counts))

    def after(self, key: int) -> tuple[Numbers, Numbers]:
        rows = slice(self.first[key], self.first[key + 1])
        return self.follower[rows], self.count[rows]


@dataclass(frozen=True)
class Prints:
    """A hash of each line's words, in order of size, by which a repeated line is known."""

    hashes: Numbers

    @staticmethod
    def of(vocabulary: Vocabulary, text: Text) -> "Prints":
        hashes = vocabulary.word_hashes[text.keys]
        is_word = hashes != 0
        borders = np.cumsum(is_word, dtype=np.int32)[text.edges]
        return Prints(np.sort(prints(hashes[is_word], borders[:-1], borders[1:])))


def prints(words: Numbers, starts: Numbers, stops: Numbers) -> Numbers:
    """The hash of each stretch of some word hashes. It is the same wherever the stretch stands."""
    own = words.astype(np.uint64) * _MIXER
    own ^= own >> 29
    pairs = (own[:-1] * _MIXER + own[1:]) * _MIXER
    pairs ^= pairs >> 31
    # A stretch is its first word and the sum of its pairs of neighbours.
    sums = np.zeros(len(words) + 1, np.uint64)
    np.cumsum(pairs, out=sums[1:-1])
    starts, stops = starts[stops > starts], stops[stops > starts]
    whole: Numbers = own[starts] + sums[stops - 1] - sums[starts]
    return (whole >> 32).astype(np.uint32)


@dataclass(frozen=True)
class Answers:
    """What was said back: a message's first reply, or else what another member said next."""

    line: Numbers  # for each line, the first line of its message's answer, or NO_ANSWER

    @staticmethod
    def of(headers: Headers) -> "Answers":
        ids = headers.id
        answer = np.full(len(ids), NO_ANSWER)

        # Discord's ids give the order and the time. Other messages stand in their order already.
        moments = np.maximum(ids, 0)
        order = np.lexsort((moments, headers.origin))
        earlier, later = order[:-1], order[1:]
        is_turn = (
            (headers.origin[earlier] == headers.origin[later])
            & ((headers.author[earlier] != headers.author[later]) | (headers.author[later] == 0))
            & ((moments[later] - moments[earlier]) >> TIME_SHIFT < _TURN_MILLISECONDS)
            & (headers.reply_to[later] == 0)
        )
        answer[earlier[is_turn]] = later[is_turn]

        replies = np.flatnonzero(headers.reply_to)[::-1]  # so that the first is written last
        by_id = np.argsort(ids)
        asked = by_id.take(ids[by_id].searchsorted(headers.reply_to[replies]), mode="clip")
        found = ids[asked] == headers.reply_to[replies]
        answer[asked[found]] = replies[found]

        has_words = (answer != NO_ANSWER) & (headers.lines[answer] > 0)
        first_lines = np.where(has_words, headers.first_lines[answer], NO_ANSWER)
        return Answers(np.repeat(first_lines, headers.lines).astype(np.int32))
