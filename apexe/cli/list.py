"""`apexe list`: the modules."""

import argparse
import json
import os

from apexe.cli.table import table
from apexe.engine.inventory import all_modules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bindings-dir", metavar="FOLDER", help="where the modules are")
    parser.add_argument("--format", choices=["table", "json"], default="table")
    parser.add_argument("--available-only", action="store_true", help="only installed programs")


def run(args: argparse.Namespace) -> int:
    modules = sorted(all_modules(args.config, os.getcwd()), key=lambda module: module.id)
    modules = [module for module in modules if module.installed or not args.available_only]
    if args.format == "json":
        print(
            json.dumps(
                [{"module_id": each.id, "description": each.description} for each in modules],
                indent=2,
            )
        )
    else:
        print(
            table(
                [
                    ("MODULE", "DESCRIPTION"),
                    *((each.id, each.description.partition("\n")[0][:100]) for each in modules),
                ]
            )
        )
    return 0
