"""A shim, and a confined script, as whole processes."""

import json
import os
import sys

from tests.bench.harness import Row, peer_package, process, race, scratch_project
from tests.bench.scanner import rust_apexe

# Rust apexe makes a shim only for a program whose overlay vouches for all this.
CAT = {
    "schema_version": "1.1",
    "command": "cat",
    "variant": "gnu",
    "mode": "authoritative",
    "confidence": "verified",
    "provenance": {
        "platform": "linux",
        "tool_version": "9",
        "source": "help",
        "checked_on": "2027-01-04",
    },
    "match": {},
    "cross_flag_ordering": False,
    "flags": [],
    "positional_args": [{"name": "file", "type": "path", "variadic": True}],
    "annotations": {"readonly": True},
}


def rust_shim(project):
    if not (rust := rust_apexe()):
        return {}
    (home := project.parent / "rust").mkdir()
    (home / "cat.json").write_text(json.dumps(CAT))
    env = os.environ | {"HOME": str(home)}
    process(rust, "scan", "cat", "--overlay", home / "cat.json", env=env)()
    process(rust, "env", "--enable", "--shell", "bash", "--rc-file", home / "rc", env=env)()
    return {"rust": process(home / ".apexe/bin/cat", "README.md", env=env)}


def measure():
    runtime = peer_package("sandbox-runtime", "@anthropic-ai/sandbox-runtime@0.0.78")
    with scratch_project() as project:
        process("apexe", "shim", "install", "cat")()
        times = race(
            {
                "shim": process(project.parent / ".apexe/bin/cat", "README.md"),
                "cat": process("cat", "README.md"),
                "python": process(sys.executable, "-S", "-c", "pass"),
                **rust_shim(project),
            }
        )
        added = times["shim"] - times["cat"]
        yield Row("what a shim adds", added, "a bare interpreter", times["python"], 1 / 1.5)
        if "rust" in times:
            yield Row("what a shim adds", added, "Rust apexe", times["rust"] - times["cat"])

        (project / "build.sh").write_text("cat README.md\n")
        (project / "p.apx").write_text('include "apexe:strict.apx" let trusted_programs += ["sh"]')
        runs = {"apexe": process("apexe", "run", "--policy", "p.apx", "--", "sh", "build.sh")}
        if runtime:
            runs["peer"] = process(runtime / "srt", "sh", "build.sh")
        times = race(runs, rounds=10)
        yield Row("`run`, confined", times["apexe"], "sandbox-runtime", times.get("peer"), 2)
