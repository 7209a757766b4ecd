"""Timing processes and calls. Run as a script, it times the command in its arguments."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

BABBLE = str(Path(sys.executable).with_name("babble"))
RUNS = 3  # of each import and each flood; the median is reported


def process(*command, database=""):
    """A whole process's seconds, peak megabytes and output."""
    # By way of a small process, since a child inherits the peak memory of its parent.
    done = subprocess.run(
        [sys.executable, "-I", __file__, *map(str, command)],
        env=os.environ | {"BABBLE_DB": str(database), "DISCORD_TOKEN": ""},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout)


def each(call, arguments):
    seconds = []
    for argument in arguments:
        start = time.perf_counter()
        call(argument)
        seconds.append(time.perf_counter() - start)
    return spread(seconds)


def spread(seconds):
    """The median and the 99th percentile, in milliseconds."""
    return 1000 * statistics.median(seconds), 1000 * sorted(seconds)[int(0.99 * len(seconds))]


if __name__ == "__main__":
    start = time.perf_counter()
    child = subprocess.run(sys.argv[1:], capture_output=True, stdin=subprocess.DEVNULL, text=True)
    seconds = time.perf_counter() - start
    if child.returncode:
        sys.exit(child.stderr)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6
    print(json.dumps({"seconds": seconds, "megabytes": megabytes, "output": child.stdout[-9999:]}))
