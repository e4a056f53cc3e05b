"""Runs the benchmarks that are named, or all of them: `python -m tests.bench [NAME ...]`."""

import sys
from importlib import import_module
from pathlib import Path

from tests.bench.harness import table

files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
for name in sys.argv[1:] or [file.stem for file in files]:
    benchmark = import_module(f"tests.bench.{name}")
    if hasattr(benchmark, "measure"):
        print(f"\n## {name}\n\n{table(benchmark.measure())}", flush=True)
