"""The command line. Each command is a file with `add_arguments(parser)` and `run(args) -> int`."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from apexe import __version__

# Only the chosen command's file is imported, which keeps `apexe --help` quick.
COMMANDS = {
    "serve": "serve programs over MCP, under a policy",
    "a2a": "serve programs as the skills of an A2A agent",
    "proxy": "guard MCP servers that somebody else wrote",
    "check": "say what the policy would do with a call, and why",
    "run": "run a program here, through the chain",
    "shim": "guard programs on PATH, for an agent with no hooks",
    "policy": "show the chain and the boundary in force, or work on a policy file",
    "approve": "list the calls that wait for a person, or answer one",
    "audit": "show, sum up or verify the audit trail",
    "install": "guard a coding agent with a policy",
    "uninstall": "stop guarding a coding agent",
    "doctor": "check that each installed hook really guards",
    "hook": "answer one hook call of a coding agent",
    "scan": "turn command-line programs into modules",
    "list": "list the modules",
    "config": "show the installation's settings",
    "completion": "print a completion script for a shell",
}
_LOG_LEVELS = ("trace", "debug", "info", "warn", "error", "off")


def positive_number(text: str) -> float:
    try:
        if 0 < float(text) < 1e9:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number above 0, not {text!r}")


def _add_global_flags(parser: argparse.ArgumentParser) -> None:
    # Suppressed defaults let a flag stand on either side of the command.
    parser.add_argument(
        "--log-level",
        type=str.lower,
        choices=_LOG_LEVELS,
        default=argparse.SUPPRESS,
        metavar="LEVEL",
        help="debug, info (the default), warn, error or off",
    )
    parser.add_argument(
        "--state",
        default=argparse.SUPPRESS,
        metavar="URL",
        help="a Redis or Valkey store for approvals, limits and tasks",
    )
    parser.add_argument(
        "--timeout",
        type=positive_number,
        default=argparse.SUPPRESS,
        metavar="SECONDS",
        help="how long a program may run (30)",
    )


def build_parser(
    chosen: Sequence[str] = tuple(COMMANDS), alone: bool = False
) -> argparse.ArgumentParser:
    """The parser, with the arguments of the `chosen` commands. `alone` leaves the others out."""
    parser = argparse.ArgumentParser(
        prog="apexe", description="One policy file for every tool call an AI agent makes."
    )
    parser.add_argument("--version", action="version", version=f"apexe {__version__}")
    parser.add_argument("--man", action="store_true", help="print the manual page, as roff")
    _add_global_flags(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, summary in COMMANDS.items():
        if alone and name not in chosen:
            continue
        command = commands.add_parser(
            name, aliases=["exec"] * (name == "run"), help=summary, description=summary
        )
        if name in chosen:
            module = import_module(f"apexe.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
            _add_global_flags(command)
    return parser


def _print_manual(args: argparse.Namespace) -> int:
    from apexe.cli.reference import manual

    print(manual(build_parser()))
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    # What a command imports lives until it ends, so looking for garbage in that only costs time.
    gc.disable()
    atexit.register(gc.freeze)
    words = sys.argv[1:] if argv is None else argv
    chosen = [word.replace("exec", "run") for word in words if word in (*COMMANDS, "exec")][:1]
    parser = build_parser(chosen, alone=bool(chosen) and words[0] == chosen[0])
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    args = parser.parse_args(words)
    if args.man:
        args.run = _print_manual
    elif args.command is None:
        parser.print_help(sys.stderr)
        return 2

    from apexe.config import Config
    from apexe.core.errors import ApexeError

    rust_log = os.environ.get("RUST_LOG", "").lower().removeprefix("apexe=")
    try:
        args.config = Config.load(
            log_level=rust_log if rust_log in _LOG_LEVELS else getattr(args, "log_level", None),
            default_timeout=getattr(args, "timeout", None),
            state=getattr(args, "state", None),
            bindings_dir=getattr(args, "bindings_dir", None),
        )
        status: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ApexeError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return int(getattr(args, "error_status", 1))
    except KeyboardInterrupt:
        return 130
    return status
