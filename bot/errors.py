"""Failures that a person can act on. Their text is shown as it is, and never logged."""


class BabbleError(Exception):
    """A request that cannot be met; the text says why, and what to do."""


class Advice(BabbleError):
    """Its text holds nothing that a member wrote, so its markup, such as a `/command`, is kept."""


class BadFile(BabbleError):
    """A file that cannot be imported; the text names the file, the place and the cause."""


class StoreError(BabbleError):
    """The database cannot be used. The text holds nothing that a member wrote, so it is logged."""


class Unavailable(StoreError):
    """The database is locked, full or read-only. The same write can succeed later."""


class TooHard(BabbleError):
    def __init__(self) -> None:
        super().__init__("I could not make that from this source. Try another seed or source.")


class UnknownWord(BabbleError):
    """A seed or a chart's context holds a word that cannot be said here."""

    def __init__(self, word: str, nearest: list[str], where: str) -> None:
        hint = f" Nearest known words: {', '.join(nearest)}" if nearest else ""
        super().__init__(f"I don't know “{word}” {where}.{hint}")
        self.word, self.nearest = word, nearest
