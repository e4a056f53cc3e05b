"""Every test gets a throwaway HOME. `project` adds a small git project, and starts there."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from apexe import Engine

TEAM = """
let ours = ["$workspace/**", "$tmp/**"]
default ask
allow read ours, "/usr/**", "/etc/**"
allow write ours
deny write except ours
deny read, write ".env", ".env.*"
ask write ".git/hooks/**", ".git/config"
allow net "github.com", "*.github.com"
deny net except "github.com", "*.github.com"
allow run when known
allow run "pytest", "python -m pytest", "npm test", "make"
ask run "git push", "git reset --hard", "git clean --force"
deny run "git push --force", "sudo"
"""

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


@pytest.fixture
def load(project):
    """An engine for a policy's text, which is saved outside the project."""

    def load(text, name="policy.apx", **options):
        (project.parent / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return Engine.load(project.parent / name, project, **options)

    return load


@pytest.fixture
def team(load, project):
    """The verdict on shell text, under a policy like a team's."""
    subprocess.run(["git", "remote", "add", "origin", "https://github.com/a/b.git"], check=True)
    engine = load(TEAM)
    return lambda text: engine.check("Bash", {"command": text})


@pytest.fixture
def trail(home):
    return lambda: [*map(json.loads, (home / ".apexe/audit.jsonl").read_text().splitlines())]


@pytest.fixture(scope="session")
def package_settings():
    """The environment before HOME is replaced, which tells pip where packages come from."""
    return dict(os.environ)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Store:
    """A real Valkey or Redis server."""

    def __init__(self, program):
        self.program, self.port = program, free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        argv = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(argv, stdout=subprocess.PIPE, text=True)
        assert any("Ready to accept" in line for line in self.process.stdout)

    def stop(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def store():
    program = (
        shutil.which("valkey-server")
        or shutil.which("redis-server")
        or pytest.skip("needs Valkey or Redis")
    )
    yield (running := Store(program))
    running.stop()
