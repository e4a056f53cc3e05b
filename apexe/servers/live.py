"""The engine that a server uses now. An edit replaces it, and a broken edit does not."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from apexe.core.call import Call, Result
from apexe.core.errors import ApexeError, Refused
from apexe.engine import Engine

_log = logging.getLogger("apexe")


class Live:
    def __init__(self, engine: Engine, load: Callable[[], Engine]) -> None:
        self._engine = engine
        self._load = load
        self._announced = engine
        self.error = ""
        """Why the files as they are now do not load."""
        self.running = 0
        self.stopping = False
        self.listeners: list[Callable[[], Awaitable[None]]] = []

    @property
    def engine(self) -> Engine:
        """A call keeps the one that it started with."""
        if self._engine.changed():
            self._reload()
        return self._engine

    def _reload(self) -> None:
        self._engine.accept_changes()
        try:
            engine = self._load()
        except (ApexeError, OSError) as error:
            if str(error) != self.error:
                _log.error("keeping the last good policy, since this does not load: %s", error)
            self.error = str(error)
            return
        if self.error or engine.policy.digest != self._engine.policy.digest:
            _log.warning("loaded the edited policy %s", engine.policy.digest)
        self._engine, self.error = engine, ""

    async def submit(self, engine: Engine, call: Call) -> Result:
        if self.stopping:
            raise Refused("this server is stopping; call again", code="BUSY")
        self.running += 1
        try:
            return await engine.submit(call)
        finally:
            self.running -= 1

    async def watch(self) -> None:
        """Tells the listeners of each new engine, also when no call has noticed it."""
        while True:
            await asyncio.sleep(1)
            if self.error:
                # The fault may be in a file that the last good policy does not include.
                self._reload()
            if self.engine is not self._announced:
                self._announced = self._engine
                for listener in self.listeners:
                    await listener()

    async def drain(self, seconds: float) -> None:
        self.stopping = True
        for _ in range(int(seconds * 20)):
            if not self.running:
                break
            await asyncio.sleep(0.05)
        await asyncio.sleep(0.1)  # For the last answers to be written.
