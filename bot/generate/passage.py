"""/babble's lines: one, several, a paragraph or a verse."""

from contextlib import suppress

from bot.errors import TooHard
from bot.generate.compose import Composer
from bot.generate.gate import Said
from bot.generate.lines import text_of
from bot.generate.pieces import too_little
from bot.generate.verse.couplets import Versifier
from bot.model import Line, Style


def passage(
    composer: Composer,
    seed: Line,
    anywhere: bool,
    wanted: int,
    style: Style,
    metres: range | None = None,
) -> str:
    """As many different lines as are wanted, or as there are. The first holds the seed."""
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

    is_verse = style is Style.LINES and wanted > 1
    versifier = Versifier(composer, clashes, metres) if is_verse else None
    with suppress(TooHard):
        while len(lines) < wanted:
            start = () if lines else seed
            if versifier and (couplet := versifier.couplet(start, anywhere)):
                for lyric in couplet[: wanted - len(lines)]:
                    if not clashes(lyric.line):  # an answer has not met its own first line yet
                        lines.append(versifier.take(lyric))
            elif said := composer.line(start, anywhere, clashes):
                lines.append(said)
            else:
                break
    if not lines:
        raise too_little(composer, "a line")
    return (" " if style is Style.PROSE else "\n").join(said.text for said in lines)
