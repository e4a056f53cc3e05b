"""Limits calls for each caller and each tool. The counts hold across processes and replicas."""

import json

from apexe import Call, Middleware, Next, Refused, Result, Window


class RateLimit(Middleware):
    role = "guards"
    waits = False
    schema = {
        "calls": {"type": "integer", "min": 0, "required": True},
        "per": {"type": "number", "min": 0.001, "default": 60},
        "by": {"type": "list", "allowed": ["caller", "tool"], "default": ["caller", "tool"]},
    }

    async def __call__(self, call: Call, next: Next) -> Result:
        self.take(call, dry=True)
        return await next(call)

    def before_endpoint(self, call: Call) -> None:
        """Only a call that goes ahead is counted."""
        self.take(call, dry=False)

    def take(self, call: Call, dry: bool) -> None:
        calls, per = self.options["calls"], self.options["per"]
        whose = {"caller": call.caller.id, "tool": call.tool}
        key = json.dumps([calls, per, {name: whose[name] for name in self.options["by"]}])
        if full := self.services.limits.take([Window(key, calls, per)], dry):
            reason = (
                f"the limit of {calls} calls in {per:g} s is reached; try again in {full[1]:.0f} s"
            )
            raise Refused(reason, code="RATE_LIMITED")
