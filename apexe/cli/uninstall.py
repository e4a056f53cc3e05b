"""`apexe uninstall`: takes the hook out again."""

import argparse

from apexe.cli.install import add_scope_arguments, apply, chosen

add_arguments = add_scope_arguments


def run(args: argparse.Namespace) -> int:
    host, scope = chosen(args)
    changed = apply(list(host.changes(scope, None)), args.dry_run)
    done = "Nothing was written." if args.dry_run else f"{host.title} is no longer guarded."
    print(done if changed else f"apexe was not installed in {host.title}.")
    return 0
