"""Stops calling a tool that is in ill health, and lets one call through to see if it is back."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from apexe import Call, Failed, Middleware, Next, Refused, Result, signals


class Breaker(Middleware):
    wraps_execution = True
    waits = False
    schema = {
        "failures": {"type": "integer", "min": 1, "default": 5},
        "cooldown": {"type": "number", "min": 0.001, "default": 30},
    }

    def setup(self) -> None:
        # Only a tool that has failed has a breaker.
        self.breakers: defaultdict[str, Any] = defaultdict(self.new_breaker)
        self.probing: set[str] = set()

    def new_breaker(self) -> Any:
        from circuitbreaker import CircuitBreaker

        return CircuitBreaker(self.options["failures"], self.options["cooldown"], Failed)

    async def __call__(self, call: Call, next: Next) -> Result:
        breaker = self.breakers.get(call.tool)
        probe = breaker is not None and not breaker.closed
        if breaker and probe:
            # The library would let every caller through a half-open breaker.
            if breaker.opened or call.tool in self.probing:
                wait = max(breaker.open_remaining, 1)
                reason = f"{call.tool} keeps failing, so it is paused; try again in {wait} s"
                raise Refused(reason, code="CIRCUIT_BREAKER_OPEN")
            self.probing.add(call.tool)
        # Refusals, bad input and cancellation say nothing about health, so they count neither way.
        try:
            result = await next(call)
        except Failed:
            self.count_failure(call)
            raise
        finally:
            if probe:
                self.probing.discard(call.tool)
        if result.signal:
            self.count_failure(call)
        elif (breaker := self.breakers.get(call.tool)) and (probe or breaker.closed):
            del self.breakers[call.tool]
            if probe:
                signals.breaker_changed.emit(call, state="closed")
        return result

    def count_failure(self, call: Call) -> None:
        breaker = self.breakers[call.tool]
        was_open = breaker.opened
        with suppress(Failed), breaker:
            raise Failed(call.tool)
        if breaker.opened and not was_open:
            signals.breaker_changed.emit(call, state="open")
