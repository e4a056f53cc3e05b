"""`apexe list`: the modules."""

import argparse
import json
import os
from typing import Any

from apexe.catalog.installed import all_modules
from apexe.catalog.modules import Module
from apexe.cli.table import table
from apexe.core.call import Call
from apexe.policy.acl_file import AclFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bindings-dir", metavar="FOLDER", help="where the modules are")
    parser.add_argument("--format", choices=["table", "json"], default="table")
    parser.add_argument("--available-only", action="store_true", help="only installed programs")
    parser.add_argument("--verbose", action="store_true", help="add traits, and what the ACL says")
    parser.add_argument("--acl", metavar="FILE", help="the ACL to report on (~/.apexe/acl.yaml)")


def run(args: argparse.Namespace) -> int:
    modules = sorted(all_modules(args.config, os.getcwd()), key=lambda module: module.id)
    path = args.acl or (args.config.acl_file if os.path.exists(args.config.acl_file) else None)
    acl = AclFile(path) if path and (args.verbose or args.acl) else None
    rows = [
        _row(each, acl, args.verbose)
        for each in modules
        if each.installed or not args.available_only
    ]
    if args.format == "json":
        print(json.dumps({"acl_policy": path, "modules": rows} if args.verbose else rows, indent=2))
        return 0
    lines = [["MODULE", *["TRAITS", "ACL"] * args.verbose, "DESCRIPTION"]]
    for row in rows:
        traits = ",".join(name for name, holds in row.get("annotations", {}).items() if holds)
        details = [traits or "-", row.get("x-acl-effect", "-")] * args.verbose
        lines.append([row["module_id"], *details, row["description"].partition("\n")[0][:100]])
    print(table(lines))
    return 0


def _row(module: Module, acl: AclFile | None, verbose: bool) -> dict[str, Any]:
    row: dict[str, Any] = {"module_id": module.id, "description": module.description}
    if verbose:
        traits = {name: getattr(module.traits, name) for name in module.traits.__slots__}
        row["annotations"] = traits | {"requires_approval": module.requires_approval}
    if verbose and acl:
        ruling = acl.ruling(Call.new(module.id))
        row["x-acl-effect"] = "deny" if ruling.verdict == "deny" else "allow"
        row["x-acl-rule"] = (
            None if ruling.index is None else ruling.description or f"rule {ruling.index}"
        )
    return row
