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
from bot.text.secrets import holds_secret, without_secrets

# Closing the gap that a secret leaves can form another. A text that keeps doing so is all dropped.
_MOST_ROUNDS = 6
_MARKER_STARTS = " #->*•0123456789"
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
# As in Discord's longest message. A request reads whole lines, so a file's longer ones are cut.
LONGEST_LINE = 4_000
_LINE = re.compile(rf".{{1,{LONGEST_LINE}}}(?![^ \n])|.{{{LONGEST_LINE}}}")
_ODD_SPACE = re.compile(r"[^\S \n]")
_NATURAL_BREAK = rf"{SPACELESS}|{EMOJI}|{CUSTOM_EMOJI}"


def clean(text: str) -> str:
    """The learnable part of a message, its lines separated by "\\n". Idempotent."""
    text = _cleaned(text)
    return _wrapped(text) if len(text) > LONGEST_LINE else text


def _wrapped(text: str) -> str:
    lines = _LINE.findall(text)
    return text if len(lines) == text.count("\n") + 1 else _cleaned("\n".join(lines))


def _cleaned(text: str) -> str:
    text = _tidy(text)
    rounds = 0
    while holds_secret(text):
        rounds += 1
        text = _tidy(without_secrets(text)) if rounds <= _MOST_ROUNDS else ""
    return text


def _tidy(text: str) -> str:
    printable = text.isprintable()
    # Most messages end here. All else that is removed needs one of these four characters.
    if (
        printable
        and text.isascii()
        and not ("/" in text or "@" in text or "`" in text or "|" in text)
        and text[:1] not in _MARKER_STARTS
        and "  " not in text
        and not ("." in text and ("w." in text or "W." in text) and may_hold_link(text))
        and (len(text) <= LONGEST or not _may_hold_long_chunk(text))
    ):
        return text.rstrip()
    if not (printable or text.replace("\n", "").isprintable()):
        text = _drop_invisible(text)
    if "](" in text:
        text = compiled(_MASKED_LINK).sub(r"\1", text)
    if not text.isascii():
        text = normalize("NFC", text)
    if "||" in text:
        text = _drop_spoilers(text)
    if "```" in text:
        text = compiled(_CODE_BLOCK).sub("\n", text)
    if "\n" not in text:
        return _clean_line(text)
    return "\n".join(filter(None, map(_clean_line, text.split("\n"))))


def _may_hold_long_chunk(text: str) -> bool:
    start = 0
    while len(text) - start > LONGEST:
        if not (start := text.rfind(" ", start, start + LONGEST + 1) + 1):
            return True
    return False


def _drop_invisible(text: str) -> str:
    text = "\n".join(text.replace(HELD_SPACE, " ").splitlines())
    text = compiled(f"{_ANSI_ESCAPE}|{_INVISIBLE}").sub("", text)
    return _ODD_SPACE.sub(" ", text)


def _drop_spoilers(text: str) -> str:
    parts = text.split("||")
    if len(parts) == 2:
        return parts[0] if parts[1][:1].strip() else text
    # Code, escapes and extra bars change which bars Discord pairs, so then all between them goes.
    if len(parts) % 2 == 0 or "`" in text or "\\" in text or "|||" in text:
        return f"{parts[0]} {parts[-1].removeprefix('|')}"
    return " ".join(parts[::2])


def _clean_line(line: str) -> str:
    if may_hold_link(line) or (len(line) > LONGEST and _may_hold_long_chunk(line)):
        chunks = [
            chunk if chunk.isalnum() and len(chunk) <= LONGEST else _clean_chunk(chunk)
            for chunk in line.split()
        ]
        line = " ".join(filter(None, chunks))
    else:
        line = " ".join(line.split()) if "  " in line else line.strip()
    if "</" in line:
        line = compiled(_COMMAND).sub(lambda found: found[0].replace(" ", HELD_SPACE), line)
    return _LINE_MARKERS.sub("", line, count=1) if line[:1] in _MARKER_STARTS else line


def _clean_chunk(chunk: str) -> str:
    if chunk.startswith("https://"):  # the usual link, which needs no search
        return ""
    if (start := link_start(chunk)) is not None:
        # Without spaces, a whole sentence can share the link's chunk.
        before = chunk[:start].rstrip(_ASCII_GRAPHIC)
        chunk = before if compiled(SPACELESS).search(before) else ""
    if len(chunk) > LONGEST:
        stretches = compiled(_NATURAL_BREAK).sub(" ", chunk).split()
        return "" if any(len(stretch) > LONGEST for stretch in stretches) else chunk
    return chunk
