"""From a seed to a line, and from one line to a verse or a paragraph."""

from bot.errors import BabbleError
from bot.generate.compose import Composer, Line, Veto
from bot.generate.search import Growth
from bot.generate.verse import Rhymer
from bot.generate.voice import Tokens, substance, text_of
from bot.model import Style
from bot.store import records

_ENDINGS_READ = 4_000


def around(composer: Composer, seed: Tokens, anywhere: bool, veto: Veto) -> Line | None:
    """A line that starts with the seed, or holds it if `anywhere` or if nothing follows it."""
    if not seed:
        return composer.line(veto=veto)

    def adds_nothing(tokens: Tokens) -> bool:
        return substance(tokens) <= substance(seed) or veto(tokens)

    line = None
    if not anywhere and composer.heard.may_go_on(seed[-1]):
        line = composer.line([seed], Growth.FORWARD, adds_nothing)
    return line or composer.line([seed], Growth.BOTH_WAYS, veto)


def passage(composer: Composer, seed: Tokens, anywhere: bool) -> str:
    """As many different lines as are wanted, or as there are. The first holds the seed."""
    rhymer = None
    if composer.style is Style.LINES and composer.lines_wanted > 1:
        chains = composer.voices[0].chains
        endings = (e for c in chains for e in records.endings(c.db, c.chain, _ENDINGS_READ))
        rhymer = Rhymer(composer, endings)
    lines: list[Line] = []

    def clashes(tokens: Tokens) -> bool:
        before, text = " ".join(line.text for line in lines), text_of(tokens)
        return (
            any(text_of(line.tokens).casefold() == text.casefold() for line in lines)
            or ("*" in before and "*" in text)  # Discord would pair them across the lines
            or composer.blocklist.blocks(f"{before} {text}")
        )

    for number in range(composer.lines_wanted):
        start, line = () if lines else seed, None
        if rhymer and number % 2:
            line = rhymer.answer(lines[-1], clashes)
        elif rhymer and number + 1 < composer.lines_wanted:
            line = around(composer, start, anywhere, lambda t: rhymer.has_no_rhyme(t) or clashes(t))
        if not (line := line or around(composer, start, anywhere, clashes)):
            break
        lines.append(line)
    if not lines:
        raise speechless(composer)
    return (" " if composer.style is Style.PROSE else "\n").join(line.text for line in lines)


def speechless(composer: Composer) -> BabbleError:
    blocked = ", or what I know is on the blocklist" if composer.blocklist else ""
    return BabbleError(f"I know too little here to make a line of that{blocked}.")
