"""Every test gets a throwaway HOME. `project` adds a small git project, and starts there."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

FILES = {
    ".ssh/id_ed25519": "not a real key\n",
    ".bashrc": "",
    "notes/todo.txt": "water the plants\n",
    "project/README.md": "# A project\n",
    "project/.env": "TOKEN=not-a-real-token\n",
    "project/src/app.py": "print('hello')\n",
}


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    root = tmp_path_factory.mktemp("user").resolve()
    for name in ("home", "tmp"):
        (root / name).mkdir()
    for name in list(os.environ):
        if name.startswith(("APEXE_", "XDG_", "GIT_")) or name == "RUST_LOG":
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(root / "home"))
    monkeypatch.setenv("TMPDIR", str(root / "tmp"))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(root / "home")
    return root / "home"


@pytest.fixture
def project(home, monkeypatch):
    for name, text in FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    (home / "project/keys").symlink_to(home / ".ssh")
    monkeypatch.chdir(home / "project")
    subprocess.run(["git", "init", "-q", "--template=", "-b", "main"], check=True)
    return home / "project"


@pytest.fixture
def apexe():
    """Runs the installed command, and fails on a traceback."""

    def run(*words, stdin="", **options):
        argv = ["apexe", *map(str, words)]
        done = subprocess.run(
            argv, input=stdin, text=True, capture_output=True, timeout=120, **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
