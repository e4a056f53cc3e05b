"""An Open Agent Passport as a further guard. Its limits are judged on the call's effects."""

import logging
import os

from apexe import Call, Finding, Middleware, Next, Refused, Result

from ._passport_file import read_passport, refusal, unheeded
from ._passport_review import Review


class Passport(Middleware):
    role = "guards"
    waits = False
    schema = {"file": {"type": "string", "required": True, "empty": False}}

    def setup(self) -> None:
        self.path = os.path.join(self.services.folder, os.path.expanduser(self.options["file"]))
        self.services.own_paths.add(os.path.abspath(self.path))
        try:
            passport = read_passport(self.path)
        except Refused as fault:
            raise ValueError(fault.reason) from None
        for note in unheeded(passport):
            logging.getLogger("apexe").warning("passport: %s", note)

    def review(self, call: Call, dry: bool) -> list[Finding]:
        # On every call, so that a change of status is a kill switch.
        passport = read_passport(self.path)
        if passport["status"] != "active":
            raise refusal("passport_suspended", f"the passport is {passport['status']}")
        review = Review(self.services, passport, call)
        for effect in call.effects:
            review.examine(effect)
        if not (call.builtin or review.packs):
            raise refusal("unknown_capability", f"no capability covers {call.tool}")
        if full := self.services.limits.take([*review.windows.values()], dry):
            name = full[0].key.rpartition(" ")[2]
            code = (
                "concurrent_limit_exceeded" if name == "max_concurrent" else "rate_limit_exceeded"
            )
            raise refusal(code, f"`{name}` is reached; try again in {full[1]:.0f} s")
        return review.asks

    async def __call__(self, call: Call, next: Next) -> Result:
        call.ledger.findings += self.review(call, dry=True)
        return await next(call)

    def before_endpoint(self, call: Call) -> None:
        """Only a call that goes ahead counts against a limit."""
        self.review(call, dry=False)
