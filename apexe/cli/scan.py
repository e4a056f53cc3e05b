"""`apexe scan`: programs to modules."""

import argparse
import json
import os
import sys
from collections import Counter
from typing import Any

from apexe.cache import Cache, write_atomically
from apexe.catalog.bindings import binding_files, parse_binding
from apexe.catalog.overlays import overlay_files, read_overlay
from apexe.cli.table import table
from apexe.core import signals
from apexe.core.errors import ApexeError, Source
from apexe.core.text import printable
from apexe.documents import Document
from apexe.engine.inventory import build_catalog
from apexe.scanner import outputs
from apexe.scanner.model import ScannedProgram
from apexe.scanner.outputs import Binding
from apexe.scanner.probes import TIMEOUT
from apexe.scanner.scan import Scan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tools", nargs="+", metavar="TOOL", help="a program's name or path")
    add(
        "--output-dir",
        "--bindings-dir",
        dest="bindings_dir",
        metavar="FOLDER",
        help="for the bindings",
    )
    add(
        "--depth",
        type=int,
        choices=range(1, 6),
        help="levels of commands: `git commit` has two (2)",
    )
    add("--no-cache", action="store_true", help="probe again, even if the program has not changed")
    add("--format", choices=["table", "json", "yaml"], default="table")
    add("--skills-dir", metavar="FOLDER", help="also write a SKILL.md for each module under it")
    add("--overlay", metavar="FILE", help="use this overlay, whichever build the program is")
    add(
        "--starter-overlay",
        action="store_true",
        help="write an overlay to review, to make it known",
    )
    add("--verify", action="store_true", help="fail if a binding would not load")
    add("--dry-run", action="store_true", help="write nothing")


def run(args: argparse.Namespace) -> int:
    config = args.config
    for folder in filter(None, (config.bindings_dir, args.skills_dir)):
        if os.path.exists(folder) and not os.path.isdir(folder):
            raise ApexeError(printable(f"{folder} is not a folder"))
    forced = read_overlay(args.overlay).data if args.overlay else None
    if forced and forced["command"] not in map(os.path.basename, args.tools):
        raise ApexeError(
            printable(f"{args.overlay} is about {forced['command']}, which is not being scanned")
        )
    scan = Scan(
        Cache(config.cache_dir),
        args.depth or config.scan_depth,
        args.no_cache,
        not args.dry_run,
        _overlays(args),
        forced,
        getattr(args, "timeout", TIMEOUT),
    )
    progress = _Progress(len(args.tools))
    outcomes = scan.run(args.tools)
    progress.clear()
    programs = [each for each in outcomes.values() if isinstance(each, ScannedProgram)]
    problems = [
        f"cannot scan {tool}: {each}"
        for tool, each in outcomes.items()
        if isinstance(each, ApexeError)
    ]
    catalog, taken = build_catalog(config, ()), set[str]()
    bindings = [each for program in programs for each in outputs.bindings(program, catalog, taken)]
    warnings = [warning for program in programs for warning in program.warnings]
    for binding in [*bindings]:
        if fault := _fault(binding):
            bindings.remove(binding)
            (problems if args.verify else warnings).append(
                f"{binding['module_id']} was left out: {fault}"
            )
    _report(args, programs, bindings)
    if bindings and not args.dry_run:
        _write(args, programs, bindings)
    for label, lines in (("Warning", warnings), ("Error", problems)):
        for line in lines:
            print(f"{label}: {printable(line)}", file=sys.stderr)
    return 1 if problems else 0


def _overlays(args: argparse.Namespace) -> list[dict[str, Any]]:
    """Checking an overlay is slow, so only those that may be about these programs are."""
    names = set(map(os.path.basename, args.tools))
    documents = (
        (path, Document.read(path).data) for path in overlay_files(args.config.overlay_folders)
    )
    return [
        read_overlay(path).data
        for path, data in documents
        if not isinstance(data, dict)
        or not isinstance(data.get("command"), str)
        or data["command"] in names
    ]


