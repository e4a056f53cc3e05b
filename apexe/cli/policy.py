"""`apexe policy`: the chain and the boundary in force. Its actions work on policy files."""

import argparse
import json
from typing import Any

from apexe.cli import options, policy_actions
from apexe.cli.table import table
from apexe.core.text import printable
from apexe.engine import Engine
from apexe.engine.describer import EFFECT_TOOL
from apexe.policy.printer import spell_condition, spell_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_engine_options(parser)
    parser.add_argument("--path", help="say whether the path guard lets a call reach this path")
    parser.add_argument("--mode", choices=["write", "read"], default="write")
    parser.add_argument("--format", choices=["table", "json"], default="table")
    policy_actions.add_actions(parser)


def run(args: argparse.Namespace) -> int:
    if args.action:
        return int(args.act(args))
    engine = options.load_engine(args)
    guard = engine.path_guard
    if args.path is not None:
        _path(engine, guard, args)
    elif args.format == "json":
        chain = [{"name": spec.name, "options": spec.options} for spec in engine.specs]
        print(
            json.dumps({"policy": engine.policy.name, "chain": chain, **guard.boundary()}, indent=2)
        )
    else:
        _show(engine, guard.boundary())
    return 0


def _path(engine: Engine, guard: Any, args: argparse.Namespace) -> None:
    # A writer may also delete it, with all that it holds.
    kinds = ("write", "delete") if args.mode == "write" else ("read",)
    effects = [each for kind in kinds for each in engine.effects_of(EFFECT_TOOL, {kind: args.path})]
    finding = next(filter(None, map(guard.examine, effects)), None)
    answer: dict[str, Any] = {
        "path": args.path,
        "mode": args.mode,
        "decision": "deny" if finding else "allow",
    }
    if finding:
        answer["reason"] = str(finding)
        answer["details"] = {"requested_path": args.path, "resolved_path": finding.effect.subject}
        answer["ai_guidance"] = "This path is closed under every policy. Work somewhere else."
    if args.format == "json":
        print(json.dumps(answer, indent=2))
    else:
        print(
            printable(
                f"{answer['decision'].upper()}  {answer.get('reason', f'{args.mode} {args.path}')}"
            )
        )


def _show(engine: Engine, boundary: dict[str, Any]) -> None:
    policy = engine.policy
    verdicts = [rule.verdict for rule in policy.rules]
    counts = ", ".join(f"{verdicts.count(each)} {each}" for each in ("allow", "ask", "deny"))
    rows = [("Policy", f"{policy.name} ({policy.digest})")]
    rows += [("Includes", file) for file in policy.files[:-1]]
    rows += [
        ("Rules", f"{counts}; default {policy.default}"),
        ("Workspace", engine.places.workspace),
    ]
    print(table(rows), "\n\nChain, outermost first:", sep="")
    for spec in engine.specs:
        when = f" when {spell_condition(spec.condition)}" if spec.condition else ""
        print(
            printable(
                f"  {'required ' * spec.required}{spec.name}{spell_options(spec.options)}{when}"
            )
        )
    for title, keys in (
        ("Closed to writers", ["system_baseline"]),
        ("Closed to readers and writers", ["credential_baseline", "credential_configured"]),
        ("The guard's own files, closed to writers", ["own_paths"]),
        ("Exempt", ["allowed_paths", "exempt_paths"]),
    ):
        paths = [
            path.replace(f"{engine.places.home}/", "~/", 1)
            for key in keys
            for path in boundary[key]
        ]
        print(f"\n{title}:\n{_wrapped(paths)}")


def _wrapped(paths: list[str]) -> str:
    import textwrap

    text = printable("  ".join(paths) or "none")
    return textwrap.fill(
        text,
        100,
        initial_indent="  ",
        subsequent_indent="  ",
        break_on_hyphens=False,
        break_long_words=False,
    )
