"""The deployment in examples/replicas, with a real nginx and a real store."""

import copy
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from tests.conftest import free_port
from tests.servers.conftest import until

EXAMPLE = Path(__file__).parents[2] / "examples/replicas"


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_two_replicas(start, store, project, home, apexe, trail):
    one, two = (
        start("a2a", "--policy", EXAMPLE / "team.apx", "--state", store.url, "--explorer")
        for _ in range(2)
    )
    front, port = copy.copy(one), free_port()
    front.url = f"http://127.0.0.1:{port}"
    settings = (EXAMPLE / "nginx.conf").read_text()
    for usual, server in (("8000", front), ("8001", one), ("8002", two)):
        settings = settings.replace(f":{usual};", f":{server.url.rpartition(':')[2]};")
    (home / "nginx.conf").write_text(settings)
    with subprocess.Popen(["nginx", "-p", home, "-c", home / "nginx.conf"]) as nginx:
        try:
            until(lambda: socket.socket().connect_ex(("127.0.0.1", port)) == 0)
            assert all(front.check("ls")["allowed"] for _ in range(4))
            task = one.send("cli.mkdir", {"directory": ["made"]})
            one.process.kill()
            one.process.wait()
            id = re.search(r"approve (\w+)", str(task))[1]
            assert (
                front.request(f"/explorer/approver/{id}", {"granted": True}, "person").status_code
                == 200
            )
            assert (
                front.send("again", {}, taskId=task["id"])["status"]["state"]
                == "TASK_STATE_COMPLETED"
            )
            assert (
                front.send("cli.mkdir", {"directory": ["made"]})["status"]["state"]
                == "TASK_STATE_INPUT_REQUIRED"
            )
            assert [front.check("ls").get("code") for _ in range(2)] == [None, "RATE_LIMITED"]
        finally:
            nginx.terminate()
    assert (project / "made").is_dir()
    assert [each["event"] for each in trail()].count("start") == 6
    assert apexe("audit", "verify").returncode == 0
