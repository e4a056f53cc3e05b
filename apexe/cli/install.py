"""`apexe install`: puts the hook into a coding agent's settings."""

import argparse
import difflib
import os
from collections.abc import Iterable

from apexe.cli import options
from apexe.config import config_file
from apexe.core.errors import ApexeError
from apexe.core.text import printable
from apexe.hosts import ALIASES, HOSTS, host_named
from apexe.hosts.host import Host
from apexe.hosts.settings import Change, HookCommand, Scope


def add_scope_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", choices=[*HOSTS, *ALIASES], metavar="HOST", help=", ".join(HOSTS))
    parser.add_argument(
        "--project", action="store_true", help="in this project's settings, not your own"
    )
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and make none")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scope_arguments(parser)
    options.add_hook_options(parser)


def chosen(args: argparse.Namespace) -> tuple[Host, Scope]:
    host = host_named(args.host)
    if args.project and not host.has_project_scope:
        raise ApexeError(f"{host.title} has no settings for a project")
    root = (
        os.path.abspath(getattr(args, "workspace", "."))
        if args.project
        else os.path.expanduser("~")
    )
    return host, Scope(root, args.project)


def apply(steps: Iterable[Change | str], dry_run: bool) -> int:
    """Show each step and take it. Returns how many files differ."""
    count = 0
    for step in steps:
        if isinstance(step, str):
            print(step)
        elif step.before != step.after:
            before, after = ((each or "").splitlines() for each in (step.before, step.after))
            # With no context, since the lines around ours may hold the user's keys.
            lines = difflib.unified_diff(before, after, step.path, step.path, n=0, lineterm="")
            print(*(printable(line.expandtabs(4)) for line in lines), sep="\n")
            if not dry_run:
                step.apply()
            count += 1
    return count


def run(args: argparse.Namespace) -> int:
    host, scope = chosen(args)
    if hasattr(args, "state"):
        raise ApexeError(f"a hook has no --state; set `state` in {config_file()}")
    # A policy that does not load would block every call.
    engine = options.load_engine(args)
    args.policy = engine.policy.name
    if hasattr(args, "workspace"):
        args.workspace = engine.places.workspace
    changes = list(host.changes(scope, HookCommand(host.name, tuple(options.hook_words(args)))))
    changed = apply(changes, args.dry_run)
    if args.dry_run:
        print("Nothing was written.")
        return 0
    left = [*host.finish(scope)]
    changed += apply(left, dry_run=False)
    state = "is now" if changed else "was already"
    if any(isinstance(step, str) for step in left):
        state = "will then be"
    print(f"{host.title} {state} guarded by {printable(engine.policy.name)}.")
    print("Restart it, and run `apexe doctor`.")
    return 0
