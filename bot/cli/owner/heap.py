"""Keeping the running bot small."""

import ctypes
import platform

_M_ARENA_MAX = -8  # from glibc's malloc.h


def share_among_threads() -> None:
    """Call it before any thread starts.

    glibc gives each thread a heap, and what one frees is of no use to the others. Reading, writing
    and importing have a thread each, so their peaks would add up: to half as much again.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
