"""Starts a program in its confinement.

Landlock binds a thread for good, so each program under it is started by a thread of its own. A
server makes the next one while a program runs, which takes that work out of the next call.
"""

import _thread
import contextlib
import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from apexe.runner import landlock
from apexe.runner.confinement import Confinement, common_grants
from apexe.runner.landlock import Grants

Process = subprocess.Popen[Any]
# Not for long, since its rules hold on to files that may be replaced, such as /etc/resolv.conf.
_SPARE_SECONDS = 5


class _Starter:
    def __init__(self, network: bool) -> None:
        self.network = network
        self.job: SimpleQueue[tuple[Grants, Callable[[], Process]]] = SimpleQueue()
        self.outcome: SimpleQueue[Process | Exception] = SimpleQueue()
        self.taken = _thread.allocate_lock()
        # Unlike `threading`, this does not wait for the thread to begin.
        _thread.start_new_thread(self.work, ())

    def take(self) -> bool:
        """True for the first to ask: a call, or the thread itself once it has waited enough."""
        return self.taken.acquire(blocking=False)

    def start(self, grants: Grants, popen: Callable[[], Process]) -> Process:
        self.job.put((grants, popen))
        if isinstance(outcome := self.outcome.get(), Exception):
            raise outcome
        return outcome

    def work(self) -> None:
        ruleset = None
        try:
            ruleset = landlock.new_ruleset(self.network)
            landlock.allow(ruleset, common_grants())
            try:
                grants, popen = self.job.get(timeout=_SPARE_SECONDS)
            except Empty:
                if self.take():
                    return
                grants, popen = self.job.get()
            landlock.allow(ruleset, grants)
            landlock.enforce(ruleset)
            self.outcome.put(popen())
        except Exception as error:
            self.take()
            self.outcome.put(error)
        finally:
            if ruleset is not None:
                os.close(ruleset)


_spares: dict[bool, _Starter] = {}
os.register_at_fork(after_in_child=_spares.clear)


def spawn(
    argv: Sequence[str], confinement: Confinement, env: Mapping[str, str], **options: Any
) -> Process:
    popen = partial(subprocess.Popen, [*confinement.prefix, *argv], env=env, **options)
    if confinement.grants is None:
        return popen()
    starter = _spares.pop(confinement.network, None)
    if not (starter and starter.take()):
        starter = _Starter(confinement.network)
        starter.take()
    return starter.start(confinement.grants, popen)


def expect_another(confinement: Confinement) -> None:
    if confinement.grants is not None:
        with contextlib.suppress(RuntimeError):  # No thread is to be had now.
            _spares[confinement.network] = _Starter(confinement.network)
