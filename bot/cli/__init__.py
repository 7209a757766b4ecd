"""The `babble` command."""

import gc
import os
import sys

from bot.errors import BabbleError

GC_THRESHOLD = 20_000  # learning and speaking make many objects, and almost no cycles


def main() -> None:
    # Babble does no linear algebra, and starting a thread for each core slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(GC_THRESHOLD)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # on Windows a pipe is not UTF-8 by default
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _run()
    except KeyboardInterrupt:  # while loading; click words any later one
        sys.exit(1)


def _run() -> None:
    from bot.cli.commands import babble
    from bot.cli.console import note

    try:
        babble()
    except BabbleError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        note(f"Error: {error.filename or 'output'}: {error.strerror or error}")
        sys.stdout = None  # or Python would try to write what is left of it, and fail again
        sys.exit(1)
