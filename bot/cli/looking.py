"""say, next and stats."""

import json
from dataclasses import asdict
from random import Random

import click

from bot.cli import servers
from bot.cli.console import SERVER_ID, database, note, server_option, show, source_option
from bot.engine.running.session import Session
from bot.engine.speaking import converse, explore, lyrics, speak
from bot.model import TERMINAL, Length, Place, Wildness, author_id

UNTAUGHT = "Nothing to say is learned yet, so this is from the built-in song lyrics."
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command()
@click.option("--seed", default="", metavar="TEXT", help="A word or a few to start with.")
@source_option
@click.option("--mix", default="", metavar="NAME", help="A second source to blend in.")
@click.option("--user", metavar="ID", help="Imitate this author.")
@click.option(
    "--lines", type=click.IntRange(1, speak.MOST_LINES), default=1, help="Lines in each result."
)
@click.option(
    "--wildness",
    type=click.Choice([each.value for each in Wildness]),
    default="normal",
    help="Tame makes more sense, and wild less.",
)
@click.option("--anywhere", is_flag=True, help="Let the seed stand anywhere in the line.")
@click.option("--length", type=click.Choice(["short", "long"]), help="By default, as the source's.")
@click.option("--reply-to", metavar="TEXT", help="Answer this, as if the bot were mentioned.")
@click.option("--channel", type=SERVER_ID, default=0, metavar="ID", help="Say what is heard there.")
@click.option("--count", type=click.IntRange(1), default=1, help="How many results.")
@click.option("--rng-seed", type=int, help="The same number gives the same results.")
@server_option
def say(
    seed: str,
    source: str,
    mix: str,
    user: str | None,
    lines: int,
    wildness: str,
    anywhere: bool,
    length: str | None,
    reply_to: str | None,
    channel: int,
    count: int,
    rng_seed: int | None,
    server: int,
) -> None:
    """Make up lines."""
    request = speak.Request(
        seed,
        source,
        mix,
        author_id(user),
        lines,
        Wildness(wildness),
        anywhere,
        Length(length or Length.USUAL),
    )
    if reply_to is not None and request != speak.Request(source=source):
        raise click.UsageError(
            "--reply-to cannot go with --seed, --mix, --user, --lines, --wildness, --anywhere or "
            "--length."
        )
    rng, place = Random(rng_seed), Place(channel)
    with database() if source in lyrics.NAMES else servers.working_in(server) as session:
        if reply_to is None:
            print_speeches(session, server, request, rng, count, place)
        else:
            for _ in range(count):
                show(session.call(converse.answer, server, place, reply_to, rng, source))


def print_speeches(
    session: Session,
    server: int,
    request: speak.Request,
    rng: Random,
    count: int = 1,
    place: Place = TERMINAL,
) -> None:
    for number in range(count):
        speech = session.call(speak.speak, server, place, request, rng)
        if not number and speech.untaught:
            note(UNTAUGHT)
        if not number and speech.seed_shortened:
            note(f"Those words were never seen in that order; the seed is “{speech.request.seed}”.")
        show("\n" * bool(number and request.lines > 1) + speech.text)


@click.command("next")
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@source_option
@json_option
@server_option
def next_words(words: tuple[str, ...], source: str, as_json: bool, server: int) -> None:
    """Show what follows one to three words."""
    with servers.working_in(server) as session:
        print_chart(session, server, source, " ".join(words), as_json)


def print_chart(
    session: Session, server: int, source: str, words: str, as_json: bool = False
) -> None:
    chart = session.call(
        explore.following, server, TERMINAL, source, words, None if as_json else 20
    )
    if as_json:
        show(json.dumps([vars(each) for each in chart.followers], ensure_ascii=False))
        return
    for bar, each in zip(chart.bars(), chart.followers, strict=True):
        show(f"{bar}  {each.word or '(end of line)'}")
    if others := chart.kinds - len(chart.followers):
        note(f"and {others:,} rarer; --json lists them all")


@click.command()
@source_option
@json_option
@server_option
def stats(source: str, as_json: bool, server: int) -> None:
    """Count what is learned and may be said in the whole server.

    That is messages, different words, and transitions: steps from one word to the next.
    """
    with servers.working_in(server) as session:
        print_stats(session, server, source, as_json)


def print_stats(session: Session, server: int, source: str, as_json: bool = False) -> None:
    known = asdict(session.call(explore.stats, server, TERMINAL, source))
    show(json.dumps(known) if as_json else "\n".join(f"{name}: {n:,}" for name, n in known.items()))
