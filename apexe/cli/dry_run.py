"""`apexe run --dry-run`: what each stage would decide, and the argv."""

import asyncio
import json
import shlex
from dataclasses import replace

from apexe.cli.table import table
from apexe.core import signals
from apexe.core.call import Call
from apexe.core.errors import CallError
from apexe.core.text import printable
from apexe.engine import Engine
from apexe.engine.describer import RUN_TOOL
from apexe.runner.attached import CANNOT_RUN


def report(engine: Engine, call: Call, form: str) -> int:
    seen: list[tuple[str, Call, int]] = []
    signals.stage_entered.connect(
        lambda call, stage: seen.append((stage, call, len(call.ledger.findings)))
    )
    decision = asyncio.run(engine.decide(call))
    stages = {
        stage.name: "stands aside" if stage.middleware.wraps_execution else "not reached"
        for stage in engine.stages
    }
    last = seen[-1][1] if seen else call
    denied = decision.verdict == "deny" and not last.ledger.fault
    for (name, _, start), end in zip(seen, [*(each[2] for each in seen[1:]), None], strict=False):
        asks = any(finding.verdict == "ask" for finding in last.ledger.findings[start:end])
        stages[name] = "deny" if end is None and denied else "ask" if asks else "pass"
    boxed = any(stage.name == "sandbox" and stage.applies(last) for stage in engine.stages)
    if boxed and decision.verdict != "deny":
        try:
            found = asyncio.run(engine.services.sandbox.confine(last, False, ()))
            stages["sandbox"] = "confines it" if found else "cannot confine it here"
        except CallError as error:
            stages["sandbox"] = "deny"
            decision = replace(decision, verdict="deny", cause=error.reason)
    if decision.verdict == "ask" and "approval" not in stages:
        decision = replace(decision, verdict="deny", cause=decision.reason)
    # What a denied module would have run is not for its caller to learn.
    argv = [] if decision.verdict == "deny" and call.tool != RUN_TOOL else [*last.argv]
    if form == "json":
        print(json.dumps(decision.as_json() | {"stages": stages, "argv": argv}))
    else:
        print(
            f"{decision.verdict}: {decision.reason}".rstrip(": "),
            table(stages.items(), "  "),
            sep="\n",
        )
        print(f"argv: {printable(shlex.join(argv))}")
    return {"allow": 0, "ask": 3, "deny": CANNOT_RUN}[decision.verdict]
