"""The endpoint of a module's call: its program, run with the output captured."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import replace

from apexe.catalog.modules import Module
from apexe.config import Config
from apexe.core.call import Call, Result
from apexe.runner.confinement import confinement_of
from apexe.runner.process import run_program
from apexe.runner.slots import slots


async def run_module(modules: Mapping[str, Module], config: Config, call: Call) -> Result:
    async with slots(config.max_running, config.max_queued):
        result = await run_program(
            call.argv,
            cwd=call.cwd,
            env=call.env,
            timeout=config.default_timeout,
            max_output=config.max_output_bytes,
            confinement=confinement_of(call),
        )
    if modules[call.tool].json_flag:
        with contextlib.suppress(ValueError, RecursionError):
            return replace(result, value=json.loads(result.stdout))
    return result
