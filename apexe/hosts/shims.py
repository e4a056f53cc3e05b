"""Shims on PATH, for an agent that has no hooks. Each asks, and then becomes the real program."""

import asyncio
import os
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from apexe.config import Config
from apexe.core.call import Call, Caller, Result
from apexe.core.errors import ApexeError, CallError, Fault
from apexe.engine.describer import RUN_TOOL
from apexe.hosts.hook import Engines
from apexe.hosts.settings import CLIENT


def shim_folder(config: Config) -> str:
    return os.path.join(config.config_dir, "bin")


def without_shims(env: Mapping[str, str], config: Config) -> dict[str, str]:
    own = os.path.realpath(shim_folder(config))
    folders = env.get("PATH", os.defpath).split(":")
    kept = (each for each in folders if os.path.realpath(each) != own)
    return {**env, "PATH": ":".join(kept)}


def shim_script(name: str, options: Sequence[str]) -> str:
    command = shlex.join([sys.executable, "-IS", CLIENT, "shim", *options, "--", name])
    return f'#!/bin/sh\nexec {command} "$@"\n'


def launch_plan(
    words: Sequence[str], cwd: str, env: Mapping[str, str], engines: Engines
) -> tuple[Any, ...]:
    """A status and a message, or 0 and what the client needs in order to become the program."""
    from apexe.runner.confinement import confinement_of

    end = words.index("--")
    options, argv = dict(zip(words[1:end:2], words[2:end:2], strict=True)), words[end + 1 :]

    async def plan(call: Call) -> Result:
        confinement = confinement_of(call)
        command = [*confinement.prefix, *call.argv]
        program = shutil.which(command[0], path=call.env["PATH"])
        return Result(
            value=(program, command, call.env["PATH"], confinement.grants, confinement.network)
        )

    try:
        engine = engines(options["--policy"], options["--workspace"], env)
        env = without_shims(env, engine.config)
        if not shutil.which(argv[0], path=env["PATH"]):
            return 127, "", f"apexe: {argv[0]}: command not found\n"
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
        return 0, "", "", asyncio.run(engine.submit(call, inline=True)).value
    except ApexeError as error:
        waits = isinstance(error, CallError) and error.code == "APPROVAL_PENDING"
        return 126, "", f"apexe: {error}\n", *(["ask"] * waits)
    except Exception as error:
        return 126, "", f"apexe: {Fault('the shim', error)}\n"
