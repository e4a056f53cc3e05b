import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def no_resident_is_left(home):
    yield
    # It ends within a second of losing its socket.
    shutil.rmtree(home / ".apexe/run", ignore_errors=True)


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def with_model(home, port):
    """Runs a command beside the scripted model, on loopback alone. Gives what the model was sent."""

    def run(calls, argv, env):
        dead_end = dict.fromkeys(("HTTPS_PROXY", "https_proxy"), "http://127.0.0.1:1")
        isolated = subprocess.run(["unshare", "-n", "true"], capture_output=True).returncode == 0
        model = [
            sys.executable,
            Path(__file__).with_name("scripted_model.py"),
            str(port),
            json.dumps(calls),
            home / "model.log",
        ]
        env = env if isolated else env | dead_end | {"NO_PROXY": "127.0.0.1"}
        with open(home / "host.log", "w") as output:
            subprocess.run(
                [*(["unshare", "-n"] if isolated else []), *model, *argv],
                env=env,
                stdout=output,
                stderr=output,
            )
        print((home / "host.log").read_text()[-3000:])
        return (home / "model.log").read_text()

    return run
