"""From one line to a verse or a paragraph."""

from bot.errors import BabbleError
from bot.generate.compose import Composer
from bot.generate.gate import Said
from bot.generate.lines import text_of
from bot.generate.verse import Rhymer
from bot.model import Line, Style


def passage(composer: Composer, seed: Line, anywhere: bool, wanted: int, style: Style) -> str:
    """As many different lines as are wanted, or as there are. The first holds the seed."""
    rhymer = Rhymer(composer) if style is Style.LINES and wanted > 1 else None
    lines: list[Said] = []

    def clashes(line: Line) -> bool:
        if not lines:
            return False
        before, text = " ".join(said.text for said in lines), text_of(line)
        return (
            any(text_of(said.line).casefold() == text.casefold() for said in lines)
            or ("*" in before and "*" in text)  # Discord would pair them across the lines
            or composer.gate.blocklist.blocks(f"{before} {text}")
        )

    for number in range(wanted):
        start, said = () if lines else seed, None
        if rhymer and number % 2:
            said = rhymer.answer(lines[-1].line, clashes)
        elif rhymer and number + 1 < wanted:
            said = composer.line(
                start, anywhere, lambda new: rhymer.has_no_rhyme(new) or clashes(new)
            )
        if not (said := said or composer.line(start, anywhere, clashes)):
            break
        lines.append(said)
    if not lines:
        raise speechless(composer)
    return (" " if style is Style.PROSE else "\n").join(said.text for said in lines)


def speechless(composer: Composer) -> BabbleError:
    blocked = ", or what I know is on the blocklist" if composer.gate.blocklist else ""
    return BabbleError(f"I know too little here to make a line of that{blocked}.")
