"""Looking into a chain: what follows some words, and how much is known."""

from collections import Counter
from dataclasses import dataclass

from bot.engine.speaking import defaults, hearing, words
from bot.engine.usecase import reads, reads_at_length
from bot.errors import BabbleError
from bot.generate.lines import keys_of, substance, text_of
from bot.model import Place
from bot.store.scope import Store
from bot.text.tokens import bare
from bot.volumes import lexicon
from bot.volumes.volume import Volume

_MOST_WORDS = 4  # one more than the manual promises


@dataclass(frozen=True)
class Follower:
    word: str | None  # None is the end of the line
    count: int
    share: float


@dataclass(frozen=True)
class Chart:
    context: str
    followers: list[Follower]  # most frequent first
    kinds: int  # how many there are in all

    def bars(self) -> list[str]:
        """Each follower's bar, share and count, in columns of equal width."""
        top = self.followers[0]
        return [
            f"{'█' * max(1, round(12 * each.count / top.count)):░<12} {each.share:4.0%} "
            f"{each.count:>{len(f'{top.count:,}')},}"
            for each in self.followers
        ]


@dataclass(frozen=True)
class Stats:
    messages: int
    words: int  # different ones
    transitions: int  # counted ones: a step from one token to the next, or to or from an edge


@reads
def following(
    store: Store, place: Place, source: str, text: str, limit: int | None = None
) -> Chart:
    volumes = _volumes(store, place, source)
    blocklist = hearing.blocklist(store)
    context = words.look_up(volumes, blocklist, text)
    if substance(context) > _MOST_WORDS:
        raise BabbleError("Give one to three words.")
    shown = text_of(context)
    counts = lexicon.followers(volumes, keys_of(context))
    if blocklist:
        counts = Counter({k: n for k, n in counts.items() if not blocklist.blocks(f"{shown} {k}")})
    if not counts:
        raise BabbleError("I know those words, but of nothing that follows them in that order.")

    # A mark has a key for each way it clings to its neighbours; the chart shows it once.
    merged: Counter[str] = Counter()
    keys = {}
    for key, count in sorted(counts.items()):
        merged[bare(key)] += count
        keys[bare(key)] = key
    total = counts.total()
    followers = []
    for word, count in merged.most_common(limit):
        token = lexicon.token(volumes, keys[word]) if word else None
        followers.append(Follower(bare(token.text) if token else None, count, count / total))
    return Chart(shown, followers, len(merged))


@reads_at_length
def stats(store: Store, place: Place, source: str) -> Stats:
    volumes = _volumes(store, place, source)
    return Stats(
        sum(volume.messages for volume in volumes),
        lexicon.different_words(volumes),
        sum(volume.uses_of_all for volume in volumes),
    )


def _volumes(store: Store, place: Place, source: str) -> list[Volume]:
    names = defaults.names_for(store, place, source)
    return hearing.together(hearing.speaking(store, place, names, or_lyrics=False))
