"""`apexe completion`: a script for the shell to source."""

import argparse

from apexe.cli import build_parser
from apexe.cli.reference import completions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "fish"], help="the shell")


def run(args: argparse.Namespace) -> int:
    print(completions(build_parser(), args.shell))
    return 0
