"""`apexe audit`: shows, sums up and verifies the trail."""

import argparse
import json
import os
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from apexe.cli.table import table
from apexe.core.globs import matches
from apexe.core.text import printable
from apexe.policy.syntax import quantity
from apexe.state.trail import GENESIS
from apexe.workbench import records
from apexe.workbench.records import Record

_FILTERS = {"caller": "caller_id", "tool": "module_id", "rule": "rule", "trace": "trace_id"}
_MAX_GROUPS = 10_000


def _moment(text: str) -> str:
    try:
        ago = quantity(text) if text[-1:] in "smhd" else None
        moment = datetime.now(UTC) - timedelta(seconds=ago) if ago else datetime.fromisoformat(text)
        return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S")
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(
            f"expected a date, or a time such as 2h, not {text!r}"
        ) from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=["show", "stats", "verify"], nargs="?", default="show")
    add("file", nargs="?", metavar="FILE", help="the configured trail if left out")
    for name in _FILTERS:
        add(f"--{name}", metavar="GLOB", help=f"only records with such a {name}")
    add("--verdict", choices=["allow", "ask", "deny"], help="only those with this verdict")
    add("--since", type=_moment, metavar="WHEN", help="a date, or how long ago")
    add("--last", type=int, metavar="N", help="show only the last N")
    add("--follow", "-f", action="store_true", help="go on showing new records")
    add("--format", choices=["table", "json"], default="table")
    add("--head", metavar="HASH", help="for `verify`: a hash that it printed before")
    add(
        "--start",
        default=GENESIS,
        metavar="HASH",
        help="for `verify`: the head of what was archived",
    )
    parser.set_defaults(error_status=2)


def run(args: argparse.Namespace) -> int:
    path = args.file or args.config.audit_log
    files = records.trail_files(path)
    if args.action == "verify":
        outcome = records.verify(files, args.start.lower(), args.head and args.head.lower())
        print(printable(outcome.fault) or f"{outcome.count:,} records verify. Head: {outcome.head}")
        return min(len(outcome.fault), 1)
    if args.action == "stats":
        _stats(_chosen(records.records(files), args), args.format)
        return 0
    chosen = _chosen(
        _followed(files, path) if args.follow else records.records(files, progress=False), args
    )
    for record in (
        deque(chosen, max(args.last, 0)) if args.last is not None and not args.follow else chosen
    ):
        print(json.dumps(record) if args.format == "json" else _line(record), flush=args.follow)
    return 0


def _judged(record: Record) -> tuple[str, str]:
    """Its verdict and rule, which in observe mode are those that would have applied."""
    observed = record.get("observed")
    said = observed if isinstance(observed, dict) and record.get("verdict") == "allow" else record
    rule = said.get("rule") or record.get("stage") or record.get("error_code")
    return str(said.get("verdict") or ""), str(rule or "")


def _chosen(every: Iterable[Record], args: argparse.Namespace) -> Iterator[Record]:
    globs = [(key, glob) for name, key in _FILTERS.items() if (glob := getattr(args, name))]
    for record in every:
        if (args.since and str(record.get("timestamp")) < args.since) or (
            args.verdict and _judged(record)[0] != args.verdict
        ):
            continue
        if not globs or all(
            matches(glob, _judged(record)[1] if key == "rule" else str(record.get(key)))
            for key, glob in globs
        ):
            yield record


def _followed(files: list[str], path: str) -> Iterator[Record]:
    yield from records.records([each for each in files if each != path], progress=False)
    while True:
        while not os.path.exists(path):
            time.sleep(0.1)
        with open(path, "rb") as file:
            rotated, number = False, 0
            while (line := file.readline()).endswith(b"\n") or not rotated:
                if line.endswith(b"\n"):
                    number += 1
                    if line.strip():
                        yield records.parse(path, number, line)
                    continue
                file.seek(-len(line), os.SEEK_CUR)
                time.sleep(0.1)
                rotated = not (
                    os.path.exists(path)
                    and os.path.samestat(os.stat(path), os.fstat(file.fileno()))
                )


def _line(record: Record) -> str:
    verdict, rule = _judged(record)
    outcome = (
        f"{'would ' * ('observed' in record)}{verdict} {rule}"
        if verdict
        else f"{record.get('status')}, exit {record.get('exit_code')}"
    )
    who = f"{record.get('caller_id')} {record.get('module_id')} {record.get('program', '')}"
    return printable(
        f"{record.get('timestamp')}  {record.get('event')!s:9}  {who.rstrip()}: {outcome}".rstrip()
    )


def _stats(chosen: Iterable[Record], form: str) -> None:
    verdicts: Counter[str] = Counter()
    stopped: Counter[tuple[str, str, str]] = Counter()
    for record in chosen:
        verdict, rule = _judged(record)
        if verdict:
            verdicts[verdict] += 1
        if verdict in ("ask", "deny"):
            key = verdict, rule, str(record.get("module_id"))
            stopped[
                key if key in stopped or len(stopped) < _MAX_GROUPS else (verdict, rule, "(other)")
            ] += 1
    if form == "json":
        top = [
            {"verdict": verdict, "rule": rule, "tool": tool, "calls": count}
            for (verdict, rule, tool), count in stopped.most_common()
        ]
        print(json.dumps({"calls": verdicts.total(), "verdicts": verdicts, "stopped": top}))
        return
    print(
        f"{verdicts.total():,} calls: "
        + ", ".join(f"{verdicts[each]:,} {each}" for each in ("allow", "ask", "deny"))
    )
    if stopped:
        print(
            table(
                [
                    ("CALLS", "VERDICT", "RULE", "TOOL"),
                    *((f"{count:,}", *key) for key, count in stopped.most_common(20)),
                ]
            )
        )
