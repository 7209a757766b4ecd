"""import, imports, undo and export."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from bot import importers
from bot.cli import servers
from bot.cli.console import counted, database, note, server_option, show
from bot.engine import overview
from bot.engine.learning import corpora, export, importing, staging
from bot.engine.running.session import Session
from bot.errors import BabbleError, BadFile
from bot.model import LOCAL_SERVER, SERVER, Style
from bot.store.database.files import new_file


def _source_name(_: click.Context, __: click.Parameter, name: str | None) -> str:
    return SERVER if name is None else corpora.corpus_name(name)


corpus_option = click.option(
    "--corpus",
    metavar="NAME",
    callback=_source_name,
    help="A named collection of text, kept apart from the server's own talk.",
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
@click.option("--new-server", is_flag=True, help="The bot has yet to be invited to that server.")
def import_files(
    paths: tuple[Path, ...],
    corpus: str,
    layout: str | None,
    share: bool,
    field: str,
    dry_run: bool,
    server: int,
    new_server: bool,
) -> None:
    """Learn from files and folders.

    Each file is learned whole or not at all.
    """
    # Imported here, so that the other commands start sooner.
    from bot.cli.cores import counting_for

    found = importers.files(paths)
    failed = 0
    with counting_for(found) as counting, database() as session:
        _check_server(session, server, new_server)
        session.call(staging.discard_abandoned, server)
        for path in found:
            file = importing.File(
                path, str(path), corpus, Style(layout) if layout else None, field, share, dry_run
            )
            try:
                with _progress(path.name) as on_progress:
                    report = importing.import_file(
                        session, server, file, counting=counting, on_progress=on_progress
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


def _check_server(session: Session, server: int, is_new: bool) -> None:
    """Before the bot's first start any id will do, since none is known."""
    is_known = server in session.call(overview.known_servers, LOCAL_SERVER)
    doubt = servers.doubt(session, server)
    if server == LOCAL_SERVER or is_known or is_new:
        if doubt:
            note(doubt)
    elif servers.has_been_to_discord(session):
        raise BabbleError(f"{doubt} If the id is right, add --new-server.")
    else:
        note(f"The bot has not been in any server yet, so check the id {server} yourself.")


def _print_report(report: importing.Report, file: importing.File, server: int) -> None:
    show(f"{file.name}: {report.summary()}")
    for sample in report.samples:
        show(f"  > {sample}")
    if report.other_style:
        note(report.style_note())
    if report.unshared:
        note(
            f"Not shared: it holds text from {counted(report.unshared, 'channel')} not known to be "
            "public, which is said only to those who can read it there. To share it with the whole "
            "server, import again with --share. Age-restricted text is never shared."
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
    with servers.working_in(server) as session:
        found = session.call(corpora.imported, server)
    for each in found:
        show(f"{each.number}\t{each.source}\t{each.messages:,} learned\t{each.file}".expandtabs())
    if not found:
        note("Nothing has been imported into this server.")


@click.command()
@click.argument("number", type=click.IntRange(1, 1 << 62))
@server_option
def undo(number: int, server: int) -> None:
    """Unlearn one import.

    `babble imports` lists the numbers. The file can be imported again afterwards.
    """
    with servers.working_in(server) as session:
        gone = session.call(corpora.undo_import, server, number)
    show(f"Unlearned {counted(gone, 'message')} of import {number}.")


@click.command("export")
@click.argument("path", required=False, type=click.Path(dir_okay=False, path_type=Path))
@corpus_option
@server_option
def export_text(path: Path | None, corpus: str, server: int) -> None:
    """Write learned text as JSON Lines.

    It goes to a new file at PATH, or to standard output.
    """
    with servers.working_in(server) as session:
        if (path or server == LOCAL_SERVER) and _is_empty_by_mistake(session, server):
            raise BabbleError("There is nothing to export.")
        if path is None:
            session.call(export.export_source, server, corpus, sys.stdout.buffer.write)
            sys.stdout.buffer.flush()
            return
        with new_file(path) as draft, draft.open("wb") as file:
            session.call(export.export_source, server, corpus, file.write)
        note(f"Saved {path}")


def _is_empty_by_mistake(session: Session, server: int) -> bool:
    in_doubt = servers.has_been_to_discord(session) and servers.doubt(session, server)
    return bool(in_doubt) and not session.call(overview.holdings, server).messages
