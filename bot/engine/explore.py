"""Looking into a chain: what follows some words, and how much is known."""

from collections import Counter
from dataclasses import dataclass

from bot.engine import hearing, words
from bot.errors import BabbleError
from bot.generate.voice import substance, text_of
from bot.model import Place
from bot.store import sources
from bot.store.connection import Db
from bot.store.rows import CONTEXT
from bot.text.tokens import bare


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


def following(db: Db, place: Place, source: str, text: str, limit: int | None = None) -> Chart:
    voice = hearing.source(db, place, source).voice
    blocklist = hearing.blocklist(db, place.server)
    context = words.look_up(voice, blocklist, text)
    if substance(context) > CONTEXT:
        raise BabbleError("Give one to three words.")
    context = context[-CONTEXT:]
    shown = text_of(context)
    counts: Counter[str] = Counter()
    for chain in voice.chains:
        counts.update(chain.followers([token.key for token in context]))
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
        token = voice.token(keys[word]) if word else None
        followers.append(Follower(bare(token.text) if token else None, count, count / total))
    return Chart(shown, followers, len(merged))


def stats(db: Db, place: Place, source: str) -> Stats:
    heard = hearing.source(db, place, source).voice.chains
    chains = [counts.chain for counts in heard]
    return Stats(
        sum(chain.messages for chain in chains),
        sources.distinct_words(heard[0].db, chains) if heard else 0,
        sum(chain.transitions for chain in chains),
    )
