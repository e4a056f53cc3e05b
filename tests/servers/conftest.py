import os
import re
import subprocess
import time

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def connect(project):
    """The SDK's client, with the real server behind it."""

    def connect(*words, **options):
        server = StdioServerParameters(
            command="apexe", args=[*map(str, words)], env=dict(os.environ), cwd=project
        )
        return Client(server, **options)

    return connect


class Running:
    """A real server on a free loopback port."""

    def __init__(self, log, command, *words):
        self.log = log
        with open(log, "w") as output:
            argv = ["apexe", command, "--port", "0", *map(str, words)]
            self.process = subprocess.Popen(
                argv, stderr=output, env=os.environ | {"APEXE_APPROVER_TOKEN": "person"}
            )
        until(lambda: "listening at" in log.read_text() or self.process.poll() is not None)
        found = re.search(r"listening at ((https?://[^/]+)\S*)", log.read_text())
        assert found, log.read_text()
        self.endpoint, self.url = found.groups()

    def request(self, path, body=None, token="agent", **headers):
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        return httpx2.request(
            "GET" if body is None else "POST",
            self.url + path,
            json=body,
            headers=headers,
            trust_env=False,
            timeout=30,
        )

    def check(self, command, **options):
        return self.request("/v1/check", {"command": command}, **options).json()

    def client(self, token="agent", **options):
        headers = {"Authorization": f"Bearer {token}"}
        if self.endpoint.endswith("/sse"):
            return Client(sse_client(self.endpoint, headers), mode="legacy", **options)
        http = httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60, verify=False)
        return Client(streamable_http_client(self.endpoint, http_client=http), **options)

    def a2a(self, method, params, token="agent"):
        version = {} if "/" in method else {"A2A-Version": "1.0"}
        return self.request(
            "/", {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, token, **version
        ).json()

    def send(self, skill, args, token="agent", configuration=None, **more):
        message = {
            "messageId": os.urandom(4).hex(),
            "role": "ROLE_USER",
            "parts": [{"data": args}],
            "metadata": {"skillId": skill},
            **more,
        }
        return self.a2a(
            "SendMessage", {"message": message, "configuration": configuration or {}}, token
        )["result"]["task"]


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return outcome


@pytest.fixture
def start(project, home, monkeypatch):
    monkeypatch.setenv("APEXE_AUTH_TOKEN", "agent")
    started = []

    def start(*words):
        started.append(Running(home / f"server{len(started)}.log", *words))
        return started[-1]

    yield start
    for server in started:
        server.process.terminate()
    for server in started:
        server.process.wait(20)
        assert "Traceback" not in server.log.read_text(), server.log.read_text()
