"""`apexe scan`: programs to modules."""

import argparse
import contextlib
import json
import os
import sys
from collections import Counter
from typing import Any

from apexe.cache import Cache, file_stamp, write_atomically
from apexe.catalog import shipped
from apexe.catalog.bindings import binding_files
from apexe.catalog.overlays import overlay_files, read_overlay
from apexe.cli.table import table
from apexe.config import Config
from apexe.core import signals
from apexe.core.errors import ApexeError
from apexe.core.text import printable
from apexe.documents import Document
from apexe.scanner.model import Binding, ScannedProgram
from apexe.scanner.probes import TIMEOUT
from apexe.scanner.report import report
from apexe.scanner.scan import Scan
from apexe.scanner.skills import skill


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
    warnings = [warning for program in programs for warning in program.warnings]
    bindings = []
    for binding in _bindings(args, programs):
        if binding.fault:
            faults = problems if args.verify else warnings
            faults.append(f"{binding.id} was left out: {binding.fault}")
        else:
            bindings.append(binding)
    _print(args.format, programs, bindings)
    if bindings and not args.dry_run:
        _write_bindings(args, bindings)
        _write_acl(config, bindings)
        for program in programs if args.starter_overlay else ():
            _write_starter(config, program)
    for label, lines in (("Warning", warnings), ("Error", problems)):
        for line in lines:
            _note(f"{label}: {line}")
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


def _bindings(args: argparse.Namespace, programs: list[ScannedProgram]) -> list[Binding]:
    """They are kept, so that a scan that finds nothing new need not even import what makes them."""
    config = args.config
    cache, name = Cache(config.cache_dir), f"scanned-{'-'.join(each.name for each in programs)}"
    key = (
        [(each.stamp, each.overlay) for each in programs],
        [*map(file_stamp, overlay_files(config.overlay_folders))],
        shipped.stamp(),
    )
    kept: list[Binding] | None = cache.find(name, key)
    if kept is not None:
        return kept
    from apexe.catalog.installed import build_catalog
    from apexe.scanner.bindings import bindings

    made = bindings(programs, build_catalog(config, ()))
    return made if args.dry_run else cache.put(name, key, made)


def _print(form: str, programs: list[ScannedProgram], bindings: list[Binding]) -> None:
    if form == "json":
        print(json.dumps(report(programs, bindings)))
    elif form == "yaml":
        from apexe.scanner.yaml_text import as_yaml

        print(as_yaml(report(programs, bindings)))
    elif bindings:
        rows = [("MODULE", "RISK", "ARGUMENTS", "DESCRIPTION")]
        for each in bindings:
            count = len(each.fields["input_schema"]["properties"])
            rows.append((each.id, each.risk, str(count), each.fields["description"][:70]))
        print(table(rows))


def _write(path: str, text: str) -> None:
    """A file that would not change keeps its date, and so its place in the cache."""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        if file.read() == text.encode():
            return
    write_atomically(path, text.encode())


def _write_bindings(args: argparse.Namespace, bindings: list[Binding]) -> None:
    folder = args.config.bindings_dir
    paths = {os.path.join(folder, f"{each.id}.binding.yaml"): each for each in bindings}
    for path, binding in paths.items():
        _write(path, binding.text)
        if args.skills_dir:
            path = os.path.join(args.skills_dir, ".claude/skills", binding.id, "SKILL.md")
            _write(path, skill(binding.fields))
    others = len(set(binding_files(folder)).difference(paths))
    _note(f"Wrote {len(paths)} bindings to {folder}{f', beside {others} others' * bool(others)}.")


def _write_acl(config: Config, bindings: list[Binding]) -> None:
    cache, path = Cache(config.cache_dir), config.acl_file
    risks = {each.id: each.risk for each in bindings}
    name, exists = f"filed-{bindings[0].id}", os.path.exists(path)
    if exists and cache.find(name, (file_stamp(path), risks)):
        return
    from apexe.scanner.acl import merged_acl

    if acl := merged_acl(path, risks):
        if exists:
            with open(path, "rb") as file:
                if b"#" in (before := file.read()):
                    write_atomically(f"{path}.before-scan", before)
                    _note(f"Your comments are kept in {path}.before-scan.")
        _write(path, acl)
    cache.put(name, (file_stamp(path), risks), True)


def _write_starter(config: Config, program: ScannedProgram) -> None:
    from apexe.scanner.starter import starter_overlay

    path = os.path.join(config.overlay_folders[-1], f"{program.name}.yaml")
    if os.path.lexists(path):
        _note(f"{path} exists, and was left as it is.")
    else:
        _write(path, starter_overlay(program))
        _note(f"Review {path}, then remove its `draft` line.")


def _note(line: str) -> None:
    print(printable(line), file=sys.stderr)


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
