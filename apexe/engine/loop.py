"""Lets one chain serve callers with an event loop and callers without.

Importing asyncio takes longer than judging a call, so a short-lived process does without it.
"""

from collections.abc import Callable, Coroutine
from contextvars import ContextVar
from typing import Any, TypeVar

from apexe.core.errors import Failed

_T = TypeVar("_T")

blocking: ContextVar[bool] = ContextVar("blocking", default=False)
"""Whether the caller is waiting with no event loop, so that slow work holds up nobody else."""


def block_on(work: Coroutine[Any, Any, _T], waits: bool) -> _T:
    """`waits` says that it may await something that needs an event loop."""
    if waits:
        import asyncio
        from concurrent.futures import ThreadPoolExecutor

        if asyncio._get_running_loop() is None:
            with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
                return runner.run(work)
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, work).result()
    token = blocking.set(True)
    try:
        work.send(None)
    except StopIteration as done:
        value: _T = done.value
        return value
    finally:
        blocking.reset(token)
    work.close()
    raise Failed("a stage that says `waits = False` waited")


async def off_loop(work: Callable[..., _T], *args: Any) -> _T:
    if blocking.get():
        return work(*args)
    import asyncio

    return await asyncio.to_thread(work, *args)
