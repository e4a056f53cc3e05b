"""Runs one program without a shell, and without blocking the event loop."""

import asyncio
import contextlib
import logging
import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from functools import cache

from apexe.core.call import Result
from apexe.core.errors import Failed
from apexe.runner.confinement import UNCONFINED, Confinement
from apexe.runner.intruders import set_aside
from apexe.runner.spawn import spawn

_CHUNK = 2**16


@cache
def _has_terminal() -> bool:
    """Only then does a program need a session of its own, which costs more than a group."""
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY))
    except OSError:
        return False
    return True


class _Capture:
    """Keeps the start of one output stream. The rest is read and dropped, so the program ends."""

    def __init__(self, loop: asyncio.AbstractEventLoop, limit: int) -> None:
        self.loop = loop
        self.room = limit
        self.chunks: list[bytes] = []
        self.truncated = False
        self.source, self.sink = os.pipe()
        os.set_blocking(self.source, False)

    def read(self) -> bool:
        try:
            chunk = os.read(self.source, _CHUNK)
        except BlockingIOError:
            return False
        if not chunk:
            self.loop.remove_reader(self.source)
            return False
        self.truncated |= len(chunk) > self.room
        if self.room:
            self.chunks.append(chunk[: self.room])
            self.room -= len(self.chunks[-1])
        return True

    def text(self) -> str:
        # Bounded, since a process that left the group could keep writing for ever.
        while not self.truncated and self.read():
            pass
        return b"".join(self.chunks).decode(errors="replace")

    def close(self) -> None:
        self.loop.remove_reader(self.source)
        os.close(self.source)


async def run_program(
    argv: Sequence[str],
    *,
    cwd: str,
    env: Mapping[str, str],
    timeout: float,
    max_output: int,
    confinement: Confinement = UNCONFINED,
) -> Result:
    """Run it to its end. However the call ends, nothing of its process group stays alive."""
    loop = asyncio.get_running_loop()
    started = time.perf_counter()
    captures: list[_Capture] = []
    try:
        try:
            captures.extend(_Capture(loop, max_output) for _ in range(2))
            # Waited for here, so that no cancellation can come between its start and its care.
            process = spawn(
                argv,
                confinement,
                env,
                stdin=subprocess.DEVNULL,
                stdout=captures[0].sink,
                stderr=captures[1].sink,
                cwd=cwd,
                start_new_session=_has_terminal(),
                process_group=None if _has_terminal() else 0,
            )
        except OSError as error:
            name = os.path.basename(argv[0])
            passing = isinstance(error, BlockingIOError)
            raise Failed(
                f"{name} could not be started: {error.strerror}", transient=passing
            ) from None
        finally:
            for capture in captures:
                os.close(capture.sink)
        for capture in captures:
            loop.add_reader(capture.source, capture.read)
        try:
            ended = await _wait(loop, process, timeout)
        finally:
            if notice := set_aside(confinement.lookouts):
                logging.getLogger("apexe").warning(notice.replace("apexe: ", "").rstrip())
        if not ended:
            reason = f"{os.path.basename(argv[0])} did not end within {timeout:g} s, and was killed"
            raise Failed(reason, code="MODULE_TIMEOUT", transient=True)
        stdout, stderr = captures
        return Result(
            stdout.text(),
            stderr.text() + notice,
            max(process.returncode, -1),
            -process.returncode if process.returncode < 0 else None,
            stdout.truncated,
            stderr.truncated,
            (time.perf_counter() - started) * 1000,
        )
    finally:
        for capture in captures:
            capture.close()


async def _wait(
    loop: asyncio.AbstractEventLoop, process: subprocess.Popen[bytes], timeout: float
) -> bool:
    """Whether it ended in time. Its group is killed either way, and also on cancellation."""
    outcome: asyncio.Future[bool] = loop.create_future()

    def settle(ended: bool) -> None:
        if not outcome.done():
            outcome.set_result(ended)

    timer = loop.call_later(timeout, settle, False)
    exit_fd = None
    try:
        try:
            exit_fd = os.pidfd_open(process.pid)
            loop.add_reader(exit_fd, settle, True)
        except (AttributeError, OSError):  # Only Linux has pidfds.
            loop.run_in_executor(None, process.wait).add_done_callback(lambda _: settle(True))
        return await outcome
    finally:
        # Nothing is awaited here, because a cancelled task's awaits are cancelled too.
        timer.cancel()
        if exit_fd is not None:
            loop.remove_reader(exit_fd)
            os.close(exit_fd)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        if process.poll() is None:
            loop.run_in_executor(None, process.wait)
