"""A server's memory, open files and children over mixed calls. `SOAK_CALLS` sets how many."""

import os
import random
import time
from pathlib import Path

from tests.bench.harness import Row, scratch_project
from tests.bench.servers import ECHO, Stdio

CALLS = int(os.environ.get("SOAK_CALLS", 20_000))


def mixed(chance, number):
    calls = {
        ("cli.cat", "file", f"../{number}"): 40,
        ("cli.cat", "file", f"{number}/.env"): 40,
        ("cli.cat", f"no{number}", "a"): 5,
        (f"cli.no{number}", "file", "a"): 5,
        ("cli.cat", "file", f"missing{number}"): 5,
        ("cli.echo", "text", ECHO["text"][0]): 5,
        ("cli.rm", "file", "README.md"): 0.2,
        ("cli.tail", "file", "never-ends"): 0.01,
    }
    [(name, key, value)] = chance.choices([*calls], calls.values())
    return {"name": name, "arguments": {key: [value]}}


def measure():
    with scratch_project():
        os.mkfifo("never-ends")
        server, chance = Stdio("apexe", "serve", "--timeout", "0.2"), random.Random(0)
        pid, started = server.process.pid, time.perf_counter()
        for number in range(1, CALLS + 1):
            server.ask("tools/call", mixed(chance, number))
            if number % (CALLS // 4) == 0:
                size = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) >> 8
                files = len(os.listdir(f"/proc/{pid}/fd"))
                children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
                print(f"{number:,} calls: {size} MB, {files} files, {len(children)} children")
        yield Row("a mixed call, most of them refused", (time.perf_counter() - started) / CALLS)
        server.close()
