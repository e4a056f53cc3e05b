"""Bounds how many programs run at once. Further calls queue, and past that are refused."""

import asyncio
from functools import cache

from apexe.core.errors import Refused


class Slots:
    def __init__(self, running: int, queued: int) -> None:
        self.room = running + queued
        self.free = running
        self.waiting: list[asyncio.Future[None]] = []

    async def __aenter__(self) -> None:
        if self.room == 0:
            raise Refused("too many programs are running; call again later", code="BUSY")
        self.room -= 1
        try:
            while self.free == 0:
                self.waiting.append(turn := asyncio.get_running_loop().create_future())
                await turn
        except BaseException:
            self.leave()
            raise
        self.free -= 1

    async def __aexit__(self, *_: object) -> None:
        self.free += 1
        self.leave()

    def leave(self) -> None:
        self.room += 1
        while self.free and self.waiting:
            if not (turn := self.waiting.pop(0)).done():
                turn.set_result(None)
                break


# For the process, so that the bound holds across reloads.
slots = cache(Slots)
