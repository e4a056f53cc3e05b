"""One log line for each failure or refusal. It holds codes and ids, and never a payload."""

import time

from apexe import Call, CallError, Middleware, Next, Result, printable


class FailureLog(Middleware):
    role = "observes"
    waits = False

    async def __call__(self, call: Call, next: Next) -> Result:
        started = time.perf_counter()
        try:
            return await next(call)
        except CallError as error:
            if not call.dry_run:
                import logging

                logging.getLogger("apexe.failures").error(
                    "module_id=%s trace_id=%s caller_id=%s error_code=%s stage=%s duration_ms=%.1f",
                    printable(call.tool[:200]),
                    call.trace_id,
                    printable(call.caller.id[:200]),
                    error.code,
                    error.stage,
                    (time.perf_counter() - started) * 1000,
                )
            raise
