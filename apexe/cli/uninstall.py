"""`apexe uninstall`: takes the hook out again."""

import argparse

from apexe.cli.install import add_scope_arguments, apply, chosen
from apexe.core.errors import LoadError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scope_arguments(parser)
    parser.add_argument("--workspace", default=".", metavar="FOLDER", help="for --project")


def run(args: argparse.Namespace) -> int:
    host, scope = chosen(args)
    try:
        changes = list(host.changes(scope, None))
    except LoadError:
        if host.installed(scope):
            raise
        changes = []
    if not apply(changes, args.dry_run):
        where = "this project's settings" if args.project else "your own settings"
        print(f"apexe was not installed in {where} for {host.title}.")
    else:
        print("Nothing was written." if args.dry_run else f"{host.title} is no longer guarded.")
    return 0
