"""import, imports, undo and export."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from bot import importers
from bot.cli.console import database, note, server_option, show
from bot.engine import chores, corpora, export
from bot.errors import BadFile
from bot.model import SERVER, Style
from bot.store import upkeep
from bot.store.connection import reading


def _source_name(_: click.Context, __: click.Parameter, name: str | None) -> str:
    return SERVER if name is None else corpora.corpus_name(name)


corpus_option = click.option(
    "--corpus", metavar="NAME", callback=_source_name, help="A corpus, not the server's own chain."
)


@click.command("import")
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE..."
)
@corpus_option
@click.option(
    "--layout", type=click.Choice(["lines", "prose"]), help="Overrule the guess for plain text."
)
@click.option(
    "--share", is_flag=True, help="Let the whole server hear a channel that is not public."
)
@click.option("--dry-run", is_flag=True, help="Only show what would be learned.")
@server_option
def import_files(
    paths: tuple[Path, ...],
    corpus: str,
    layout: str | None,
    share: bool,
    dry_run: bool,
    server: int,
) -> None:
    """Learn files and folders. Each file is learned whole or not at all."""
    found = importers.files(paths)
    run = chores.rehearse if dry_run else chores.transact
    failed = 0
    with database() as db:
        for path in found:
            upload = corpora.Upload(
                path, str(path), corpus, Style(layout) if layout else None, share
            )
            try:
                with _progress(path.name) as on_progress:
                    report = run(db, corpora.import_file, server, upload, on_progress)
            except BadFile as error:
                note(f"Error: {error}")
                failed += 1
                continue
            show(f"{path}: {report.summary()}")
            if report.unshared:
                note(
                    f"Not shared: the text of {len(report.unshared)} channel(s) not known to be "
                    "public is kept to those channels. To share it (never if it is "
                    "age-restricted), import again with --share."
                )
            elif share:
                note("The whole server can hear it.")
            if report.learned and not dry_run:
                note(
                    f"To take it back: babble undo {report.import_id}"
                    + f" --server {server}" * bool(server)
                )
        chores.finish(db)
    if dry_run:
        note("That was a dry run: nothing was learned.")
    if failed and len(found) > 1:
        note(f"{failed} of {len(found)} files could not be read; nothing of those was learned.")
    if failed:
        sys.exit(1)


@contextmanager
def _progress(label: str) -> Iterator[Callable[[float], None]]:
    shown = label if label.isprintable() else ""
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=1000, label=shown, file=sys.stderr, hidden=hidden) as bar:
        yield lambda share: bar.update(int(1000 * share) - bar.pos)


@click.command()
@server_option
def imports(server: int) -> None:
    """List the imports, with the numbers that undo takes."""
    with database() as db, reading(db):
        for each in corpora.imports(db, server):
            show(f"{each.id}\t{each.source}\t{each.messages:,} learned\t{each.file}".expandtabs())


@click.command()
@click.argument("number", type=click.IntRange(1, 1 << 62))
@server_option
def undo(number: int, server: int) -> None:
    """Unlearn one import. The file can be imported again afterwards."""
    with database() as db:
        show(f"Unlearned {chores.erase(db, corpora.undo_import, server, number):,}.")


@click.command("export")
@click.argument("path", required=False, type=click.Path(dir_okay=False, path_type=Path))
@corpus_option
@server_option
def export_text(path: Path | None, corpus: str, server: int) -> None:
    """Write learned text as JSON Lines, to a new file at PATH or to standard output."""
    with database() as db, reading(db):
        lines = export.export_source(db, server, corpus)
        if path is None:
            sys.stdout.buffer.writelines(lines)
            sys.stdout.buffer.flush()
            return
        with upkeep.new_file(path) as draft, draft.open("wb") as file:
            file.writelines(lines)
