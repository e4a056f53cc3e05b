"""An observer: counts refusals by the rule that caused them."""

import asyncio
import contextlib
from collections import Counter

from apexe import Call, Engine, Refused, signals

refusals: Counter[str] = Counter()


@signals.call_refused.connect
def count(call: Call, error: Refused, seconds: float) -> None:
    finding = error.decision and error.decision.deciding
    refusals[finding.rule if finding else error.code] += 1


async def main() -> None:
    engine = Engine.load("apexe:strict.apx")
    for file in (".env", "server.key", "/etc/passwd"):
        with contextlib.suppress(Refused):
            await engine.call("cli.cat", {"file": [file]})
    for rule, times in refusals.most_common():
        print(times, rule)


asyncio.run(main())
