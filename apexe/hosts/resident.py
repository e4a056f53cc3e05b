"""The process that keeps policies loaded between hook calls, until it is idle or outdated."""

import contextlib
import logging
import marshal
import os
import socket
import threading
import time
from collections.abc import Mapping, Sequence
from typing import Any

from apexe.cache import file_stamp
from apexe.engine import Engine
from apexe.hosts.hook import MAX_PAYLOAD_BYTES, Request, answer

IDLE_SECONDS = 600
_WORKERS = 8
_MAX_ENGINES = 16


def _is_heeded(variable: str) -> bool:
    """Whether an engine may read it as it loads: our settings, and where folders are."""
    return variable.startswith("APEXE_") or variable.endswith(("HOME", "DIR"))


class Resident:
    def __init__(self) -> None:
        self.engines: dict[tuple[object, ...], Engine] = {}
        self.loading = threading.Lock()
        self.last_call = time.monotonic()
        self.outdated = threading.Event()
        # A hook's standard error is for the host alone.
        logging.getLogger("apexe").addHandler(logging.NullHandler())

    def engine(self, policy: str, workspace: str, env: Mapping[str, str]) -> Engine:
        heeded = {name: value for name, value in env.items() if _is_heeded(name)}
        key = (policy, os.path.realpath(workspace), *sorted(heeded.items()))
        with self.loading:
            engine = self.engines.pop(key, None)
            if engine is None or engine.changed():
                for name in [name for name in os.environ if _is_heeded(name)]:
                    del os.environ[name]
                os.environ.update(heeded)
                engine = Engine.load(policy, workspace)
            self.engines[key] = engine
            if len(self.engines) > _MAX_ENGINES:
                del self.engines[next(iter(self.engines))]
        return engine

    def answer(
        self, words: Sequence[str], cwd: str, env: Mapping[bytes, bytes], stdin: bytes
    ) -> tuple[Any, ...]:
        def engine(policy: str, workspace: str, env: Mapping[str, str]) -> Engine:
            # An installed hook names its policy by an absolute path, or as a shipped one.
            beside = os.path.join(cwd, policy)
            return self.engine(
                beside if os.path.lexists(beside) and not policy.startswith("apexe:") else policy,
                os.path.join(cwd, workspace),
                env,
            )

        decoded = {os.fsdecode(name): os.fsdecode(value) for name, value in env.items()}
        if words[0] == "shim":
            from apexe.hosts.shims import launch_plan

            return launch_plan(words, cwd, decoded, engine)
        return tuple(answer(Request(words, cwd, decoded, stdin), engine))

    def serve(self, descriptor: int) -> None:
        listener = socket.socket(fileno=descriptor)
        name, code = os.path.abspath(listener.getsockname()), file_stamp(__file__)
        for _ in range(_WORKERS):
            threading.Thread(target=self.work, args=(listener, code), daemon=True).start()
        # A hook that is cut off by this judges the call itself.
        while not self.outdated.wait(1) and os.path.exists(name):
            if time.monotonic() - self.last_call > IDLE_SECONDS:
                break
        os._exit(0)

    def work(self, listener: socket.socket, code: tuple[object, ...]) -> None:
        while True:
            link, _ = listener.accept()
            with link, contextlib.suppress(OSError, EOFError, ValueError, TypeError):
                self.last_call = time.monotonic()
                if not os.path.exists(__file__) or file_stamp(__file__) != code:
                    self.outdated.set()
                    return
                link.settimeout(5)
                request = bytearray()
                while len(request) < 2 * MAX_PAYLOAD_BYTES and (chunk := link.recv(2**16)):
                    request += chunk
                link.sendall(marshal.dumps(self.answer(*marshal.loads(request))))
