"""`apexe config`: the installation's settings."""

import argparse
import os
from dataclasses import asdict

import yaml

from apexe.cache import write_atomically
from apexe.config import config_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--show", action="store_true", help="print the settings in force (the default)"
    )
    parser.add_argument("--init", action="store_true", help="write config.yaml, if there is none")


def run(args: argparse.Namespace) -> int:
    settings = {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in asdict(args.config).items()
    }
    text, path = yaml.safe_dump(settings, sort_keys=False), config_file()
    if args.init and os.path.lexists(path):
        print(f"{path} exists, and was left as it is.")
    elif args.init:
        write_atomically(path, text.encode())
        print(f"Wrote {path}.")
    if args.show or not args.init:
        print(text, end="")
    return 0
