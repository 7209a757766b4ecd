"""Opens a file and hands it to the reader of its format."""

import io
import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from bot.errors import BadFile
from bot.importers.inputs import Contents, WholeFile, unreadable
from bot.model import Message, Style


class Reading:
    """A file whose format is known. `skipped` is complete once `messages` is exhausted."""

    def __init__(self, file: WholeFile, contents: Contents) -> None:
        self.format = contents.format
        self.style = contents.style
        self.channel_export = contents.channel_export
        self.messages: Iterator[Message] = chain(contents.messages, self._finish())
        self.digest = file.digest
        self.skipped = file.skipped
        self._file = file
        self._progress = file.progress = 0.0

    def progress(self) -> float:
        """How much of the file has been read, from 0 to 1."""
        self._progress = max(self._progress, self._file.progress)  # a page is passed over twice
        return min(self._progress, 1.0)

    def _finish(self) -> Iterator[Message]:
        self._progress = 1.0
        yield from ()


@contextmanager
def read(
    file: Path | bytes,
    *,
    name: str | None = None,
    layout: Style | None = None,
    field: str = "",
    most_bytes: float = math.inf,
) -> Iterator[Reading]:
    """Open a file of any known format. Raises BadFile, here or while its messages are read.

    `name` stands for the file in errors and as a hint. `layout` overrules the guess for plain text,
    and `field` the guess of the column or key with the text. `most_bytes` limits what is unpacked.
    """
    # Compiling the readers' patterns would slow the start of every command.
    from bot.importers.detect import contents_of

    path = file if isinstance(file, Path) else None
    name = name or (path.name if path else "the file")
    with ExitStack() as stack:

        def opener() -> IO[bytes]:
            return (
                stack.enter_context(file.open("rb")) if isinstance(file, Path) else io.BytesIO(file)
            )

        try:
            if path and path.exists() and not path.is_file():
                raise BadFile(f"{name}: this is a folder, pipe or device, not a file.")
            given = WholeFile(name, path, opener, most_bytes)
            reading = Reading(given, contents_of(given, layout, field))
        except OSError as error:
            raise unreadable(name, error) from None
        yield reading
