"""Applies the policy's rules: refuses on `deny`, and leaves an `ask` for the approval stage."""

import os

from apexe import Call, Decision, Middleware, Next, Refused, Result, signals


class Acl(Middleware):
    role = "guards"
    waits = False
    schema = {
        "mode": {"type": "string", "allowed": ["enforce", "observe"], "default": "enforce"},
        "file": {"type": "string", "empty": False},
    }

    def setup(self) -> None:
        file = self.options.get("file")
        path = file and os.path.join(self.services.folder, os.path.expanduser(file))
        self.file = self.services.load_acl(path) if path else None

    async def __call__(self, call: Call, next: Next) -> Result:
        decision = self.services.judge(call)
        if self.file:
            decision = Decision.of((self.file(call), *decision.findings))
        signals.call_judged.emit(call, decision=decision)
        if self.options["mode"] == "observe":
            call.ledger.observed.extend(decision.findings)
        elif decision.verdict == "deny":
            raise Refused(decision.reason, decision=decision)
        else:
            call.ledger.findings.extend(decision.findings)
        return await next(call)
