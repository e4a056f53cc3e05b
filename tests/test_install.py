"""Installed outside the checkout, the main job runs."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_clean_install_serves(project, home, source, package_settings):
    def run(*argv, **options):
        return subprocess.run(argv, check=True, text=True, capture_output=True, **options)

    run(sys.executable, "-m", "venv", home / "venv")
    pip, what = home / "venv/bin/pip", f"git+file://{ROOT}"
    if source == "wheel":
        run("git", "clone", ROOT, home / "clone")
        run(pip, "wheel", "--no-deps", "-w", home, home / "clone", env=package_settings)
        [what] = home.glob("*.whl")
    run(pip, "install", what, env=package_settings)
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params = {"name": "cli.cat", "arguments": {"file": ["README.md"]}, "_meta": meta}
    argv = [home / "venv/bin/apexe", "serve", "--policy", "strict.apx"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}),
            file=server.stdin,
            flush=True,
        )
        assert (
            json.loads(server.stdout.readline())["result"]["structuredContent"]["stdout"]
            == "# A project\n"
        )
