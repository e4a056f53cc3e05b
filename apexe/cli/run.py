"""`apexe run`: a program through the chain, with its streams, signals and exit status intact."""

import argparse
import asyncio
import contextlib
import getpass
import json
import logging
import os
import resource
import shlex
import signal
import sys
from dataclasses import replace
from typing import Any

from apexe.cli import options
from apexe.cli.table import table
from apexe.core import signals
from apexe.core.call import Answer, Call, Question, Result
from apexe.core.errors import ApexeError, CallError, Failed
from apexe.core.text import printable
from apexe.engine import Engine
from apexe.engine.describer import RUN_TOOL
from apexe.hosts.shims import without_shims
from apexe.runner.confinement import confinement_of, spawn

REFUSED, NOT_FOUND = 126, 127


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
    parser.set_defaults(error_status=REFUSED)


def run(args: argparse.Namespace) -> int:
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
        return _dry_run(engine, engine.new_call(tool, arguments, mode="dry", **fields), args.format)
    approver = _ask if _terminal_is_ours() else None
    try:
        result = asyncio.run(
            engine.submit(
                engine.new_call(tool, arguments, approver=approver, launcher=_attached, **fields)
            )
        )
    except CallError as error:
        print(f"apexe: {printable(error.reason)}", file=sys.stderr)
        return NOT_FOUND if error.code == "MODULE_NOT_FOUND" else REFUSED
    if result.signal:
        # To die of the same signal is what tells a shell to stop its script too.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(OSError):
            signal.signal(result.signal, signal.SIG_DFL)
        os.kill(os.getpid(), result.signal)
    return result.exit_code


def _terminal_is_ours() -> bool:
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


async def _ask(question: Question, timeout: float) -> Answer:
    """On the terminal itself, so that nothing piped in can answer."""
    import select
    import termios

    with open("/dev/tty", "r+b", buffering=0) as terminal:
        termios.tcflush(terminal, termios.TCIFLUSH)
        terminal.write(f"{question.text}\nAllow it once? [y/N] ".encode())
        if not select.select([terminal], [], [], timeout)[0]:
            raise TimeoutError
        return Answer(terminal.read(100).strip().lower() in (b"y", b"yes"), getpass.getuser())


async def _attached(call: Call) -> Result:
    try:
        process = spawn(
            call.argv, confinement_of(call), call.env, cwd=call.cwd, close_fds=False
        ).result()
    except OSError as error:
        code = "MODULE_NOT_FOUND" if isinstance(error, FileNotFoundError) else None
        raise Failed(f"{call.argv[0]}: {error.strerror}", code=code) from None
    # A terminal sends its own signals to the program as well.
    shared = (signal.SIGINT, signal.SIGQUIT) if _terminal_is_ours() else ()
    for each in (
        signal.SIGINT,
        signal.SIGQUIT,
        signal.SIGTERM,
        signal.SIGHUP,
        signal.SIGUSR1,
        signal.SIGUSR2,
    ):
        signal.signal(
            each, lambda number, _: None if number in shared else forward(process.pid, number)
        )
    status = process.wait()
    return Result(exit_code=max(status, -1), signal=-status if status < 0 else None)


def forward(pid: int, number: int) -> None:
    """To the program, which under bubblewrap is the child of two waiting processes."""
    with contextlib.suppress(OSError, IndexError):
        while os.path.basename(os.path.realpath(f"/proc/{pid}/exe")) == "bwrap":
            with open(f"/proc/{pid}/task/{pid}/children") as children:
                pid = int(children.read().split()[0])
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def _dry_run(engine: Engine, call: Call, form: str) -> int:
    seen: list[tuple[str, Call, int]] = []
    signals.stage_entered.connect(
        lambda call, stage: seen.append((stage, call, len(call.ledger.findings)))
    )
    decision = asyncio.run(engine.decide(call))
    stages = {
        stage.name: "stands aside" if stage.middleware.wraps_execution else "not reached"
        for stage in engine.stages
    }
    last = seen[-1][1] if seen else call
    denied = decision.verdict == "deny" and not last.ledger.fault
    for (name, _, start), end in zip(seen, [*(each[2] for each in seen[1:]), None], strict=False):
        asks = any(finding.verdict == "ask" for finding in last.ledger.findings[start:end])
        stages[name] = "deny" if end is None and denied else "ask" if asks else "pass"
    boxed = any(stage.name == "sandbox" and stage.applies(last) for stage in engine.stages)
    if boxed and decision.verdict != "deny":
        try:
            found = asyncio.run(engine.services.sandbox.confine(last, False, ()))
            stages["sandbox"] = "confines it" if found else "cannot confine it here"
        except CallError as error:
            stages["sandbox"] = "deny"
            decision = replace(decision, verdict="deny", cause=error.reason)
    if decision.verdict == "ask" and "approval" not in stages:
        decision = replace(decision, verdict="deny", cause=decision.reason)
    # What a denied module would have run is not for its caller to learn.
    argv = [] if decision.verdict == "deny" and call.tool != RUN_TOOL else [*last.argv]
    if form == "json":
        print(json.dumps(decision.as_json() | {"stages": stages, "argv": argv}))
    else:
        print(
            f"{decision.verdict}: {decision.reason}".rstrip(": "),
            table(stages.items(), "  "),
            sep="\n",
        )
        print(f"argv: {printable(shlex.join(argv))}")
    return {"allow": 0, "ask": 3, "deny": REFUSED}[decision.verdict]
