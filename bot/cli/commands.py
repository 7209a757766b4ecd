"""The list of commands."""

from collections import UserDict
from pkgutil import resolve_name
from typing import Any

import click

_COMMANDS = {
    "chat": "chat:chat",
    "run": "owner.running:run",
    "status": "owner.status:status",
    "doctor": "owner.checking:doctor",
    "say": "looking:say",
    "song": "writing:song",
    "story": "writing:story",
    "next": "looking:next_words",
    "stats": "looking:stats",
    "import": "files:import_files",
    "imports": "files:imports",
    "undo": "files:undo",
    "export": "files:export_text",
    "forget": "owner.operating:forget_text",
    "backup": "owner.backups:backup",
    "restore": "owner.backups:restore",
    "encrypt": "owner.operating:encrypt",
    "move": "owner.operating:move",
}


class _LoadedOnUse(UserDict[str, Any]):
    """So that no command waits for another's libraries, least of all a health check."""

    def __getitem__(self, name: str) -> Any:
        return resolve_name(f"bot.cli.{self.data[name]}")


@click.group(
    commands=_LoadedOnUse(_COMMANDS), context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="babble")
def babble() -> None:
    """A Discord bot that learns how a server talks and babbles it back.

    New here? Try `babble chat`. Settings come from the environment and from .env in this folder.
    Only `run` needs a token.
    """
