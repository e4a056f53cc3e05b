"""What the client does when no resident process answers: start one, or else judge the call."""

import contextlib
import fcntl
import os
import socket
import sys
import time
from collections.abc import Callable
from typing import Any

from apexe.hosts import CLIENT

_ABSENT = (FileNotFoundError, ConnectionRefusedError, BlockingIOError)


def answer_anyway(
    error: Exception, ask: Callable[[], None], folder: bytes, name: str, request: tuple[Any, ...]
) -> tuple[Any, ...]:
    """`ask` failed with that error. It does not return when it gets an answer."""
    for attempt in range(20):
        if not isinstance(error, _ABSENT):
            break
        try:
            _start_resident(folder, name)
        except BlockingIOError:
            time.sleep(0.005 * attempt)
        except OSError:
            break
        try:
            ask()
        except (OSError, EOFError) as again:
            error = again
    os.dup2(2, 1)
    from apexe.hosts.resident import Resident

    return Resident().answer(*request)


def _start_resident(folder: bytes, name: str) -> None:
    """Whoever gets the lock listens at once, and hands both to the new process."""
    os.makedirs(os.path.dirname(folder), 0o700, exist_ok=True)
    os.makedirs(folder, 0o700, exist_ok=True)
    os.chdir(folder)
    opened = os.open(f"{name}.lock", os.O_CREAT | os.O_RDWR, 0o600)
    with open(opened, "rb") as lock, socket.socket(socket.AF_UNIX) as listener:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with contextlib.suppress(FileNotFoundError):
            os.unlink(name)
        listener.bind(name)
        listener.listen(1024)
        if child := os.fork():
            os.waitpid(child, 0)
            return
        try:
            # Twice, so that it is no child of the program that a shim becomes.
            if not os.fork():
                _become_resident(lock.fileno(), listener.fileno())
        finally:
            os._exit(0)


def _become_resident(lock: int, listener: int) -> None:
    os.setsid()
    for descriptor in set(range(3, 256)) - {lock, listener}:
        os.closerange(descriptor, descriptor + 1)
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    os.set_inheritable(lock, True)
    os.set_inheritable(listener, True)
    os.execv(sys.executable, [sys.executable, "-IS", CLIENT, "resident", str(listener)])
