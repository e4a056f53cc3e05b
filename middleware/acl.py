"""Applies the policy's rules: refuses on `deny`, and leaves an `ask` for the approval stage."""

from apexe import Call, Middleware, Next, Refused, Result, signals


class Acl(Middleware):
    role = "guards"
    waits = False
    schema = {"mode": {"type": "string", "allowed": ["enforce", "observe"], "default": "enforce"}}

    async def __call__(self, call: Call, next: Next) -> Result:
        decision = self.services.judge(call)
        signals.call_judged.emit(call, decision=decision)
        if self.options["mode"] == "observe":
            call.ledger.observed.extend(decision.findings)
        elif decision.verdict == "deny":
            raise Refused(decision.reason, decision=decision)
        else:
            call.ledger.findings.extend(decision.findings)
        return await next(call)
