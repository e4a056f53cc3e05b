"""Judging shell text, in a process that is running and from the command line."""

import sys

from apexe import Engine
from tests.bench.harness import Row, process, race, scratch_project

COMPOUND = "git diff --stat && ls -la src | grep py > out.txt; git log -n 3"


def measure():
    with scratch_project() as project:
        engine = Engine.load("developer")

        def judging(text):
            assert engine.check("Bash", {"command": text}).verdict == "allow"
            return lambda: engine.check("Bash", {"command": text})

        times = race({"apexe": judging(COMPOUND), "bash": process("bash", "-c", ":")}, batch=20)
        yield Row("a compound command", times["apexe"], "bash's start", times["bash"], 2)
        for what, small, text in (
            (
                "a heredoc of 1 MB",
                5000,
                lambda n: "cat > a <<E\n" + "some text, $HOME...\n" * n + "E",
            ),
            ("a script of 5,000 commands", 500, lambda n: "cat README.md\n" * n),
        ):
            times = race({n: judging(text(n)) for n in (small, 10 * small)}, rounds=3)
            yield Row(what, times[10 * small], "a tenth of it", times[small])
        for number in range(50_000):
            (project / f"src/{number // 100}").mkdir(exist_ok=True)
            (project / f"src/{number // 100}/{number}.py").touch()
        yield Row("`grep -r` over 50,000 files", race({0: judging("grep -r x src")}, rounds=3)[0])
        commands = {
            "python": process(sys.executable, "-S", "-c", "pass"),
            "help": process("apexe", "--help"),
            "check": process("apexe", "check", "git status"),
        }
        times = race(commands, rounds=15)
        yield Row("`apexe --help`", times["help"], "a bare interpreter", times["python"], 1 / 5)
        yield Row("`apexe check`", times["check"], "a bare interpreter", times["python"], 1 / 15)