def _fault(binding: Binding) -> str:
    try:
        for module in parse_binding(
            Document(Source(binding["module_id"], ""), {"bindings": [binding]})
        ):
            module.check_schema()
    except ApexeError as error:
        return getattr(error, "message", str(error))
    return ""


def _write(
    args: argparse.Namespace, programs: list[ScannedProgram], bindings: list[Binding]
) -> None:
    config = args.config
    written = set()
    # Writing YAML is half the work of a scan that finds nothing new.
    texts = Cache(config.cache_dir).get(
        f"yaml-{programs[0].name}",
        json.dumps(bindings),
        lambda: [outputs.as_yaml({"spec_version": "1.0", "bindings": [each]}) for each in bindings],
    )
    for binding, text in zip(bindings, texts, strict=True):
        name = binding["module_id"]
        written.add(path := os.path.join(config.bindings_dir, f"{name}.binding.yaml"))
        write_atomically(path, text.encode())
        if args.skills_dir:
            write_atomically(
                os.path.join(args.skills_dir, ".claude/skills", name, "SKILL.md"),
                outputs.skill(binding).encode(),
            )
    others = len(set(binding_files(config.bindings_dir)) - written)
    notes = [
        f"Wrote {len(written)} bindings to {config.bindings_dir}"
        + (f", beside {others} others." if others else ".")
    ]
    if acl := outputs.merged_acl(config.acl_file, bindings):
        if os.path.exists(config.acl_file):
            with open(config.acl_file, "rb") as file:
                if b"#" in (before := file.read()):
                    write_atomically(f"{config.acl_file}.before-scan", before)
                    notes.append(f"Your comments are kept in {config.acl_file}.before-scan.")
        write_atomically(config.acl_file, acl.encode())
    for program in programs if args.starter_overlay else ():
        path = os.path.join(config.overlay_folders[-1], f"{program.name}.yaml")
        if os.path.lexists(path):
            notes.append(f"{path} exists, and was left as it is.")
        else:
            write_atomically(path, outputs.starter_overlay(program).encode())
            notes.append(f"Review {path}, then remove its `draft` line.")
    print(*map(printable, notes), sep="\n", file=sys.stderr)


def _report(
    args: argparse.Namespace, programs: list[ScannedProgram], bindings: list[Binding]
) -> None:
    if args.format == "table":
        rows = [
            (
                each["module_id"],
                outputs.risk(each),
                str(len(each["input_schema"]["properties"])),
                each["description"][:70],
            )
            for each in bindings
        ]
        if rows:
            print(table([("MODULE", "RISK", "ARGUMENTS", "DESCRIPTION"), *rows]))
        return
    report = {
        "tools": [
            {
                "name": each.name,
                "binary_path": each.binary,
                "version": each.version,
                "variant": each.variant,
                "cached": each.cached,
                "overlay": {
                    key: each.overlay[key]
                    for key in ("mode", "confidence", "provenance")
                    if key in each.overlay
                }
                if each.overlay
                else None,
                "warnings": each.warnings,
            }
            for each in programs
        ],
        "commands": [
            {
                "id": each["module_id"],
                "command": " ".join(each["metadata"]["command_path"]),
                "risk": outputs.risk(each),
            }
            | {
                key: each[key]
                for key in ("description", "input_schema", "output_schema", "examples")
            }
            for each in bindings
        ],
        "grammar": [entry for program in programs for entry in outputs.grammar(program)],
    }
    print(json.dumps(report) if args.format == "json" else outputs.as_yaml(report))


class _Progress:
    """A bar on a terminal, fed by the scan's signals."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.counts: Counter[str] = Counter()
        if sys.stderr.isatty():
            signals.scan_probed.connect(lambda name, argv: self.show("probes", name))
            signals.scan_finished.connect(lambda name, error: self.show("programs", name))

    def show(self, what: str, name: str) -> None:
        self.counts[what] += 1
        done = self.counts["programs"]
        bar = ("#" * (20 * done // self.total)).ljust(20, ".")
        probes = f"{self.counts['probes']} probes: {printable(name)[:24]}"
        line = f"[{bar}] {done}/{self.total} programs, {probes}"
        print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.counts:
            print("\r\x1b[K", end="", file=sys.stderr)
