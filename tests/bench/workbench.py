"""The tools that stream a trail, on 10,000 records and on ten times as many."""

import json

from apexe import Engine
from apexe.state.trail import AuditTrail
from tests.bench.harness import Row, process, race, scratch_project

SIZES = (10_000, 100_000)


def measure():
    with scratch_project() as project:
        (project / "p.apx").write_text(
            'default allow chain { audit(file: "seed", detail: "effects") }'
        )
        engine = Engine.load("p.apx")
        for number in range(1000):
            engine.admit("Bash", {"command": f"cat src/{number}.py"})
        records = [*map(json.loads, (project / "seed").read_text().splitlines())]
        for each in records:
            for key in ("v", "seq", "timestamp", "prev", "hash"):
                each.pop(key, None)
        for size in SIZES:
            trail = AuditTrail(str(project / str(size)))
            for number in range(size):
                trail.append(records[number % len(records)])
            trail.close()
        for words in ("audit verify", "audit stats", "policy diff strict readonly --calls"):
            runs = {size: process("apexe", *words.split(), str(size)) for size in SIZES}
            small, large = race(runs, rounds=1).values()
            name = " ".join(words.split()[:2])
            yield Row(f"`{name}`, 100,000 records", large, "itself at 10,000", small, 1 / 11)
