"""Removes from a message everything that must not be learned."""

import re
import string

from bot.text.links import link_start, may_hold_link
from bot.text.patterns import (
    BLOCK_MARKER,
    CUSTOM_EMOJI,
    EMOJI,
    HELD_SPACE,
    LIST_NUMBER,
    LONGEST,
    SPACELESS,
    compiled,
)
from bot.text.scripts import normalize

_MARKER_STARTS = " #->*0123456789"
_ASCII_GRAPHIC = string.ascii_letters + string.digits + string.punctuation

_ANSI_ESCAPE = r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]"
_INVISIBLE = (
    r"[[\p{Cc}--[\t\n]]\p{Cs}\p{Bidi_Control}\xad\u200b\u2060-\u2064\ufeff\ufff9-\ufffb"
    r"\ufffe\uffff]"
)
_MASKED_LINK = r"(?i)\[([^\[\]]*+)\]\(\s*+<?https?://(?:[^\s()\[|`]|\([^\s()\[|`]*+\))*+\s*+\)"
_CODE_BLOCK = r"(?s)`{3,}+.*?(?:`{3,}|\Z)"
_COMMAND = r"</[\w\-]{1,32}(?: [\w\-]{1,32}){1,2}:\d{1,20}>"
_LINE_MARKERS = re.compile(rf"^(?:{BLOCK_MARKER}(?: |$)|{LIST_NUMBER}[.)] )*+")
_NATURAL_BREAK = rf"{SPACELESS}|{EMOJI}|{CUSTOM_EMOJI}"


def clean(text: str) -> str:
    """The learnable part of a message, its lines separated by "\\n". Idempotent."""
    # Most messages end here. All else that is removed needs one of these four characters.
    if (
        text.isascii()
        and text.isprintable()
        and not ("/" in text or "@" in text or "`" in text or "|" in text)
        and text[:1] not in _MARKER_STARTS
        and not (("w." in text or "W." in text) and may_hold_link(text))
        and (len(text) <= LONGEST or not _may_hold_long_chunk(text))
    ):
        return text
    if not text.isprintable():
        text = _drop_invisible(text)
    if "](" in text:
        text = compiled(_MASKED_LINK).sub(r"\1", text)
    if not text.isascii():
        text = normalize("NFC", text)
    if "||" in text:
        text = _drop_spoilers(text)
    if "```" in text:
        text = compiled(_CODE_BLOCK).sub("\n", text)
    return "\n".join(filter(None, map(_clean_line, text.split("\n"))))


def _may_hold_long_chunk(text: str) -> bool:
    start = 0
    while len(text) - start > LONGEST:
        if not (start := text.rfind(" ", start, start + LONGEST + 1) + 1):
            return True
    return False


def _drop_invisible(text: str) -> str:
    text = "\n".join(text.replace(HELD_SPACE, " ").splitlines())
    return compiled(f"{_ANSI_ESCAPE}|{_INVISIBLE}").sub("", text)


def _drop_spoilers(text: str) -> str:
    parts = text.split("||")
    if len(parts) == 2:
        return parts[0] if parts[1][:1].strip() else text
    # Code, escapes and extra bars change which bars Discord pairs, so then all between them goes.
    if len(parts) % 2 == 0 or "`" in text or "\\" in text or "|||" in text:
        return f"{parts[0]} {parts[-1].removeprefix('|')}"
    return " ".join(parts[::2])


def _clean_line(line: str) -> str:
    chunks = line.split()
    if may_hold_link(line) or _may_hold_long_chunk(line):
        chunks = list(filter(None, map(_clean_chunk, chunks)))
    line = " ".join(chunks)
    if "</" in line:
        line = compiled(_COMMAND).sub(lambda found: found[0].replace(" ", HELD_SPACE), line)
    return _LINE_MARKERS.sub("", line, count=1)


def _clean_chunk(chunk: str) -> str:
    if (start := link_start(chunk)) is not None:
        # Without spaces, a whole sentence can share the link's chunk.
        before = chunk[:start].rstrip(_ASCII_GRAPHIC)
        chunk = before if compiled(SPACELESS).search(before) else ""
    if len(chunk) > LONGEST:
        stretches = compiled(_NATURAL_BREAK).sub(" ", chunk).split()
        return "" if any(len(stretch) > LONGEST for stretch in stretches) else chunk
    return chunk
