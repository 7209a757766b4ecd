"""import, imports, undo and export."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from bot import importers
from bot.cli.console import database, note, server_option, show
from bot.engine.learning import corpora, export, importing, staging
from bot.errors import BadFile
from bot.model import SERVER, Style
from bot.store.files import new_file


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
@click.option("--field", default="", metavar="NAME", help="The column or key that holds the text.")
@click.option("--dry-run", is_flag=True, help="Only show what would be learned.")
@server_option
def import_files(
    paths: tuple[Path, ...],
    corpus: str,
    layout: str | None,
    share: bool,
    field: str,
    dry_run: bool,
    server: int,
) -> None:
    """Learn files and folders. Each file is learned whole or not at all."""
    # Imported here, so that the other commands start sooner.
    from bot.cli.cores import Workers

    found = importers.files(paths)
    failed = 0
    with database() as session, Workers() as workers:
        session.call(staging.discard_abandoned, server)
        for path in found:
            file = importing.File(
                path, str(path), corpus, Style(layout) if layout else None, field, share, dry_run
            )
            try:
                with _progress(path.name) as on_progress:
                    report = importing.import_file(
                        session, server, file, counting=workers.count, on_progress=on_progress
                    )
            except BadFile as error:
                note(f"Error: {error}")
                failed += 1
            else:
                _print_report(report, file, server)
    if dry_run:
        note("That was a dry run: nothing was learned.")
    if failed and len(found) > 1:
        note(f"{failed} of {len(found)} files could not be read; nothing of those was learned.")
    if failed:
        sys.exit(1)


def _print_report(report: importing.Report, file: importing.File, server: int) -> None:
    show(f"{file.name}: {report.summary()}")
    for sample in report.samples:
        show(f"  > {sample}")
    if report.other_style:
        note(report.style_note())
    if report.unshared:
        note(
            f"Not shared: the text of {report.unshared} channel(s) not known to be public is kept "
            "to their readers. To share it (never if it is age-restricted), import again with "
            "--share."
        )
    elif file.share:
        note("The whole server can hear it.")
    if report.learned and not file.dry_run:
        where = f" --server {server}" if server else ""
        note(f"To take it back: babble undo {report.number}{where}")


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
    with database() as session:
        for each in session.call(corpora.imported, server):
            show(
                f"{each.number}\t{each.source}\t{each.messages:,} learned\t{each.file}".expandtabs()
            )


@click.command()
@click.argument("number", type=click.IntRange(1, 1 << 62))
@server_option
def undo(number: int, server: int) -> None:
    """Unlearn one import. The file can be imported again afterwards."""
    with database() as session:
        show(f"Unlearned {session.call(corpora.undo_import, server, number):,}.")


@click.command("export")
@click.argument("path", required=False, type=click.Path(dir_okay=False, path_type=Path))
@corpus_option
@server_option
def export_text(path: Path | None, corpus: str, server: int) -> None:
    """Write learned text as JSON Lines, to a new file at PATH or to standard output."""
    with database() as session:
        if path is None:
            session.call(export.export_source, server, corpus, sys.stdout.buffer.write)
            sys.stdout.buffer.flush()
            return
        with new_file(path) as draft, draft.open("wb") as file:
            session.call(export.export_source, server, corpus, file.write)
