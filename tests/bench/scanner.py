"""Scans, beside their own probes and beside Rust apexe, whose bindings must run here."""

import asyncio
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

from apexe import Engine, signals
from apexe.cache import Cache
from apexe.config import Config
from apexe.scanner.probes import prober
from apexe.scanner.scan import Scan
from tests.bench.harness import PEERS, Row, process, race, scratch_project


def rust_apexe():
    program = PEERS / "rust-apexe/bin/apexe"
    if not program.exists() and shutil.which("cargo"):
        subprocess.run(["cargo", "install", "--quiet", "apexe", "--root", program.parents[1]])
    return program if program.exists() else None


def probes_alone(name):
    probes = []
    observer = signals.scan_probed.connect(lambda _, argv: probes.append(argv))
    Scan(Cache("unused"), keeps=False).run([name])
    signals.scan_probed.disconnect(observer)

    def run():
        with prober() as place, ThreadPoolExecutor(os.cpu_count()) as pool:
            options = {
                "cwd": f"{place.scratch}/work",
                "env": place.env,
                "input": b"",
                "capture_output": True,
            }
            list(pool.map(lambda argv: subprocess.run(argv, **options), probes))

    return run


def measure():
    rust = rust_apexe()
    with scratch_project() as project:
        for name in filter(shutil.which, ("git", "gh")):
            contenders = {
                "cold": process("apexe", "scan", name, "--no-cache"),
                "warm": process("apexe", "scan", name),
                "probes": probes_alone(name),
            }
            if rust:
                scan = ("env", f"HOME={project}", rust, "scan", name)
                contenders |= {
                    "rust cold": process(*scan, "--no-cache"),
                    "rust warm": process(*scan),
                }
            times = race(contenders, rounds=5)
            # The two do not find the same number of commands.
            ours, theirs = (
                len([*folder.glob(f".apexe/bindings/cli.{name}.*")])
                for folder in (project.parent, project)
            )
            yield Row(
                f"cold scan of {name}", times["cold"], "its probes alone", times["probes"], 1 / 1.3
            )
            for state in ("cold", "warm"):
                yield Row(
                    f"{state} scan of {name}, {ours} modules",
                    times[state],
                    f"Rust apexe, which finds {theirs}" * bool(rust),
                    times.get(f"rust {state}"),
                )
        if rust:
            process(
                "env",
                f"HOME={project}",
                rust,
                "scan",
                "sort",
                "git",
                "wc",
                "--output-dir",
                "theirs",
            )()
            engine = Engine.load("permissive", config=Config.load(bindings_dir="theirs"))
            for tool, args in (
                ("cli.sort", {"file": ["README.md"]}),
                ("cli.wc", {"file": ["README.md"], "lines": True}),
                ("cli.git.status", {}),
            ):
                assert asyncio.run(engine.call(tool, args)).stdout, tool
