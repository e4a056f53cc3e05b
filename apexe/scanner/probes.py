"""Asks a program about itself, where it can do little harm and cannot hang."""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import Iterator, Sequence

from apexe.core import signals
from apexe.core.call import Result
from apexe.runner.process import run_program

MAX_OUTPUT = 2**20
TIMEOUT = 10

_ENVIRONMENT = {"LC_ALL": "C.UTF-8", "TERM": "dumb", "NO_COLOR": "1", "COLUMNS": "200", "CI": "1"}
_ENVIRONMENT |= dict.fromkeys(("PAGER", "MANPAGER", "GIT_PAGER"), "cat")
_ENVIRONMENT |= dict.fromkeys(("EDITOR", "VISUAL", "BROWSER"), "false")
_ENVIRONMENT |= {"FILTER_BRANCH_SQUELCH_WARNING": "1", "GIT_TERMINAL_PROMPT": "0"}
# Version managers find their installations under the real home.
_TOOLCHAINS = {
    "RUSTUP_HOME": ".rustup",
    "PYENV_ROOT": ".pyenv",
    "RBENV_ROOT": ".rbenv",
    "ASDF_DATA_DIR": ".asdf",
}


class Prober:
    def __init__(self, scratch: str, timeout: float) -> None:
        self.scratch = scratch
        self.timeout = timeout
        self.turns = asyncio.Semaphore(2 * (os.cpu_count() or 1))
        path = ":".join(filter(os.path.isabs, os.environ.get("PATH", os.defpath).split(":")))
        self.env = _ENVIRONMENT | {"PATH": path, "HOME": f"{scratch}/home", "TMPDIR": scratch}
        for name, usual in _TOOLCHAINS.items():
            if os.path.isdir(folder := os.environ.get(name) or os.path.expanduser(f"~/{usual}")):
                self.env[name] = folder

    async def ask(self, name: str, argv: Sequence[str]) -> Result:
        """Raises Failed if it cannot be started, or does not end in time."""
        async with self.turns:
            signals.scan_probed.emit(name, argv=argv)
            folder = f"{self.scratch}/work"
            return await run_program(
                argv, cwd=folder, env=self.env, timeout=self.timeout, max_output=MAX_OUTPUT
            )


@contextlib.contextmanager
def prober(timeout: float = TIMEOUT) -> Iterator[Prober]:
    with tempfile.TemporaryDirectory(prefix="apexe-scan-", ignore_cleanup_errors=True) as scratch:
        # An empty repository, since some programs show their help only inside one.
        for folder in ("home", "work/.git/objects", "work/.git/refs"):
            os.makedirs(f"{scratch}/{folder}")
        with open(f"{scratch}/work/.git/HEAD", "w") as head:
            head.write("ref: refs/heads/main\n")
        yield Prober(scratch, timeout)
