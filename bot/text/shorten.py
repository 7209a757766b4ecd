"""Fitting a text into the room that there is for it."""

_SAMPLE_CHARACTERS = 120  # enough to know a message by


def shortened(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 1] + "…"


def sample_line(text: str) -> str:
    """The start of a message, as one line."""
    return shortened(text.replace("\n", " / "), _SAMPLE_CHARACTERS)
