"""`apexe run`: a program through the chain, with its streams, signals and exit status intact."""

import argparse
import json
import logging
import os
import signal
import sys
from typing import Any

from apexe.cli import options
from apexe.core.call import Answer, Call, Question, Result
from apexe.core.errors import ApexeError, CallError
from apexe.core.text import printable
from apexe.engine.describer import RUN_TOOL
from apexe.runner.attached import CANNOT_RUN, NOT_FOUND, end_like, supervise, terminal_is_ours
from apexe.runner.confinement import confinement_of, launch_of
from apexe.runner.environment import without_shims


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_engine_options(parser)
    options.add_caller_options(parser)
    parser.add_argument("--input", metavar="JSON", help="the arguments of the module that is named")
    parser.add_argument(
        "--dry-run", action="store_true", help="report what each stage would decide"
    )
    parser.add_argument("--as", dest="caller", default=argparse.SUPPRESS, help=argparse.SUPPRESS)
    parser.add_argument(
        "--format", choices=["table", "json"], default="table", help="for --dry-run"
    )
    parser.add_argument(
        "words", nargs="+", metavar="-- PROGRAM", help="a command, or a module's id"
    )
    parser.set_defaults(error_status=CANNOT_RUN)


def run(args: argparse.Namespace) -> int:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # If ignored, it would lose exit statuses.
    handler = logging.StreamHandler()
    handler.addFilter(lambda record: record.name == "apexe")
    handler.setFormatter(logging.Formatter("apexe: %(message)s"))
    logging.getLogger("apexe").addHandler(handler)
    engine = options.load_engine(args)
    fields: dict[str, Any] = {"caller": options.caller(args), "cwd": os.getcwd(), "surface": "run"}
    tool, arguments = RUN_TOOL, {"argv": args.words}
    if args.input is not None or args.words[0] in engine.modules:
        try:
            [tool], arguments = args.words, json.loads(args.input or "{}")
        except (ValueError, RecursionError) as error:
            raise ApexeError(f"give one module and its --input as JSON: {error}") from None
    else:
        fields["env"] = without_shims(os.environ, args.config)
    if args.dry_run:
        from apexe.cli.dry_run import report

        return report(engine, engine.new_call(tool, arguments, mode="dry", **fields), args.format)
    approver = _ask if terminal_is_ours() else None
    call = engine.new_call(tool, arguments, approver=approver, launcher=_attached, **fields)
    try:
        result = engine.submit_and_wait(call)
    except CallError as error:
        print(f"apexe: {printable(error.reason)}", file=sys.stderr)
        return NOT_FOUND if error.code == "MODULE_NOT_FOUND" else CANNOT_RUN
    return end_like(-result.signal if result.signal else result.exit_code)


async def _ask(question: Question, timeout: float) -> Answer:
    """On the terminal itself, so that nothing piped in can answer."""
    import getpass
    import select
    import termios

    with open("/dev/tty", "r+b", buffering=0) as terminal:
        termios.tcflush(terminal, termios.TCIFLUSH)
        terminal.write(f"{question.text}\nAllow it once? [y/N] ".encode())
        if not select.select([terminal], [], [], timeout)[0]:
            raise TimeoutError
        return Answer(terminal.read(100).strip().lower() in (b"y", b"yes"), getpass.getuser())


async def _attached(call: Call) -> Result:
    status = supervise(launch_of(call), confinement_of(call).lookouts)
    return Result(exit_code=max(status, -1), signal=-status if status < 0 else None)
