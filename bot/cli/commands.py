"""The list of commands."""

import click

from bot.cli import chat, checking, files, looking, operating, writing


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="babble")
def babble() -> None:
    """A Discord bot that learns how a server talks and babbles it back.

    Settings come from the environment and from .env in this folder. Only `run` needs a token.
    """


for command in (
    operating.run,
    chat.chat,
    looking.say,
    writing.song,
    writing.story,
    looking.next_words,
    looking.stats,
    files.import_files,
    files.imports,
    files.undo,
    files.export_text,
    operating.forget_text,
    operating.backup,
    checking.doctor,
    operating.encrypt,
    operating.move,
):
    babble.add_command(command)
