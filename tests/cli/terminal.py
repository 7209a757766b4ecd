"""Using the command line as its owner does."""

import io
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import chdir, closing
from dataclasses import dataclass
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest

from bot.cli import main
from tests.loopback import environment

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or file modes")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's process limits")

DOG = "The brown dog jumped over the brown dog at the park."


def chatter(count: int, seed: int = 0) -> list[str]:
    """Different lines, which an export gives back as they are."""
    rng = Random(seed)
    words = [a + b + c for a in "bdfgklmp" for b in ("a", "ee", "o", "u") for c in "nrstz"]
    return [f"{' '.join(rng.choices(words, k=6))} n{seed}x{number}" for number in range(count)]


@dataclass(frozen=True)
class Result:
    code: int
    out: str
    err: str


class Terminal:
    """A folder with its own database. No token is ever set, so nothing can try Discord."""

    def __init__(self, folder: Path, **settings: str) -> None:
        folder.mkdir(exist_ok=True)
        self.folder, self.settings = folder, settings
        self.database = folder / settings.get("BABBLE_DB", "babble.db")

    def with_settings(self, **settings: str) -> "Terminal":
        return Terminal(self.folder, **self.settings | settings)

    def run(self, *arguments: object, typed: str = "") -> Result:
        """In this process, which is much quicker than starting one."""
        stdin, out, err = (io.TextIOWrapper(io.BytesIO(x)) for x in (typed.encode(), b"", b""))
        argv = ["babble", *map(str, arguments)]
        with (
            chdir(self.folder),
            patch.dict(os.environ, environment(self.folder, **self.settings), clear=True),
            patch.multiple(sys, argv=argv, stdin=stdin, stdout=out, stderr=err),
            pytest.raises(SystemExit) as ended,
        ):
            main()
        return Result(ended.value.code, _written(out), _written(err))

    def ok(self, *arguments: object, typed: str = "") -> str:
        result = self.run(*arguments, typed=typed)
        assert result.code == 0, result
        return result.out

    def refused(self, *arguments: object) -> str:
        """The one line of an error."""
        result = self.run(*arguments)
        assert (result.code, result.out, result.err.count("\n")) == (1, "", 1), result
        return result.err

    def start(
        self, *arguments: object, first: str = "", **options: object
    ) -> subprocess.Popen[bytes]:
        """In a process of its own, which runs the code in `first` before the command."""
        return subprocess.Popen(
            [
                sys.executable,
                "-c",
                f"{first}\nfrom bot.cli import main; main()",
                *map(str, arguments),
            ],
            cwd=self.folder,
            env=environment(self.folder, **self.settings),
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options,
        )

    def answering(self, answer: bytes, *arguments: object) -> bytes:
        """Run a command in a terminal where this is typed. Returns its standard error."""
        keyboard, terminal = os.openpty()
        os.write(keyboard, answer)
        with self.start(*arguments, stdin=terminal) as child:
            asked = child.communicate()[1]
        os.close(keyboard)
        os.close(terminal)
        return asked

    def write(self, name: str, texts: list[str], **fields: object) -> str:
        lines = (json.dumps({"text": text, **fields}) + "\n" for text in texts)
        (self.folder / name).write_text("".join(lines), "utf-8")
        return name

    def teach(self, texts: list[str], *arguments: object, **fields: object) -> str:
        return self.ok("import", self.write("taught.jsonl", texts, **fields), *arguments)

    def stats(self, *arguments: object) -> dict[str, int]:
        return json.loads(self.ok("stats", "--json", *arguments))

    def texts(self, *arguments: object) -> list[str]:
        """What is stored, sorted."""
        lines = self.ok("export", *arguments).splitlines()
        return sorted(json.loads(line)["text"] for line in lines)

    def sql(self, statement: str) -> list[tuple]:
        with closing(sqlite3.connect(self.database, isolation_level=None)) as db:
            return db.execute(statement).fetchall()


def _written(stream: io.TextIOWrapper) -> str:
    stream.flush()
    return stream.buffer.getvalue().decode().replace("\r\n", "\n")
