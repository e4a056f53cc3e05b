"""A shim, and a confined script, as whole processes."""

import sys

from tests.bench.harness import Row, peer_package, process, race, scratch_project


def measure():
    runtime = peer_package("sandbox-runtime", "@anthropic-ai/sandbox-runtime@0.0.78")
    with scratch_project() as project:
        process("apexe", "shim", "install", "cat")()
        times = race(
            {
                "shim": process(project.parent / ".apexe/bin/cat", "README.md"),
                "cat": process("cat", "README.md"),
                "python": process(sys.executable, "-S", "-c", "pass"),
            }
        )
        added = times["shim"] - times["cat"]
        yield Row("what a shim adds", added, "a bare interpreter", times["python"], 1 / 1.5)

        (project / "build.sh").write_text("cat README.md\n")
        (project / "p.apx").write_text('include "apexe:strict.apx" let trusted_programs += ["sh"]')
        runs = {"apexe": process("apexe", "run", "--policy", "p.apx", "--", "sh", "build.sh")}
        if runtime:
            runs["peer"] = process(runtime / "srt", "sh", "build.sh")
        times = race(runs, rounds=10)
        yield Row("`run`, confined", times["apexe"], "sandbox-runtime", times.get("peer"), 2)
