"""What every benchmark shares. Each is a file here with `measure() -> list[Row]`."""

import contextlib
import fcntl
import functools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Peers that are no Python library, or need an environment of their own, are installed here.
PEERS = Path(os.environ.get("APEXE_PEERS", ROOT / ".peers"))


@dataclass
class Row:
    """One comparison, in seconds. It is met if `theirs / ours` reaches `target`."""

    measure: str
    ours: float
    against: str = ""
    theirs: float | None = None
    target: float | None = None

    @property
    def ratio(self):
        return self.theirs and self.theirs / self.ours


def race(contenders, rounds=30, batch=1):
    """Median seconds for each function in a dict. They take turns, so all meet the same noise."""
    samples = {name: [] for name in contenders}
    for run in contenders.values():
        run()
    for _ in range(rounds):
        for name, run in contenders.items():
            started = time.perf_counter()
            for _ in range(batch):
                run()
            samples[name].append((time.perf_counter() - started) / batch)
    return {name: statistics.median(times) for name, times in samples.items()}


def peer_venv(name, *requirements):
    """The `bin` folder of an environment that holds one peer."""
    folder = PEERS / name
    folder.mkdir(parents=True, exist_ok=True)
    # An editable install of ours goes stale when its dependencies or entry points change.
    stamp = repr(requirements) + (ROOT / "pyproject.toml").read_text() * ("-e" in requirements)
    with open(folder / "ready", "a+") as ready:
        fcntl.flock(ready, fcntl.LOCK_EX)
        if (folder / "ready").read_text() != stamp:
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            subprocess.run([folder / "bin/pip", "install", "-q", *requirements], check=True)
            (folder / "ready").write_text(stamp)
    return folder / "bin"


@functools.cache
def installed_apexe():
    """The `bin` folder of a plain install, as users have. An editable one starts more slowly."""
    folder = peer_venv("apexe", "-e", str(ROOT))
    subprocess.run(
        [folder / "pip", "install", "-q", "--no-deps", "--force-reinstall", ROOT], check=True
    )
    shutil.rmtree(ROOT / "build", ignore_errors=True)
    return folder


def peer_package(name, requirement):
    """The folder of programs of one peer from npm, or None without npm."""
    folder = PEERS / name
    if shutil.which("npm") and not folder.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, requirement], check=True)
    return folder / "node_modules/.bin" if folder.exists() else None


def process(*argv, **options):
    return lambda: subprocess.run(argv, check=True, capture_output=True, **options)


@contextlib.contextmanager
def scratch_project():
    """A throwaway HOME with a git project in it, which is the working folder meanwhile."""
    before, programs = dict(os.environ), installed_apexe()
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder).resolve() / "project"
        (project / "src").mkdir(parents=True)
        (project / "README.md").write_text("# A project\n")
        (project / "src/app.py").write_text("print('hello')\n")
        os.environ["HOME"] = str(project.parent)
        os.environ["PATH"] = f"{programs}{os.pathsep}{before['PATH']}"
        try:
            with contextlib.chdir(project):
                subprocess.run(["git", "init", "-q", "-b", "main"], check=True)
                yield project
        finally:
            os.environ.clear()
            os.environ.update(before)


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def table(rows):
    """The rows in Markdown."""
    lines = ["| measure | apexe | against | theirs | ratio | target |", "|---" * 6 + "|"]
    for row in rows:
        cells = [row.measure, duration(row.ours), row.against, "", "", ""]
        if row.theirs:
            cells[3:5] = duration(row.theirs), f"{row.ratio:.3g}x"
        if row.theirs and row.target:
            cells[5] = f"{row.target:.3g}x, {'met' if row.ratio >= row.target else 'MISSED'}"
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)
