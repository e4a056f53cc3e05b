"""The flags of every command that judges calls."""

import argparse

from apexe.core.call import Caller
from apexe.engine import Engine
from apexe.policy.loader import DEFAULT


def add_engine_options(parser: argparse.ArgumentParser) -> None:
    # With no default here, a flag may stand on either side of a subcommand.
    for flag, value, text in (
        ("--policy", "NAME", f"a policy file, else a shipped policy ({DEFAULT})"),
        ("--workspace", "FOLDER", "the project's folder (the current one)"),
        ("--bindings-dir", "FOLDER", "where the modules are (~/.apexe/bindings)"),
    ):
        parser.add_argument(flag, metavar=value, help=text, default=argparse.SUPPRESS)


def add_caller_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--caller", metavar="ID", default="local", help="`caller.id` (local)")
    parser.add_argument("--roles", metavar="A,B", default="", help="`caller.roles`")


def caller(args: argparse.Namespace) -> Caller:
    return Caller(args.caller, tuple(filter(None, map(str.strip, args.roles.split(",")))))


def load_engine(args: argparse.Namespace) -> Engine:
    return Engine.load(
        getattr(args, "policy", DEFAULT), getattr(args, "workspace", "."), config=args.config
    )
