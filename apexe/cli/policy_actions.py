"""`apexe policy ACTION`. Each exits 1 for what it finds, and 2 if it cannot do its work."""

import argparse
import json
import os
from collections.abc import Callable
from dataclasses import asdict
from xml.etree import ElementTree

from apexe.cache import write_atomically
from apexe.cli import options
from apexe.core.errors import ApexeError, Source
from apexe.core.text import printable
from apexe.documents import read_source
from apexe.engine import Engine
from apexe.engine.policy_tests import CaseResult, run_tests
from apexe.policy import loader
from apexe.policy.linker import link
from apexe.workbench import convert, editor_schema, lint, records, replay, suggest


def add_actions(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", title="actions")

    def action(act: Callable[[argparse.Namespace], int], summary: str) -> Callable[..., object]:
        added = actions.add_parser(act.__name__.strip("_"), help=summary, description=summary)
        added.set_defaults(act=act, error_status=2)
        options.add_engine_options(added)
        return added.add_argument

    add = action(_test, "run the tests in policy files")
    add("files", nargs="*", metavar="FILE")
    add("--junit", metavar="FILE", help="also write the results there")
    add = action(_lint, "find rules with no effect, look-alike characters and unconfined trust")
    add("files", nargs="*", metavar="FILE")
    add("--format", choices=["text", "json", "sarif"], default="text")
    add = action(_fmt, "lay out .apx files in place")
    add("files", nargs="+", metavar="FILE")
    add("--check", action="store_true", help="only say which would change")
    add = action(_convert, "print a policy file in the other syntax")
    add("file", metavar="FILE")
    add("--to", choices=["yaml", "apx"], required=True)
    add = action(_diff, "show the calls whose verdict changes between two policies")
    add("old", metavar="OLD")
    add("new", metavar="NEW")
    add("--calls", metavar="FILE", help="`check --batch` input or a trail; else tests and examples")
    add(
        "--all",
        action="store_true",
        help=f"show every call, and not {replay.MAX_EXAMPLES} for each rule",
    )
    add = action(_suggest, "draft a policy from a trail, or from Claude Code's settings")
    add("file", nargs="?", metavar="FILE", help="the configured trail if left out")
    action(_schema, "print the JSON Schema of the YAML syntax")


def _engine(args: argparse.Namespace, name: str) -> Engine:
    return options.load_engine(argparse.Namespace(**vars(args) | {"policy": name}))


def _engines(args: argparse.Namespace) -> list[Engine]:
    return [_engine(args, name) for name in args.files or [getattr(args, "policy", loader.DEFAULT)]]


def _failure(result: CaseResult) -> str:
    case, decision = result.case, result.decision
    outcome = f"expected {case.verdict}, got {decision.verdict}"
    why = decision.reason or decision.deciding or "it has no effect"
    heading = f'{case.position}: "{printable(result.test.name)}": {outcome}'
    return f"{heading}\n{case.position.excerpt()}\n    {why}"


def _test(args: argparse.Namespace) -> int:
    report, failed = ElementTree.Element("testsuites"), 0
    for engine in _engines(args):
        policy, results = engine.policy, list(run_tests(engine))
        failures, name = [each for each in results if not each.passed], printable(policy.name)
        suite = ElementTree.SubElement(
            report, "testsuite", name=name, tests=str(len(results)), failures=str(len(failures))
        )
        for each in results:
            title = printable(f"{each.case.verdict} {each.case.form} {each.case.subject}")
            case = ElementTree.SubElement(
                suite, "testcase", classname=printable(each.test.name), name=title
            )
            if not each.passed:
                print(text := _failure(each))
                ElementTree.SubElement(case, "failure").text = text
        reached = {finding.rule for each in results for finding in each.decision.findings}
        own = (rule.label for rule in policy.rules if rule.position.source.name == policy.name)
        if unreached := [label for label in own if label not in reached]:
            print(printable(f"No test is decided by: {', '.join(unreached)}"))
        print(f"{name}: {len(results) - len(failures)} passed, {len(failures)} failed")
        failed += len(failures)
    if args.junit:
        write_atomically(args.junit, ElementTree.tostring(report, "utf-8", xml_declaration=True))
    return min(failed, 1)


def _lint(args: argparse.Namespace) -> int:
    problems = list(dict.fromkeys(each for engine in _engines(args) for each in lint.lint(engine)))
    if args.format == "text":
        shown = (
            f"{each.position}: {printable(each.message)} [{each.check}]\n{each.position.excerpt()}"
            for each in problems
        )
        print("\n".join(shown) or "Nothing found.")
    elif args.format == "json":
        print(json.dumps([each.as_json() for each in problems]))
    else:
        print(json.dumps(lint.sarif(problems)))
    return min(len(problems), 1)


def _fmt(args: argparse.Namespace) -> int:
    from apexe.workbench.formatter import formatted

    changed = False
    for source in map(read_source, args.files):
        if loader.is_yaml(source.name):
            loader.read_statements(source)
            print(printable(f"{source.name} is YAML, and was left as it is"))
        elif (text := formatted(source)) != source.text:
            changed = True
            print(printable(f"{source.name} {'is not laid out' if args.check else 'was laid out'}"))
            if not args.check:
                write_atomically(source.name, text.encode())
    return int(changed and args.check)


def _convert(args: argparse.Namespace) -> int:
    files = loader.read_files(loader.locate(args.file))
    link(files)  # Of two things that have one name, YAML would keep only the last.
    print(convert.converted(files[-1].source, args.to), end="")
    return 0


def _schema(args: argparse.Namespace) -> int:
    print(json.dumps(editor_schema.json_schema(), indent=2))
    return 0


def _diff(args: argparse.Namespace) -> int:
    old, new = _engine(args, args.old), _engine(args, args.new)
    calls = (
        records.records(records.trail_files(args.calls))
        if args.calls
        else replay.derived_calls(old, new)
    )
    found = replay.compare(old, new, calls, 2**62 if args.all else replay.MAX_EXAMPLES)
    for shift, count in sorted(
        found.counts.items(), key=lambda pair: (not pair[0].loosens, -pair[1])
    ):
        heading = "{way}: {before} -> {after}, {rule} ({count:,})".format(
            way="loosened" if shift.loosens else "tightened", count=count, **asdict(shift)
        )
        print(
            printable(heading),
            *(f"  {printable(each[:300])}" for each in found.examples[shift]),
            sep="\n",
        )
    print(f"{found.counts.total():,} of {found.calls:,} calls change.")
    return min(len(found.counts), 1)


def _suggest(args: argparse.Namespace) -> int:
    def load(text: str) -> Engine:
        files = loader.read_files(os.path.abspath("draft.apx"), draft=Source("draft.apx", text))
        return Engine(link(files), getattr(args, "workspace", "."), args.config, modules=[])

    path = args.file or args.config.audit_log
    if path.lower().endswith(".json"):
        from apexe.hosts.settings import read_json

        if not os.path.exists(path):
            raise ApexeError(f"there is no file {path}")
        print(suggest.from_claude(read_json(path), load), end="")
    else:
        print(suggest.from_trail(records.records(records.trail_files(path)), load), end="")
    return 0
