"""`apexe approve`: a person answers a call that waits."""

import argparse
import getpass
import grp
import json
import os
import textwrap
import time
from dataclasses import asdict

from apexe.core.call import Answer, Caller
from apexe.core.errors import ApexeError
from apexe.core.text import printable
from apexe.policy.syntax import quantity
from apexe.state import open_state


def _duration(text: str) -> float:
    seconds = quantity(text) if text[-1:] in "smhd" else None
    if not seconds or seconds < 0:
        raise argparse.ArgumentTypeError(f"expected a time such as 30s, 10m or 2h, not {text!r}")
    return seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="without one, list what waits")
    answer = parser.add_mutually_exclusive_group()
    answer.add_argument("--deny", action="store_true", help="refuse it")
    answer.add_argument(
        "--for",
        dest="seconds",
        type=_duration,
        default=0,
        metavar="TIME",
        help="allow this same call for so long (once)",
    )
    parser.add_argument("--format", choices=["table", "json"], default="table")


def run(args: argparse.Namespace) -> int:
    approvals = open_state(args.config.state_location).approvals
    waiting = {each.id: each for each in approvals.pending()}
    if args.id is None:
        if args.format == "json":
            print(json.dumps([asdict(each) for each in waiting.values()], indent=2))
        elif not waiting:
            print("No call waits for approval.")
        for each in waiting.values() if args.format == "table" else ():
            print(f"{each.id}  expires in {(each.expires - time.time()) / 60:.0f} min")
            print(textwrap.indent(each.text, "  "))
        return 0
    id = args.id.strip().lower()
    # On the command line, a person's roles are their groups.
    groups = (
        each.gr_name for each in grp.getgrall() if each.gr_gid in (os.getgid(), *os.getgroups())
    )
    person = Caller(getpass.getuser(), tuple(groups))
    if id in waiting and waiting[id].approvers and not waiting[id].may_answer(person, general=True):
        needed = printable(", ".join(waiting[id].approvers))
        raise ApexeError(f"this needs somebody other than its caller, in a group of: {needed}")
    if id not in waiting or not approvals.answer(
        id, Answer(not args.deny, getpass.getuser(), args.seconds)
    ):
        raise ApexeError(
            f"no call waits under the id {printable(id)}: it has expired or been answered"
        )
    lasting = f"for {args.seconds:g} s" if args.seconds else "once"
    print(
        waiting[id].text,
        "Refused." if args.deny else f"Approved {lasting}. The agent can call again.",
        sep="\n",
    )
    return 0
