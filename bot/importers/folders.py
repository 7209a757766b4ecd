"""Which files of a folder are worth importing."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from bot.errors import BadFile

_MEDIA = re.compile(
    r"\.(png|jpe?g|gif|webp|avif|heic|bmp|ico|svg|tiff?|mp[34]|m4[av]|ogg|opus|wav|flac|aac"
    r"|webm|mov|mkv|avi|woff2?|[ot]tf|css|js)$|^(thumbs\.db|desktop\.ini|__macosx)$",
    re.IGNORECASE,
)
# DiscordChatExporter saves members' attachments beside the export.
_ATTACHMENTS = re.compile(r"\.(json|csv|html|txt)_Files$")
_PACKAGE_MESSAGES = ("messages.json", "messages.csv")
_EMPTY_EXPORT = 40  # bytes: "[]", or the header row alone


def files(paths: Iterable[Path]) -> list[Path]:
    """The given files, and what the given folders hold, each once."""
    found: dict[str, Path] = {}
    for path in paths:
        try:
            inside = [path]
            if path.is_dir():
                inside = list(_walk(path, in_package=_is_inside_package(path)))
        except OSError as error:
            raise BadFile(f"{error.filename}: cannot be read ({error.strerror}).") from None
        if not inside:
            raise BadFile(f"{path}: there is nothing to import in this folder.")
        for file in inside:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _walk(folder: Path, *, in_package: bool) -> Iterator[Path]:
    in_package = in_package or _is_package(folder) or _is_package_part(folder)
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith(".") or _MEDIA.search(entry.name):
            continue
        if entry.is_dir():
            if not entry.is_symlink() and not _ATTACHMENTS.search(entry.name):
                yield from _walk(entry, in_package=in_package)
        elif entry.is_file() and (not in_package or _is_server_chat(entry)):
            yield entry


def _is_inside_package(folder: Path) -> bool:
    with suppress(PermissionError):
        return any(map(_is_package, folder.resolve().parents[:2]))
    return False


def _is_package(folder: Path) -> bool:
    """A data package's folder names are translated, so it is known by what they hold."""
    marks = (
        (folder / "README.txt").is_file(),
        any(folder.glob("*/user.json")),
        any(_has_channels(index.parent) for index in folder.glob("*/index.json")),
    )
    return sum(marks) >= 2


def _is_package_part(folder: Path) -> bool:
    """The account, the messages, or one channel of them, moved out of the package."""
    is_channel = (folder / "channel.json").is_file() and any(folder.glob("messages.*"))
    return is_channel or (folder / "user.json").is_file() or _has_channels(folder)


def _has_channels(folder: Path) -> bool:
    return (folder / "index.json").is_file() and any(folder.glob("*/channel.json"))


def _is_server_chat(file: Path) -> bool:
    if file.name not in _PACKAGE_MESSAGES or file.stat().st_size < _EMPTY_EXPORT:
        return False
    channel = file.with_name("channel.json")
    return not (channel.is_file() and re.search(rb'"recipients"|DM"', channel.read_bytes()))
