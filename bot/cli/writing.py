"""song and story."""

from random import Random

import click

from bot.cli import looking, servers
from bot.cli.console import SERVER_ID, database, note, server_option, show, source_option
from bot.engine.speaking import lyrics, writing
from bot.engine.speaking.writing import Form, Order, Written
from bot.model import Place


def _command(form: Form, about: str, about_the_seed: str) -> click.Command:
    @click.command(form.value, help=about)
    @click.option("--seed", default="", metavar="TEXT", help=about_the_seed)
    @source_option
    @click.option("--channel", type=SERVER_ID, default=0, metavar="ID", help="As if asked there.")
    @click.option("--rng-seed", type=int, help="The same number gives the same result.")
    @server_option
    def write(seed: str, source: str, channel: int, rng_seed: int | None, server: int) -> None:
        order, rng = Order(form, source, seed), Random(rng_seed)
        with database() if source in lyrics.NAMES else servers.working_in(server) as session:
            print_piece(session.call(writing.write, server, Place(channel), order, rng))

    return write


def print_piece(written: Written) -> None:
    if written.untaught:
        note(looking.UNTAUGHT)
    if written.seed_shortened:
        note("Those words were never seen in that order, so only a part of them was used.")
    show(written.piece.text)


song = _command(Form.SONG, "Write a song.", "A word or a few for the chorus.")
story = _command(Form.STORY, "Write a story.", "Who or what it is about.")
