"""Shims on PATH, for an agent that has no hooks. Each asks, and then becomes the real program."""

import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from apexe.core.call import Call, Caller, Result
from apexe.core.errors import ApexeError, CallError, Fault
from apexe.engine.describer import RUN_TOOL
from apexe.hosts import CLIENT
from apexe.hosts.hook import Engines
from apexe.runner.attached import CANNOT_RUN, NOT_FOUND
from apexe.runner.confinement import confinement_of, launch_of
from apexe.runner.environment import without_shims


def shim_script(name: str, options: Sequence[str]) -> str:
    command = shlex.join([sys.executable, "-IS", CLIENT, "shim", *options, "--", name])
    return f'#!/bin/sh\nexec {command} "$@"\n'


def launch_plan(
    words: Sequence[str], cwd: str, env: Mapping[str, str], engines: Engines
) -> tuple[Any, ...]:
    """A status and a message, or 0 and what the client needs in order to run the program."""
    end = words.index("--")
    options, argv = dict(zip(words[1:end:2], words[2:end:2], strict=True)), words[end + 1 :]

    async def plan(call: Call) -> Result:
        return Result(value=(launch_of(call), confinement_of(call).lookouts))

    try:
        engine = engines(options["--policy"], options["--workspace"], env)
        env = without_shims(env, engine.config)
        if not shutil.which(argv[0], path=env["PATH"]):
            return NOT_FOUND, "", f"apexe: {argv[0]}: command not found\n"
        caller = Caller.from_flags(options.get("--caller", "local"), options.get("--roles", ""))
        call = engine.new_call(
            RUN_TOOL,
            {"argv": [*argv]},
            cwd=cwd,
            env=env,
            surface="shim",
            caller=caller,
            launcher=plan,
        )
        return 0, "", "", engine.submit_and_wait(call).value
    except ApexeError as error:
        waits = isinstance(error, CallError) and error.code == "APPROVAL_PENDING"
        return CANNOT_RUN, "", f"apexe: {error}\n", *(["ask"] * waits)
    except Exception as error:
        return CANNOT_RUN, "", f"apexe: {Fault('the shim', error)}\n"
