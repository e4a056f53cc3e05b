"""Calls of `echo` over HTTP and A2A with a bare client, and what a proxy adds to a call."""

import http.client
import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.bench.harness import Row, race, scratch_project
from tests.bench.servers import ECHO, FASTMCP, GREETING, Stdio, fastmcp_python
from tests.servers.conftest import until

CLIENTS = 16
UPSTREAM = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    result = {
        "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}},
                       "serverInfo": {"name": "upstream", "version": "1"}},
        "tools/list": {"tools": [{"name": "cli.echo", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": "quick"}]},
    }.get(request["method"])
    if "id" in request:
        reply = {"result": result} if result else {"error": {"code": -32601, "message": "no"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""
FASTMCP_PROXY = """
import sys
from fastmcp.server import create_proxy

server = {"command": sys.argv[1], "args": sys.argv[2:]}
create_proxy({"mcpServers": {"up": server}}).run(show_banner=False, log_level="ERROR")
"""


class Http:
    def __init__(self, port, path, **headers):
        self.link, self.path, self.count = http.client.HTTPConnection("127.0.0.1", port), path, 0
        self.headers = headers | {
            "Authorization": "Bearer agent",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }

    def post(self, body):
        self.link.request("POST", self.path, json.dumps(body).encode(), self.headers)
        reply = self.link.getresponse()
        if session := reply.getheader("mcp-session-id"):
            self.headers["mcp-session-id"] = session
        return reply.read()

    def ask(self, method, params):
        self.count += 1
        return self.post({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params})


def mcp_caller(port):
    client = Http(port, "/mcp")
    client.ask("initialize", GREETING)
    client.post({"jsonrpc": "2.0", "method": "notifications/initialized"})
    return lambda: echoed(client.ask("tools/call", {"name": "cli.echo", "arguments": ECHO}))


def echoed(reply):
    assert rb"quick\n" in reply, reply


def listening(servers, *argv):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    quiet = subprocess.DEVNULL
    servers.append(subprocess.Popen([*argv, str(port)], stdout=quiet, stderr=quiet))

    def answers():
        with socket.socket() as link:
            return link.connect_ex(("127.0.0.1", port)) == 0

    until(answers)
    return port


def over_http(servers):
    flags = ("--auth-token", "agent", "--port")
    ports = {
        "apexe": listening(servers, "apexe", "serve", "--transport", "http", *flags),
        "peer": listening(servers, fastmcp_python(), "-c", FASTMCP),
    }
    with ThreadPoolExecutor(CLIENTS) as pool:

        def crowd(port):
            callers = [mcp_caller(port) for _ in range(CLIENTS)]
            return lambda: [*pool.map(lambda call: [call() for _ in range(5)], callers)]

        times = race({name: crowd(port) for name, port in ports.items()}, rounds=10)
    ours, theirs = (times[name] / CLIENTS / 5 for name in ports)
    yield Row(f"HTTP call, {CLIENTS} clients at once", ours, "FastMCP", theirs, 2)

    check = Http(ports["apexe"], "/v1/check")
    agent = Http(listening(servers, "apexe", "a2a", *flags), "/", **{"A2A-Version": "1.0"})
    message = {"role": "ROLE_USER", "parts": [{"data": ECHO}], "metadata": {"skillId": "cli.echo"}}
    assert b'"allow"' in check.post({"command": "ls"})
    callers = {
        "`POST /v1/check`": lambda: check.post({"command": "ls"}),
        "A2A task": lambda: echoed(
            agent.ask("SendMessage", {"message": message | {"messageId": str(agent.count)}})
        ),
    }
    yield from (Row(*each) for each in race(callers, batch=5).items())


def through_a_proxy(project):
    (project / "upstream.py").write_text(UPSTREAM)
    (project / "proxy.apx").write_text('include "apexe:strict.apx" allow tool "mcp:up/*"')
    upstream = (sys.executable, "upstream.py")
    servers = {
        "direct": Stdio(*upstream),
        "apexe": Stdio("apexe", "proxy", "--policy", "proxy.apx", "--name", "up", "--", *upstream),
        "peer": Stdio(fastmcp_python(), "-c", FASTMCP_PROXY, *upstream),
    }
    times = race({name: server.caller() for name, server in servers.items()}, batch=10)
    for server in servers.values():
        server.close()
    ours, theirs = (times[name] - times["direct"] for name in ("apexe", "peer"))
    yield Row("what the proxy adds to a call", ours, "FastMCP's proxy", theirs, 2)


def measure():
    servers = []
    with scratch_project() as project:
        try:
            yield from over_http(servers)
        finally:
            for server in servers:
                server.kill()
                server.wait()
        yield from through_a_proxy(project)
