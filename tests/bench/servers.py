"""An MCP call that runs `echo`, over stdio with a bare client, and a server's start."""

import contextlib
import json
import subprocess
import sys

from tests.bench.harness import Row, peer_venv, race, scratch_project
from tests.bench.scanner import rust_apexe

FASTMCP = """
import asyncio, sys
from fastmcp import FastMCP

server = FastMCP("peer")

@server.tool(name="cli.echo")
async def echo(text: list[str]) -> dict:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec("/bin/echo", *text, stdout=pipe, stderr=pipe)
    stdout, stderr = await process.communicate()
    return {"stdout": stdout.decode(), "stderr": stderr.decode(), "exit_code": process.returncode}

server.run(show_banner=False, log_level="ERROR", **({"transport": "http", "port": int(sys.argv[1])} if sys.argv[1:] else {}))
"""
APCORE = """
import asyncio
from apcore import Registry, module
from apcore_mcp import serve

registry = Registry()

@module(id="cli.echo", registry=registry)
async def echo(text: list[str]) -> dict:
    "Prints text."
    process = await asyncio.create_subprocess_exec("/bin/echo", *text, stdout=-1, stderr=-1)
    return {"stdout": (await process.communicate())[0].decode()}

serve(registry)
"""
BARE_SDK = """
import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

async def main(server=Server("bare")):
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

anyio.run(main)
"""
FLOOR = """
import subprocess, uvloop
from mcp.server.lowlevel import Server
from apexe.servers.stdio import serve_stdio

async def echo(context, params):
    done = subprocess.run(["/bin/echo", *params.arguments["text"]], capture_output=True, text=True)
    return {"content": [{"type": "text", "text": done.stdout}], "resultType": "complete"}

server = Server("floor", on_call_tool=echo)
server.middleware.clear()
uvloop.run(serve_stdio(server))
"""
ECHO = {"text": ["quick"]}
GREETING = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}


class Stdio:
    def __init__(self, *argv):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, bufsize=-1
        )
        self.count = 0
        self.ask("initialize", GREETING)
        self.process.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')

    def ask(self, method, params):
        self.count += 1
        self.process.stdin.write(
            json.dumps(
                {"jsonrpc": "2.0", "id": self.count, "method": method, "params": params}
            ).encode()
            + b"\n"
        )
        self.process.stdin.flush()
        while (reply := json.loads(self.process.stdout.readline())).get("id") != self.count:
            pass
        return reply["result"]

    def caller(self, name="cli.echo", arguments=None):
        def call():
            result = self.ask("tools/call", {"name": name, "arguments": arguments or ECHO})
            assert "quick" in result["content"][0]["text"], result
            assert not result.get("isError"), result

        return call

    def close(self):
        self.process.kill()
        self.process.communicate()


def fastmcp_python():
    return peer_venv("fastmcp", "fastmcp==4.2.12") / "python"


def calls(project):
    shell = peer_venv("mcp-shell-server", "mcp-shell-server==1.1.14") / "mcp-shell-server"
    (project / "open.apx").write_text(
        'include "apexe:strict.apx" chain { audit failure_log acl approval circuit_breaker retry }'
    )
    servers = {
        "apexe": Stdio("apexe", "serve"),
        "unconfined": Stdio("apexe", "serve", "--policy", "open.apx"),
        "the SDK and `echo` alone": Stdio(sys.executable, "-c", FLOOR),
        "FastMCP": Stdio(fastmcp_python(), "-c", FASTMCP),
        "apcore-mcp": Stdio(peer_venv("apcore-mcp", "apcore-mcp==0.23.3") / "python", "-c", APCORE),
        "mcp-shell-server": Stdio("env", "ALLOW_COMMANDS=echo", shell),
    }
    callers = {name: server.caller() for name, server in servers.items()}
    callers["mcp-shell-server"] = servers["mcp-shell-server"].caller(
        "shell_execute", {"command": ["echo", "quick"], "directory": str(project)}
    )
    callers["echo"] = lambda: subprocess.run(["/bin/echo", "quick"], capture_output=True)
    if rust := rust_apexe():
        home = f"HOME={project}"
        subprocess.run(["env", home, rust, "scan", "basename"], check=True, capture_output=True)
        servers["rust"] = Stdio("env", home, rust, "serve")
        callers["Rust apexe (`basename`)"] = servers["rust"].caller(
            "cli.basename", {"name": "quick"}
        )
    times = race(callers, rounds=60, batch=10)
    for server in servers.values():
        server.close()
    ours, unconfined = times.pop("apexe"), times.pop("unconfined")
    yield Row("starting `echo` from Python, with no server", times.pop("echo"))
    targets = {"FastMCP": 2, "apcore-mcp": 4, "mcp-shell-server": 4}
    for name, theirs in times.items():
        yield Row("MCP call of `echo`, all stages on", ours, name, theirs, targets.get(name))
    yield Row("what confinement adds to it", ours - unconfined, "a budget", 0.0005, 1)


def other_calls(project):
    (project / "large.txt").write_text("a quick line of text\n" * 50_000)
    (project / "quick.txt").touch()
    with contextlib.closing(Stdio("apexe", "serve")) as server:
        refused = {"name": "cli.cat", "arguments": {"file": [".env"]}}
        callers = {
            "MCP call that is refused": lambda: server.ask("tools/call", refused),
            "MCP call of `git status`": server.caller("cli.git.status", {"short": True}),
            "MCP call that prints 1 MB": server.caller("cli.cat", {"file": ["large.txt"]}),
            "`tools/list`": lambda: server.ask("tools/list", {}),
        }
        yield from (Row(*each) for each in race(callers, rounds=15, batch=3).items())


def measure():
    with scratch_project() as project:
        yield from calls(project)
        yield from other_calls(project)
        subprocess.run(
            ["apexe", "scan", "sort", "--output-dir", "many"], check=True, capture_output=True
        )
        text = (project / "many/cli.sort.binding.yaml").read_text()
        for number in range(1999):
            (project / f"many/{number}.binding.yaml").write_text(
                text.replace("cli.sort", f"cli.s{number}")
            )
        starts = {
            "apexe": ("apexe", "serve", "--bindings-dir", "many"),
            "sdk": (sys.executable, "-c", BARE_SDK),
        }
        times = race(
            {name: lambda argv=argv: Stdio(*argv).close() for name, argv in starts.items()},
            rounds=5,
        )
        yield Row(
            "`serve` starts with 2,000 modules",
            times["apexe"],
            "a bare SDK server",
            times["sdk"],
            1 / 1.3,
        )
