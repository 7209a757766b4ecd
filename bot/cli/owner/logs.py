"""The bot's log, which holds no secret and nothing that a member wrote."""

import logging
import sys
import traceback
from types import TracebackType

from bot.errors import StoreError

ExcInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class Discreet(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = [secret for secret in secrets if secret]

    def format(self, record: logging.LogRecord) -> str:
        if record.name == "asyncio":  # its later lines quote a failed task's exception
            record.msg, record.args = record.getMessage().partition("\n")[0], None
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text

    def formatException(self, ei: ExcInfo) -> str:
        """Where it happened and its kind, but not its text, which may quote a message."""
        error = ei[1]
        if isinstance(error, StoreError):
            return str(error)
        codes = [
            getattr(error, name, None) for name in ("status", "code", "errno", "sqlite_errorcode")
        ]
        numbers = " ".join(str(code) for code in codes if isinstance(code, int))
        return "".join(traceback.format_tb(ei[2])) + f"{type(error).__name__} {numbers}".strip()


def start(secrets: list[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet(secrets))
    # Never DEBUG: at that level discord.py and aiosqlite log what members write.
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    sys.excepthook = lambda *error: logging.critical("Stopped by a bug", exc_info=error)
    logging.getLogger("discord").setLevel(logging.WARNING)
    logging.getLogger("discord.client").addFilter(lambda record: "voice" not in record.getMessage())
