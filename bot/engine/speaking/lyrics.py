"""The bundled lyrics: a source for each genre, and one for all. Each is counted on first use."""

from functools import cache
from pathlib import Path

from bot.model import LYRICS, Message
from bot.text.clean import clean
from bot.volumes import making
from bot.volumes.volume import Volume

_FOLDER = Path(__file__).parents[2] / "resources" / "lyrics"
GENRES = {f"{LYRICS}/{path.stem}": path for path in sorted(_FOLDER.glob("*.txt"))}
NAMES = (LYRICS, *GENRES)


def lines(name: str = LYRICS) -> list[str]:
    return [
        line
        for path in (GENRES.values() if name == LYRICS else [GENRES[name]])
        for line in path.read_text("utf-8").splitlines()
        if line and not line.startswith("[")
    ]


@cache
def volume(name: str = LYRICS) -> Volume:
    different = enumerate(dict.fromkeys(lines(name)))
    return making.from_messages([Message(-1 - at, clean(line)) for at, line in different])
