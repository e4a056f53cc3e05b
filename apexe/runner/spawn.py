"""Starts a program in its confinement."""

import _thread
import os
import subprocess
from collections.abc import Mapping, Sequence
from functools import partial
from queue import SimpleQueue
from typing import Any

from apexe.runner import landlock
from apexe.runner.confinement import Confinement, common_grants


def spawn(
    argv: Sequence[str], confinement: Confinement, env: Mapping[str, str], **options: Any
) -> subprocess.Popen[Any]:
    popen = partial(subprocess.Popen, [*confinement.prefix, *argv], env=env, **options)
    if confinement.grants is None:
        return popen()
    outcome: SimpleQueue[subprocess.Popen[Any] | Exception] = SimpleQueue()

    def start() -> None:
        try:
            landlock.enforce(ruleset)
            outcome.put(popen())
        except Exception as error:
            outcome.put(error)

    ruleset = landlock.ruleset_of(common_grants() + confinement.grants, confinement.network)
    try:
        # Landlock binds a thread for good, so each program gets one. It is never used again, since
        # a program could read our memory through a thread that is bound as it is.
        _thread.start_new_thread(start, ())
        started = outcome.get()
    finally:
        os.close(ruleset)
    if isinstance(started, Exception):
        raise started
    return started
