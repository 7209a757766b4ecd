"""status."""

import sys
import time

import click

from bot import settings
from bot.cli.console import counted, show
from bot.cli.owner import pulse
from bot.cli.owner.pulse import Pulse
from bot.store.database import lock

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))


@click.command()
@click.option("--brief", is_flag=True, help="Leave out the servers, as for a health check.")
def status(brief: bool) -> None:
    """Show whether the bot is running, and its servers.

    Exits with 1 unless it is connected to Discord.
    """
    chosen = settings.load()
    is_running = lock.is_held(chosen.database.path)
    found = pulse.ask(chosen.database.path) if is_running else None
    if found:
        _print_pulse(found)
    elif is_running:
        show(
            "Babble is running, but does not answer. Unless it has only just started, or a "
            "restore is under way, restart it."
        )
    else:
        show("Babble is not running. `babble run` starts it.")
    if not brief:
        from bot.cli import servers  # it loads the whole engine

        servers.print_table(chosen, dict(found.servers) if found else {})
    sys.exit(0 if found and found.state == pulse.CONNECTED else 1)


def _print_pulse(found: Pulse) -> None:
    show(f"Babble is running, as process {found.pid}. It started {_moment(found.started)}.")
    states = {
        pulse.STARTING: "It is not connected yet: it is logging in, or upgrading its database.",
        pulse.CONNECTED: f"It has been connected to Discord since {_moment(found.since)}.",
        pulse.RECONNECTING: f"It is not connected: it lost Discord {_moment(found.since)}.",
        pulse.STOPPING: "It is stopping.",
    }
    show(states[found.state])
    show(f"Queued: {counted(found.queued, 'event')} waiting to be stored.")


def _moment(seconds: float) -> str:
    age = int(max(0, time.time() - seconds))
    unit, size = next((each for each in _UNITS if age >= 2 * each[1]), _UNITS[-1])
    clock = time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
    return f"{clock} ({counted(age // size, unit)} ago)"
