"""Opens a file and hands it to the reader of its format."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bot.errors import BadFile
from bot.importers.detect import contents_of
from bot.importers.source import Contents, Source
from bot.model import Message, Style


class Reading:
    """A file whose format is known. `skipped` is complete once `messages` is exhausted."""

    def __init__(self, source: Source, contents: Contents) -> None:
        self.format = contents.format
        self.style = contents.style
        self.channel_export = contents.channel_export
        self.digest = source.digest
        self.skipped = source.skipped
        self.messages = self._checked(contents.messages)
        self._source = source

    def progress(self) -> float:
        """How much of the file has been read, from 0 to 1."""
        return min(self._source.progress, 1.0)

    def _checked(self, messages: Iterator[Message]) -> Iterator[Message]:
        with _readable(self._source.name):
            if first := next(messages, None):
                yield first
                yield from messages
            elif not self.skipped:
                raise self._source.bad("there is no text in it.")
        self._source.progress = 1.0


@contextmanager
def read(path: Path, *, name: str | None = None, layout: Style | None = None) -> Iterator[Reading]:
    """Open a file of any known format. Raises BadFile, here or while its messages are read.

    `name` stands for the file in errors and as a hint; `layout` overrules the guess for plain text.
    """
    name = name or path.name
    with ExitStack() as stack:
        with _readable(name):
            if path.exists() and not path.is_file():
                raise BadFile(f"{name}: this is a folder, pipe or device, not a file.")
            source = Source(path, name, stack.enter_context(path.open("rb")))
            reading = Reading(source, contents_of(source, layout))
            source.progress = 0.0
        yield reading


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadFile(f"{name}: cannot be read ({error.strerror}).") from None
