"""Memory, open files and children of each long-lived process, over mixed calls and faults.

`SOAK_CALLS` sets how many. The network servers get a tenth of them.
"""

import contextlib
import json
import marshal
import os
import random
import socket
import subprocess
import time
from pathlib import Path

from tests.bench.harness import Row, scratch_project
from tests.bench.hooks import payload
from tests.bench.network import Http, listening
from tests.bench.servers import ECHO, GREETING, Stdio

CALLS = int(os.environ.get("SOAK_CALLS", 10_000))
POLICY = 'include "apexe:strict.apx" let trusted_programs += ["sh"]\n'
NEVER_ENDS = {"name": "cli.tail", "arguments": {"file": ["never-ends"]}}
chance = random.Random(0)


def pick(weights):
    return chance.choices([*weights], weights.values())[0]


def module_call(number):
    name, key, value = pick(
        {
            ("cli.cat", "file", f"../{number}"): 30,
            ("cli.cat", "file", f"{number}/.env"): 30,
            ("cli.cat", f"no{number}", "a"): 10,
            (f"cli.no{number}", "file", "a"): 10,
            ("cli.cat", "file", f"missing{number}"): 10,
            ("cli.echo", "text", ECHO["text"][0]): 10,
            ("cli.rm", "file", f"asks{number}"): 0.5,
            ("cli.tail", "file", "never-ends"): 0.01,
        }
    )
    return {"name": name, "arguments": {key: [value]}}


def edited(number):
    Path("p.apx").write_text(POLICY + pick({f"# {number}": 9, "broken {": 1}))


def children_of(pid):
    return [
        int(child)
        for each in Path(f"/proc/{pid}/task").glob("*/children")
        for child in each.read_text().split()
    ]


def soak(name, pid, calls, call, faults):
    started = time.perf_counter()
    for number in range(1, calls + 1):
        if number % 200 == 100:
            chance.choice([*faults, edited])(number)
        elif number % 200 == 103 and "broken" in Path("p.apx").read_text():
            Path("p.apx").write_text(POLICY)
        call(number)
        if number % (calls // 5) == 0:
            time.sleep(0.5)
            size = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) >> 8
            files, threads = (len(os.listdir(f"/proc/{pid}/{each}")) for each in ("fd", "task"))
            left = f"{files} files, {threads} threads, {len(children_of(pid))} children"
            print(f"{name}, {number:,} calls: {size} MB, {left}", flush=True)
    return Row(f"{name}: a mixed call", (time.perf_counter() - started - 2.5) / calls)


def over_stdio():
    server = Stdio("apexe", "serve", "--policy", "p.apx", "--timeout", "0.2")

    def send(**message):
        server.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def garbage(number):
        server.process.stdin.write(chance.randbytes(200) + b"\n")

    def cancelled(number):
        send(id=f"c{number}", method="tools/call", params=NEVER_ENDS)
        server.ask("ping", {})
        send(method="notifications/cancelled", params={"requestId": f"c{number}"})

    def killed(number):
        send(id=f"k{number}", method="tools/call", params=NEVER_ENDS)
        server.ask("ping", {})
        with contextlib.suppress(OSError):
            for child in children_of(server.process.pid):
                os.kill(child, 9)

    def call(number):
        server.ask("tools/call", module_call(number))

    with contextlib.closing(server):
        return soak("stdio", server.process.pid, CALLS, call, [garbage, cancelled, killed])


def over_the_network(name, *command):
    servers = []
    flags = ("--policy", "p.apx", "--timeout", "0.2", "--auth-token", "agent", "--port")
    port = listening(servers, "apexe", *command, *flags)
    client = Http(port, "/mcp") if name == "HTTP" else Http(port, "/", **{"A2A-Version": "1.0"})
    client.ask("initialize", GREETING)
    client.post({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def request(call, number):
        if name == "HTTP":
            return "tools/call", call
        message = {"role": "ROLE_USER", "parts": [{"data": call["arguments"]}]}
        message |= {"messageId": str(number), "metadata": {"skillId": call["name"]}}
        return "SendMessage", {"message": message}

    def garbage(number):
        client.post({"jsonrpc": "2.0", "id": 1, "method": request(NEVER_ENDS, 0)[0], "params": 7})

    def hung_up(number):
        method, params = request(NEVER_ENDS, f"h{number}")
        body = json.dumps({"jsonrpc": "2.0", "id": -number, "method": method, "params": params})
        with contextlib.closing(Http(port, client.path).link) as link:
            link.request("POST", client.path, body.encode(), client.headers)

    def call(number):
        assert b'"result"' in client.ask(*request(module_call(number), number))

    try:
        return soak(name, servers[0].pid, CALLS // 10, call, [garbage, hung_up])
    finally:
        servers[0].kill()
        servers[0].wait()


def resident(project):
    subprocess.run(["apexe", "shim", "install", "true"], check=True, capture_output=True)
    subprocess.run([project.parent / ".apexe/bin/true"], check=True)
    [path] = [each for each in (project.parent / ".apexe/run").iterdir() if each.is_socket()]
    options = ["--policy", f"{project}/p.apx", "--workspace", str(project)]
    environment = dict(os.environb)

    def connected():
        link = socket.socket(socket.AF_UNIX)
        link.connect(str(path))
        return link

    def ask(words, stdin=b"", waits=True):
        with connected() as link:
            link.sendall(marshal.dumps((words, str(project), environment, stdin)))
            link.shutdown(socket.SHUT_WR)
            assert not waits or marshal.loads(b"".join(iter(lambda: link.recv(2**16), b"")))

    def garbage(number):
        with connected() as link:
            link.sendall(b"not a request")

    def hung_up(number):
        ask(["hook", "claude", *options], payload("ls"), waits=False)

    def elsewhere(number):
        (project / f"w/{number % 9000}").mkdir(parents=True, exist_ok=True)
        ask(["hook", "claude", *options[:3], f"w/{number % 9000}"], payload("ls"))

    def call(number):
        texts = {f"cat src/{number}": 40, f"cat {number}/.env": 30, f"if {number}; (": 10}
        texts |= {f"rm {number} | no{number} --x": 10, "git status": 5}
        if number % 50:
            cut = pick({None: 20, 40: 1})
            ask(["hook", pick({"claude": 99, "codex": 1}), *options], payload(pick(texts))[:cut])
        else:
            ask(["shim", *options, "--", "cat", f"src/{number}"])

    listed = subprocess.run(["pgrep", "-f", r"client\.py resident"], capture_output=True)
    [pid] = [
        int(each)
        for each in listed.stdout.split()
        if Path(f"/proc/{int(each)}/cwd").resolve() == path.parent
    ]
    return soak("resident", pid, CALLS, call, [garbage, hung_up, elsewhere])


def measure():
    with scratch_project() as project:
        os.mkfifo("never-ends")
        Path("p.apx").write_text(POLICY)
        yield over_stdio()
        yield resident(project)
        yield over_the_network("HTTP", "serve", "--transport", "http")
        yield over_the_network("A2A", "a2a")
