"""The manual and /help keep up with the commands and the tables."""

import re
from pathlib import Path

import click
from discord import app_commands

from bot.cli.commands import babble

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs" / "commands.md").read_text("utf-8")


def rows_about(command):
    rows = [row for row in REFERENCE.splitlines() if row.startswith(f"| `{command}`")]
    assert rows, f"{command} is not documented"
    return " ".join(rows)


async def test_every_slash_command_and_option_is_documented(world):
    for command in world.bot.tree.walk_commands():
        if isinstance(command, app_commands.Command):
            rows = rows_about(f"/{command.qualified_name}")
            for option in command.parameters:
                assert f"`{option.name}" in rows


def test_every_terminal_command_and_flag_is_documented():
    for name, command in babble.commands.items():
        rows = rows_about(f"babble {name}")
        for option in command.params:
            assert not isinstance(option, click.Option) or f"`{option.opts[0]}" in rows


async def test_help_names_every_command(world, new_server):
    reply = await new_server.run("help", by=new_server.member)
    assert reply.ephemeral
    for command in world.bot.tree.get_commands():
        assert command.name in reply.content or command.name == "help"


def test_the_privacy_page_lists_every_table():
    schema = (ROOT / "bot" / "store" / "schema.sql").read_text("utf-8")
    page = (ROOT / "docs" / "privacy.md").read_text("utf-8")
    listed = " ".join(row.split("|")[1] for row in page.splitlines() if row.startswith("| `"))
    for table in re.findall(r"CREATE TABLE (\w+)", schema):
        assert f"`{table}`" in listed
