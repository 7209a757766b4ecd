"""Which files of a folder are worth importing."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from bot.errors import BadFile
from bot.importers.inputs import unreadable

MEDIA = re.compile(
    r"\.(png|jpe?g|gif|webp|avif|heic|bmp|ico|svg|tiff?|mp[34]|m4[av]|ogg|opus|wav|flac|aac"
    r"|webm|mov|mkv|avi|woff2?|[ot]tf|css|js|vcf)$|^(thumbs\.db|desktop\.ini|__macosx)$",
    re.IGNORECASE,
)
# DiscordChatExporter saves members' attachments beside the export.
_ATTACHMENTS = re.compile(r"\.(json|csv|html|txt)_Files$")
_PACKAGE_MESSAGES = ("messages.json", "messages.csv")
_DIRECT_TYPES = ("DM", "GROUP_DM", 1, 3)
_EMPTY_EXPORT = 40  # bytes: "[]", or the header row alone
_TWEETS = re.compile(r"tweets?(-part\d+)?\.js")
_TELEGRAM_START = re.compile(rb'\s*\{\s*"(name|about)"\s*:')


def files(paths: Iterable[Path]) -> list[Path]:
    """The given files, and what the given folders hold, each once."""
    found: dict[str, Path] = {}
    for path in paths:
        try:
            inside = [path]
            if path.is_dir():
                inside = list(_walk(path, in_package=_is_inside_package(path)))
        except OSError as error:
            raise unreadable(error.filename, error) from None
        if not inside:
            raise BadFile(f"{path}: there is nothing to import in this folder.")
        for file in inside:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _walk(folder: Path, *, in_package: bool) -> Iterator[Path]:
    in_package = in_package or _is_package(folder) or _is_package_part(folder)
    if not in_package and (posts := _posts_of_archive(folder)) is not None:
        yield from sorted(posts)
        return
    for entry in sorted(folder.iterdir()):
        is_media = MEDIA.search(entry.name) and not _TWEETS.fullmatch(entry.name)
        if entry.name.startswith(".") or is_media:
            continue
        if entry.is_dir():
            if not entry.is_symlink() and not _ATTACHMENTS.search(entry.name):
                yield from _walk(entry, in_package=in_package)
        elif entry.is_file() and (not in_package or _is_server_chat(entry)):
            yield entry


def _posts_of_archive(folder: Path) -> list[Path] | None:
    """If this is another service's archive: its talk, without private chats and account data."""
    for data in folder, folder / "data":
        if (data / "account.js").is_file():  # Twitter
            return [file for file in data.iterdir() if _TWEETS.fullmatch(file.name)]
    if (folder / "actor.json").is_file():  # Mastodon
        return list(folder.glob("outbox.json"))
    if (folder / "channels.json").is_file() and (folder / "users.json").is_file():  # Slack
        listed = _json(folder / "channels.json")
        channels = listed if isinstance(listed, list) else []
        public = [channel.get("name") for channel in channels if isinstance(channel, dict)]
        return [day for day in folder.glob("*/*.json") if day.parent.name in public]
    if (result := folder / "result.json").is_file():
        with result.open("rb") as file:
            if _TELEGRAM_START.match(file.read(100)):
                return [result]
    return None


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
    about = file.with_name("channel.json")
    channel = _json(about) if about.is_file() else {}
    return isinstance(channel, dict) and not (
        "recipients" in channel or channel.get("type") in _DIRECT_TYPES
    )


def _json(file: Path) -> object:
    try:
        return json.loads(file.read_bytes())
    except (ValueError, RecursionError):
        raise BadFile(
            f"{file}: not valid JSON, so it is not known which chats are private."
        ) from None
