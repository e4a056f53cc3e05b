"""An MCP call that runs `echo`, over stdio with a bare client, and a server's start."""

import json
import subprocess
import sys

from tests.bench.harness import Row, peer_venv, race, scratch_project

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
BARE_SDK = """
import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

async def main(server=Server("bare")):
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

anyio.run(main)
"""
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
        while "id" not in (reply := json.loads(self.process.stdout.readline())):
            pass
        return reply["result"]

    def echo(self):
        result = self.ask("tools/call", {"name": "cli.echo", "arguments": {"text": ["hi"]}})
        assert result["structuredContent"]["stdout"] == "hi\n", result

    def close(self):
        self.process.kill()
        self.process.communicate()


def fastmcp_python():
    return peer_venv("fastmcp", "fastmcp==4.2.12") / "python"


def measure():
    python = fastmcp_python()
    with scratch_project() as project:
        servers = {"apexe": Stdio("apexe", "serve"), "fastmcp": Stdio(python, "-c", FASTMCP)}
        times = race({name: server.echo for name, server in servers.items()}, rounds=60, batch=10)
        for server in servers.values():
            server.close()
        yield Row(
            "MCP call of `echo`, all stages on",
            times["apexe"],
            "FastMCP, no policy",
            times["fastmcp"],
            2,
        )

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
