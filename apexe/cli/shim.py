"""`apexe shim`: puts programs behind the policy for an agent that has no hooks."""

import argparse
import os
import re
import shlex

from apexe.cache import write_atomically
from apexe.cli import options
from apexe.core.errors import ApexeError
from apexe.core.text import printable
from apexe.hosts.shims import shim_script
from apexe.runner.environment import shim_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["install", "list", "remove"], nargs="?", default="list")
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help="the programs' names")
    options.add_hook_options(parser)


def run(args: argparse.Namespace) -> int:
    folder = shim_folder(args.config)
    present = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    if args.action == "list":
        print("\n".join(present) or "No shim is installed.")
        return 0
    if not args.programs:
        raise ApexeError(f"name the programs to {args.action}")
    for name in args.programs:
        if not re.fullmatch(r"\w[\w.+-]*", name) or name == "apexe":
            raise ApexeError(f"`{printable(name)}` cannot have a shim")
        if args.action == "remove" and name not in present:
            raise ApexeError(f"`{name}` has no shim")
    if args.action == "remove":
        for name in set(args.programs):
            os.unlink(os.path.join(folder, name))
        return 0
    # Fixed now, so that the workspace does not follow the agent's `cd`.
    engine = options.load_engine(args)
    args.policy, args.workspace = engine.policy.name, engine.places.workspace
    for name in args.programs:
        write_atomically(
            os.path.join(folder, name), shim_script(name, options.hook_words(args)).encode(), 0o755
        )
    print(printable(f"{', '.join(args.programs)}: guarded by {args.policy} in {args.workspace}."))
    print(f'Start the agent with: export PATH={shlex.quote(folder)}:"$PATH"')
    return 0
