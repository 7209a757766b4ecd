"""A song: a chorus around a hook, a title from the hook, and verses on the hook's topic."""

from bot.generate import openings, pieces
from bot.generate.compose import Composer
from bot.generate.lines import keys_of
from bot.generate.pieces import Part, Piece, Topic
from bot.generate.titles import Titler
from bot.generate.verse import tuning
from bot.generate.verse.couplets import Lyric, Versifier
from bot.model import Line


def song(composer: Composer, seed: Line) -> Piece:
    for _ in range(tuning.SONGS_TRIED):
        if not (piece := _Songwriter(composer, seed).write()):
            break
        if not composer.gate.blocklist.blocks(" ".join(piece.text.split())):
            return piece
    raise pieces.too_little(composer, "a song")


class _Songwriter:
    def __init__(self, composer: Composer, seed: Line) -> None:
        self._chain, self._rng, self._seed = composer.chains[0], composer.rng, seed
        self._versifier = Versifier(composer, pieces.has_a_star, tuning.SINGABLE)
        self._titler = Titler(self._chain, composer.gate)
        self._scene: list[Line] = []

    def write(self) -> Piece | None:
        versifier = self._versifier
        stanza = versifier.stanza(self._hooks(), answers=2)
        if len(stanza) < 2:
            return None
        hook = stanza[0]
        title = self._titler.best(self._titler.titles(hook.line, self._seed))
        refrain, *others = (versifier.take(each).text for each in stanza)
        chorus = Part("\n".join([refrain, *others, refrain]), "Chorus")
        self._dwell_on(hook)

        first, second, bridge = (
            self._couplets(number)
            for number in (tuning.VERSE_COUPLETS, tuning.VERSE_COUPLETS, tuning.BRIDGE_COUPLETS)
        )
        if not (title and first):
            return None
        parts = [Part(first, "Verse 1"), chorus]
        for part in (Part(second, "Verse 2"), Part(bridge, "Bridge")):
            if part.text:
                parts += [part, chorus]
        return Piece(title, parts)

    def _hooks(self) -> list[Lyric]:
        """Lines with the seed, which are worth as much more as their best title is."""
        versifier, seed = self._versifier, self._seed
        if seed:
            spots = self._chain.draw_spots(keys_of(seed), self._rng, tuning.HOOK_SPOTS)
            spots += openings.starting_with(self._chain, seed, self._rng)[: tuning.HOOK_SPOTS // 2]
            hooks = versifier.lyrics(spots) + versifier.lyrics(spots, backward=True)
            if len(hooks) <= len(spots):
                hooks += versifier.composed(seed, anywhere=True)
        else:
            versifier.fresh()  # they add up, and the hook deserves twice the choice
            hooks = versifier.fresh()
        return [hook._replace(worth=hook.worth + self._title_worth(hook)) for hook in hooks]

    def _title_worth(self, hook: Lyric) -> float:
        titles = self._titler.titles(hook.line, self._seed)
        return tuning.TITLE_SHARE * max((title.worth for title in titles), default=-1)

    def _dwell_on(self, hook: Lyric) -> None:
        """The verses take their starts from around the seed, or around the hook's rarest words."""
        rarest = sorted(hook.words, key=self._chain.share)
        about = [keys_of(self._seed)] * tuning.SCENES if self._seed else [[key] for key in rarest]
        for keys in about[: tuning.SCENES]:
            self._scene += self._chain.draw_scene(keys, self._rng, tuning.SCENE_LINES)
        self._versifier.topic = Topic(self._chain, self._scene)

    def _couplets(self, number: int) -> str:
        lines: list[str] = []
        for _ in range(number):
            couplet = self._versifier.stanza(self._versifier.fresh(self._scene))
            if len(couplet) > 1:
                lines += (self._versifier.take(each).text for each in couplet)
        return "\n".join(lines)
