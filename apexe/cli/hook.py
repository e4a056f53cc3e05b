"""`apexe hook`: answers one hook call of a host, in this process."""

import argparse
import contextlib
import json
import os
import sys

from apexe.cli import options
from apexe.core.errors import ApexeError
from apexe.hosts import ALIASES, HOSTS
from apexe.hosts.hook import MAX_PAYLOAD_BYTES
from apexe.hosts.resident import Resident


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "host",
        choices=[*HOSTS, *ALIASES, "generic"],
        metavar="HOST",
        help=f"{', '.join(HOSTS)} or generic",
    )
    options.add_hook_options(parser)
    parser.add_argument(
        "--tool", metavar="NAME", help="for `generic`, which exits 0 to allow and 1 to refuse"
    )
    parser.add_argument("--args", metavar="JSON", default="{}", help="that tool's arguments")
    # To a host, any other status lets the tool run.
    parser.set_defaults(error_status=2)


def run(args: argparse.Namespace) -> int:
    if args.host == "generic":
        return _generic(args)
    words = ["hook", args.host, *options.hook_words(args)]
    # A stray line on standard output would make most hosts run the tool.
    with contextlib.redirect_stdout(sys.stderr):
        status, stdout, stderr = Resident().answer(
            words, os.getcwd(), os.environb, sys.stdin.buffer.read(MAX_PAYLOAD_BYTES + 1)
        )
    print(stdout, end="")
    print(stderr, end="", file=sys.stderr)
    return int(status)


def _generic(args: argparse.Namespace) -> int:
    args.error_status = 1
    Resident()
    if not args.tool:
        raise ApexeError("`hook generic` needs --tool NAME")
    try:
        arguments = json.loads(args.args)
    except (ValueError, RecursionError) as error:
        raise ApexeError(f"--args is not JSON: {error}") from None
    options.load_engine(args).admit(
        args.tool, arguments, caller=options.caller(args), cwd=os.getcwd(), surface="generic"
    )
    return 0
