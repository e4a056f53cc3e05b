"""`apexe check`: what the policy would do with a call. Nothing runs."""

import argparse
import json
import sys
from collections.abc import Iterator
from typing import BinaryIO

from apexe.cli import options
from apexe.cli.table import table
from apexe.core.call import Caller
from apexe.core.decision import STRICTNESS, Decision
from apexe.core.errors import ApexeError
from apexe.engine import Engine
from apexe.engine.requests import read_trusted

MAX_LINE_BYTES = 32 * 2**20
_STATUS = {"allow": 0, "deny": 1, "ask": 3}
_MAX_ROWS = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 allow, 1 deny, 3 ask, 2 a usage or policy error."
    given = parser.add_mutually_exclusive_group(required=True)
    given.add_argument("text", nargs="?", metavar="'SHELL TEXT'", help="a command, in quotes")
    given.add_argument("--batch", action="store_true", help="answer JSON lines on standard input")
    parser.add_argument("--format", choices=["table", "json"], default="table")
    options.add_engine_options(parser)
    options.add_caller_options(parser)
    parser.set_defaults(error_status=2)


def run(args: argparse.Namespace) -> int:
    engine, caller = options.load_engine(args), options.caller(args)
    if args.batch:
        for line in _lines(sys.stdin.buffer):
            print(json.dumps(answer(engine, line, caller).as_json()), flush=True)
        return 0
    if not args.text.strip():
        raise ApexeError("there is no command to check")
    decision = engine.check("Bash", {"command": args.text}, caller=caller, surface="check")
    print(json.dumps(decision.as_json()) if args.format == "json" else _report(decision, engine))
    return _STATUS[decision.verdict]


def _lines(stream: BinaryIO) -> Iterator[bytes | None]:
    while line := stream.readline(MAX_LINE_BYTES):
        fits = len(line) < MAX_LINE_BYTES
        while not fits and line and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE_BYTES)
        yield line if fits else None


def answer(engine: Engine, line: bytes | None, caller: Caller) -> Decision:
    try:
        if line is None:
            raise ValueError(f"it is longer than {MAX_LINE_BYTES >> 20} MiB")
        tool, args, fields = read_trusted(json.loads(line), caller)
    except (ValueError, RecursionError) as error:
        return Decision("deny", cause=f"this line cannot be read: {error}")
    return engine.check(tool, args, **fields)


def _report(decision: Decision, engine: Engine) -> str:
    prefix = f"{engine.places.workspace.rstrip('/')}/"
    rows = dict.fromkeys(
        (
            finding.verdict,
            finding.effect.kind,
            (finding.entry or str(finding.effect).partition(" ")[2]).removeprefix(prefix),
            finding.rule,
        )
        for finding in decision.by_effect()
    )
    shown = [*rows]
    if len(shown) > _MAX_ROWS:
        shown = sorted(shown, key=lambda row: -STRICTNESS[row[0]])[:_MAX_ROWS]
    lines = [f"{decision.verdict}: {decision.reason}" if decision.reason else decision.verdict]
    lines += [table(shown, "  ")] if shown else []
    lines += [f"  and {len(rows) - len(shown):,} more effects"] if len(rows) > len(shown) else []
    return "\n".join([*lines, f"policy: {engine.policy.name}"])
