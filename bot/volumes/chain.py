"""Several volumes heard as one chain. bot/chain.py says what each method gives."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import accumulate
from random import Random

import numpy as np

from bot.chain import Crossings, Ending, Exchange, Keys, Spot
from bot.errors import TooHard
from bot.model import EDGE, Line, Token
from bot.text.tokens import word_hash
from bot.volumes import lexicon, matching, search
from bot.volumes.counts import Prints, Transitions, prints
from bot.volumes.vocabulary import Numbers
from bot.volumes.volume import Volume

# A line is joined with others from a sample of the volumes, so its cost does not grow with them.
_SAMPLE_LINES = 30_000
_SAMPLE_SHARE = 0.75
_MOST_VOLUMES_SAMPLED = 6
_MOST_VOLUMES_ASKED, _NEWEST_ASKED = 4, 3  # for answers; the newest only while they are small
_MARKS_AT_THE_END = 3  # that are skipped to find a line's last word

# A chain serves one request. On pasted or endless lines the generator's tries could add up to
# minutes, while other servers wait. Effort is counted in tokens read, so seeded runs repeat.
_SEARCH_EFFORT = 100
_PLACES_FOR_A_TOKEN = 20  # that a search can find in the time of reading one token
_MOST_EFFORT = 150_000  # five times what a story takes

PrintsOf = Callable[[Sequence[Volume]], list[Numbers]]


def _own_prints(volumes: Sequence[Volume]) -> list[Numbers]:
    return [volume.part(Prints).hashes for volume in volumes]


class VolumeChain:
    def __init__(self, volumes: Sequence[Volume], prints_of: PrintsOf = _own_prints) -> None:
        self.volumes, self._prints_of = volumes, prints_of
        self._running_lines = list(accumulate([volume.lines for volume in volumes]))
        self.lines = self._running_lines[-1] if volumes else 0
        self._effort = 0
        self._prevalences: dict[tuple[Volume, tuple[str, ...]], int] = {}
        self._focus: Volume | None = None  # where a line was last drawn

    def _spend(self, effort: int) -> None:
        self._effort += effort
        if self._effort > _MOST_EFFORT:
            raise TooHard

    def _read(self, volume: Volume, number: int) -> Line:
        line = volume.line(number)
        self._spend(len(line))
        return line

    @cached_property
    def _largest_first(self) -> list[Volume]:
        return sorted(self.volumes, key=lambda volume: -volume.lines)

    def _sample(self) -> list[Volume]:
        """The volume in focus, which is in memory already, and the largest as far as needed."""
        ranked, focus = self._largest_first, self._focus
        if focus and 2 * focus.lines > ranked[0].lines:
            ranked = [focus, *(volume for volume in ranked if volume is not focus)]
        sample, lines = [], 0
        for volume in ranked[:_MOST_VOLUMES_SAMPLED]:
            sample.append(volume)
            lines += volume.lines
            if lines >= min(_SAMPLE_LINES, _SAMPLE_SHARE * self.lines):
                break
        return sample

    def share(self, key: str) -> float:
        tokens = 0
        for volume in self._largest_first:
            tokens += volume.uses_of_all
            if uses := lexicon.uses(volume, key):
                return uses / tokens
        return 0.0

    def draw_line(self, rng: Random) -> Line:
        (self._focus,) = rng.choices(self.volumes, cum_weights=self._running_lines)
        return self._read(self._focus, rng.randrange(self._focus.lines))

    def draw_alike(self, line: Line, rng: Random) -> Line:
        assert self._focus
        number = matching.alike(self._focus, [token.key for token in line], rng)
        return self._read(self._focus, number)

    def draw_spots(self, keys: Keys, rng: Random, limit: int) -> list[Spot]:
        words = [key for key in keys if key]
        spots: list[Spot] = []
        for volume in self._using(words, rng):
            found = search.positions(volume, keys) + (not keys[0])
            found = found[rng.sample(range(len(found)), min(len(found), limit - len(spots)))]
            lines = volume.text.lines_at(found)
            starts = found - volume.text.edges[lines] - 1
            if len(found) and not spots:
                self._focus = volume
            for line, start in zip(lines.tolist(), starts.tolist(), strict=True):
                spots.append(Spot(self._read(volume, line), start, start + len(words)))
            if len(spots) == limit:
                break
        return spots

    def _using(self, keys: Keys, rng: Random) -> Iterator[Volume]:
        """The volumes that use all the keys, in an order by chance that favours the large."""
        for volume in sorted(self.volumes, key=lambda volume: rng.expovariate(volume.lines)):
            if all(lexicon.uses(volume, key) for key in keys):
                yield volume

    def draw_next(self, key: str, rng: Random) -> Token:
        volumes = [volume for volume in self._sample() if lexicon.uses(volume, key)]
        volumes = volumes or [next(self._using([key], rng))]
        (volume,) = rng.choices(volumes, [lexicon.uses(each, key) for each in volumes])
        followers, counts = volume.part(Transitions).after(volume.vocabulary.number(key))
        running = counts.cumsum()
        number = followers.item(running.searchsorted(rng.randrange(running[-1]), "right"))
        if not number:
            return EDGE
        spellings = volume.uses_by_spelling(number)
        return volume.vocabulary.token(number, rng.choices(range(len(spellings)), spellings)[0])

    def prevalence(self, keys: Keys) -> tuple[int, int]:
        assert self._focus
        around = (
            {self._focus, self._largest_first[0]}
            if self._focus.lines < _SAMPLE_LINES
            else {self._focus}
        )
        times = sum(self._prevalence(volume, tuple(keys)) for volume in around)
        return times, sum(volume.lines for volume in around)

    def _prevalence(self, volume: Volume, keys: tuple[str, ...]) -> int:
        if (volume, keys) not in self._prevalences:  # pasted text is drawn again and again
            times = self._prevalences[volume, keys] = search.prevalence(volume, keys)
            self._spend(_SEARCH_EFFORT // 4 + times // _PLACES_FOR_A_TOKEN)
        return self._prevalences[volume, keys]

    def crossings(
        self, line: Line, points: Sequence[int], backward: bool, rng: Random
    ) -> Crossings:
        keys, sample = [token.key for token in line], self._sample()
        self._spend(len(sample) * (_SEARCH_EFFORT + len(line)))
        found = [matching.crossings(volume, keys, points, backward, rng) for volume in sample]
        *columns, lines = (
            found[0] if len(found) == 1 else map(np.concatenate, zip(*found, strict=True))
        )
        borders = list(accumulate([len(each[0]) for each in found]))

        def other(row: int) -> Line:
            volume = sample[bisect_right(borders, row)]
            return self._read(volume, lines.item(row))[:: -1 if backward else 1]

        return Crossings._make([*columns, other])

    def times_said(self, line: Line) -> int:
        words = _word_hashes(line)
        if not len(words):
            return 0
        (mark,) = prints(words, np.array([0]), np.array([len(words)]))
        return sum(
            int(said.searchsorted(mark, "right") - said.searchsorted(mark)) for said in self._prints
        )

    def holds_a_line(self, line: Line, fewest_words: int) -> bool:
        words = _word_hashes(line)
        if len(words) < fewest_words:
            return False
        marks = prints(words, *_stretches(len(words), fewest_words))
        nearest = [said.take(said.searchsorted(marks), mode="clip") for said in self._prints]
        return bool(nearest and (np.array(nearest) == marks).any())

    @cached_property
    def _prints(self) -> list[Numbers]:
        return [hashes for hashes in self._prints_of(self.volumes) if len(hashes)]

    def exchanges(
        self, weights: Mapping[str, float], least: float, rng: Random, limit: int
    ) -> list[Exchange]:
        known = [key for key in weights if self.share(key)]
        if not known:
            return []
        found = []
        for volume in self._asked_about(max(known, key=weights.__getitem__)):
            likeness, answers = search.exchanges(volume, weights, least)
            ties = np.random.default_rng(rng.getrandbits(32)).random(len(answers))
            best = np.lexsort((ties, -likeness))[:limit]
            found += [
                (likeness.item(row), ties.item(row), volume, answers.item(row)) for row in best
            ]
        found.sort(key=lambda each: each[:2], reverse=True)
        return [
            Exchange(likeness, self._read(volume, line))
            for likeness, _, volume, line in found[:limit]
        ]

    def _asked_about(self, key: str) -> list[Volume]:
        """The volumes that use a key most, and the newest, which know the latest jokes."""
        ranked = sorted(self._largest_first, key=lambda volume: -lexicon.uses(volume, key))
        newest = [each for each in self.volumes[-_NEWEST_ASKED:] if each.lines < _SAMPLE_LINES]
        return list(dict.fromkeys([*ranked[:_MOST_VOLUMES_ASKED], *newest]))

    def draw_endings(self, rng: Random, limit: int) -> list[Ending]:
        found: list[Ending] = []
        for volume in self._sample():
            text, vocabulary = volume.text, volume.vocabulary
            size = min(volume.lines, limit - len(found))
            lines = np.array(rng.sample(range(volume.lines), size), np.intp)
            last = text.edges[lines + 1] - 1
            for _ in range(_MARKS_AT_THE_END):
                last -= (vocabulary.word_hashes[text.keys[last]] == 0) & (text.keys[last] != 0)
            found += [
                Ending(vocabulary.keys[key], partial(self._read, volume, line))
                for key, line in zip(text.keys[last].tolist(), lines.tolist(), strict=True)
                if vocabulary.word_hashes.item(key)
            ]
        return found

    def draw_scene(self, keys: Keys, rng: Random, size: int) -> list[Line]:
        for volume in self._using(keys, rng):
            lines = volume.text.lines_at(search.positions(volume, keys)) if keys else None
            if lines is None or len(lines):
                middle = rng.randrange(volume.lines) if lines is None else int(rng.choice(lines))
                first = max(0, min(middle - size // 2, volume.lines - size))
                return [
                    self._read(volume, at) for at in range(first, min(first + size, volume.lines))
                ]
        return []


def _word_hashes(line: Line) -> Numbers:
    return np.array([word_hash(token.text) for token in line if token.is_word], np.uint32)


@lru_cache(maxsize=128)
def _stretches(words: int, fewest: int) -> tuple[Numbers, Numbers]:
    """The starts and stops of all the stretches of at least `fewest` among so many words."""
    starts, stops = np.triu_indices(words + 1, fewest)
    return starts, stops
