"""`apexe policy`: the chain and the boundary in force, and a policy's own tests."""

import argparse
import json
from typing import Any

from apexe.cli import options
from apexe.cli.table import table
from apexe.core.text import printable
from apexe.engine import Engine
from apexe.engine.describer import EFFECT_TOOL
from apexe.engine.policy_tests import run_tests
from apexe.policy.loader import DEFAULT
from apexe.policy.printer import spell_condition, spell_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_engine_options(parser)
    parser.add_argument("--path", help="say whether the path guard lets a call reach this path")
    parser.add_argument("--mode", choices=["write", "read"], default="write")
    parser.add_argument("--format", choices=["table", "json"], default="table")
    actions = parser.add_subparsers(dest="action", metavar="ACTION", title="actions")
    test = actions.add_parser("test", help="run the tests in policy files")
    test.add_argument("files", nargs="*", metavar="FILE")
    options.add_engine_options(test)
    test.set_defaults(error_status=2)


def run(args: argparse.Namespace) -> int:
    if args.action == "test":
        names = args.files or [getattr(args, "policy", DEFAULT)]
        return max(
            _test(options.load_engine(argparse.Namespace(**vars(args) | {"policy": name})))
            for name in names
        )
    engine = options.load_engine(args)
    guard: Any = next(stage.middleware for stage in engine.stages if stage.name == "path_guard")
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


def _test(engine: Engine) -> int:
    results = list(run_tests(engine))
    failures = [result for result in results if not result.passed]
    for result in failures:
        case, decision = result.case, result.decision
        outcome = f"expected {case.verdict}, got {decision.verdict}"
        print(f'{case.position}: "{printable(result.test.name)}": {outcome}')
        print(case.position.excerpt())
        print(f"    {decision.reason or decision.deciding or 'it has no effect'}")
    counts = (
        f"{len(results) - len(failures)} passed, {len(failures)} failed" if results else "no tests"
    )
    print(f"{printable(engine.policy.name)}: {counts}")
    return 1 if failures else 0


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
