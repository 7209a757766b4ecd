"""A child process with its output, and waiting for conditions."""

import asyncio
import inspect
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

PATIENCE = 90  # seconds; only a failure waits this long
_ROOT = Path(__file__).parents[2]


async def until(condition: Callable[[], object], patience: float = PATIENCE) -> None:
    """Wait for a plain or async function to give something true."""
    async with asyncio.timeout(patience):
        while not (await met if inspect.isawaitable(met := condition()) else met):
            await asyncio.sleep(0.02)


def environment(folder: Path, **settings: str) -> dict[str, str]:
    """For this checkout's code and a database in `folder`, with none of the user's own settings."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("BABBLE_", "DISCORD_"))}
    return inherited | {"PYTHONPATH": str(_ROOT), "BABBLE_DB": str(folder / "babble.db")} | settings


class Process:
    def __init__(self, command: list[str], folder: Path, settings: dict[str, str]) -> None:
        handle, name = tempfile.mkstemp(".log", dir=folder)
        self._log = Path(name)
        self._child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment(folder, **settings),
            stdin=subprocess.DEVNULL,
            stdout=handle,
            stderr=handle,
        )
        os.close(handle)
        self.pid = self._child.pid

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def log(self) -> str:
        """Standard output and standard error so far."""
        return self._log.read_text("utf-8", "replace")

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    async def logged(self, text: str) -> None:
        await until(lambda: text in self.log or not self.running)
        assert text in self.log, self.log

    async def ended(self) -> int:
        await until(lambda: not self.running)
        return self._child.returncode

    def signal(self, number: int) -> None:
        self._child.send_signal(number)

    async def stop(self) -> int:
        self._child.terminate()
        return await self.ended()

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()
