"""run."""

import click

from bot import settings
from bot.cli.owner import pulse
from bot.store.database import files, lock


@click.command()
def run() -> None:
    """Run the bot, until Ctrl-C or SIGTERM."""
    chosen = settings.load()
    database = chosen.database.path
    refusal = (
        f"Babble is already running on {database}, or is restoring it. `babble status` tells more."
    )
    with lock.held(database, refusal):
        # What a kill has left
        pulse.withdraw(database)
        files.discard_working_copy(database)
        _serve(chosen)


def _serve(chosen: settings.Settings) -> None:
    # Imported here, since discord.py takes a second to load, and --help loads this module.
    import asyncio

    from bot import client
    from bot.cli.owner import heap, logs
    from bot.cli.owner.watch import Watch

    async def serve() -> None:
        watch = Watch(chosen.database.path)
        async with watch.answering():
            await client.run(chosen, watch.follow)

    heap.share_among_threads()
    logs.start([chosen.token, chosen.database.key])
    asyncio.run(serve())
