"""Settings, from the environment and from `.env` in the working directory."""

import io
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bot.errors import BabbleError
from bot.model import LATEST
from bot.store.database.connection import Location

_SWITCH = {"true": True, "yes": True, "on": True, "1": True}
_SWITCH |= {"false": False, "no": False, "off": False, "0": False}
_NAMES = (
    *("DB", "DB_KEY", "PRIVACY_URL", "READ_MESSAGES", "COOLDOWN", "QUOTA_MB"),
    *("SERVERS", "SHARD_COUNT", "SHARD_IDS"),
)


@dataclass(frozen=True)
class Settings:
    database: Location
    token: str = field(default="", repr=False)
    read_messages: bool = True
    privacy_url: str = ""
    cooldown: float = 15.0  # seconds in which a member gets five lines
    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None
    quota: float = 1_000e6  # bytes for each server, which hold some eight million messages
    servers: frozenset[int] = frozenset()  # the only ones that the bot stays in, if any are listed


def load() -> Settings:
    for name in os.environ:
        _check_name(name.upper(), f"{name}, in the environment")
    given = {name.upper(): value.strip() for name, value in (_dotenv() | os.environ).items()}
    values = {name: value for name, value in given.items() if value}
    read_messages = _SWITCH.get(values.get("BABBLE_READ_MESSAGES", "true").lower())
    if read_messages is None:
        raise BabbleError("BABBLE_READ_MESSAGES must be true or false.")
    privacy_url = values.get("BABBLE_PRIVACY_URL", "")
    if privacy_url and not privacy_url.startswith(("https://", "http://")):
        raise BabbleError("BABBLE_PRIVACY_URL must start with https://")
    return Settings(
        Location(_database(values), values.get("BABBLE_DB_KEY", "")),
        values.get("DISCORD_TOKEN", ""),
        read_messages,
        privacy_url,
        _amount(values, "BABBLE_COOLDOWN", "seconds, such as 15 or 2.5", Settings.cooldown),
        *_shards(values),
        _amount(values, "BABBLE_QUOTA_MB", "megabytes, such as 1000", Settings.quota / 1e6) * 1e6
        or math.inf,
        _servers(values.get("BABBLE_SERVERS", "")),
    )


def _check_name(name: str, place: str) -> None:
    """Passing over a misspelled BABBLE_DB_KEY would leave a new database in the clear."""
    if (
        name.startswith("BABBLE")
        and name != "BABBLE"
        and name.removeprefix("BABBLE_") not in _NAMES
    ):
        known = ", ".join(f"BABBLE_{each}" for each in _NAMES)
        raise BabbleError(f"{place}: there is no such setting. Choose from {known}.")


def _dotenv() -> dict[str, str]:
    path = Path(".env")
    if not (path.is_file() and path.stat().st_size):
        return {}
    from dotenv.parser import parse_stream

    from bot.importers.inputs import encoding_of

    try:
        data = path.read_bytes()
        text = data.decode(encoding_of(data) or "utf-8")
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not text"
        raise BabbleError(f"Cannot read .env: {cause}.") from None
    values = {}
    for line in parse_stream(io.StringIO(text, newline=None)):
        written = line.original.string  # it starts with the blank lines before it
        blank_lines = written.removesuffix(written.lstrip()).count("\n")
        place = f".env, line {line.original.line + blank_lines}"
        # Passing over a bad line could drop the key, and a new database would be left in the clear.
        if line.error or (line.key and line.value is None):
            raise BabbleError(f"{place}: write it as NAME=value.")
        name = (line.key or "").upper()
        _check_name(name, place)
        if name:
            values[name] = line.value or ""
    return values


def _database(values: Mapping[str, str]) -> Path:
    if path := values.get("BABBLE_DB"):
        if not path.isprintable():
            raise BabbleError("BABBLE_DB: put a path with backslashes in single quotes, or none.")
        file = Path(os.path.expanduser(path))  # noqa: PTH111  (Path's raises for "~typo")
        if file.is_dir():
            raise BabbleError(f"BABBLE_DB is a folder. Name a file, such as {file / 'babble.db'}")
        return file
    from platformdirs import user_data_path

    return user_data_path("babble", appauthor=False) / "babble.db"


def _amount(values: Mapping[str, str], name: str, unit: str, default: float) -> float:
    try:
        amount = float(values.get(name, default))
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise BabbleError(f"{name} must be a number of {unit}.")
    return amount


def _servers(value: str) -> frozenset[int]:
    listed = value.replace(",", " ").split()
    if value and not (listed and all(map(_is_id, listed))):
        raise BabbleError(
            "BABBLE_SERVERS must be server ids with commas between them, such as "
            "123456789012345678,234567890123456789. Without it, `babble status` lists the ids."
        )
    return frozenset(map(int, listed))


def _is_id(text: str) -> bool:
    return text.isdecimal() and len(text) <= len(str(LATEST)) and 0 < int(text) <= LATEST


def _shards(values: Mapping[str, str]) -> tuple[int | None, tuple[int, ...] | None]:
    count, ids = values.get("BABBLE_SHARD_COUNT"), values.get("BABBLE_SHARD_IDS", "")
    if count is None and not ids:
        return None, None
    if count is None or not count.isdecimal() or int(count) < 1:
        raise BabbleError("BABBLE_SHARD_COUNT must be the number of shards in all processes.")
    listed = ids.replace(",", " ").split()
    if not all(each.isdecimal() and int(each) < int(count) for each in listed):
        raise BabbleError(f"BABBLE_SHARD_IDS must be numbers below {count}, such as 0,1.")
    return int(count), tuple(sorted(set(map(int, listed)))) or None
