"""Tries again after a passing failure, where running the tool twice can do no harm."""

from apexe import Call, Failed, Middleware, Next, Result, signals


class Retry(Middleware):
    role = "repeats"
    wraps_execution = True
    waits = False
    schema = {
        "attempts": {"type": "integer", "min": 1, "max": 100, "default": 3},
        "backoff": {"type": "number", "min": 0, "default": 0.2},
        "max_backoff": {"type": "number", "min": 0, "default": 5},
    }

    async def __call__(self, call: Call, next: Next) -> Result:
        try:
            return await next(call)
        except Failed as failure:
            if not (failure.transient and call.traits.idempotent):
                raise
            return await self.retry(call, next, [failure])

    async def retry(self, call: Call, next: Next, first: list[Failed]) -> Result:
        """Tenacity takes over once the first attempt has failed, so success pays nothing for it."""
        import tenacity

        async def attempt() -> Result:
            if first:
                raise first.pop()
            return await next(call)

        def announce(state: tenacity.RetryCallState) -> None:
            error = state.outcome and state.outcome.exception()
            signals.call_retried.emit(call, attempt=state.attempt_number, error=error)

        backoff, most = self.options["backoff"], self.options["max_backoff"]
        retrying = tenacity.AsyncRetrying(
            stop=tenacity.stop_after_attempt(self.options["attempts"]),
            wait=tenacity.wait_exponential(backoff, most) + tenacity.wait_random(0, backoff / 2),
            retry=tenacity.retry_if_exception(lambda e: isinstance(e, Failed) and e.transient),
            before_sleep=announce,
            reraise=True,
        )
        return await retrying(attempt)
