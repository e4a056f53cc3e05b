"""Puts an `ask` to a person. A grant fits exactly one call, under one policy."""

import dataclasses
import hashlib
import json
import shlex
from typing import Any

from apexe import (
    Answer,
    Call,
    Decision,
    Finding,
    Middleware,
    Next,
    PathEffect,
    Question,
    Refused,
    Result,
    printable,
    signals,
)

_SHOWN_FINDINGS = 20
_SHOWN_CHARACTERS = 2000


class Approval(Middleware):
    role = "guards"
    waits = False
    schema = {
        "timeout": {"type": "number", "min": 0.001, "default": 120},
        "expires": {"type": "number", "min": 0.001, "default": 900},
        "approvers": {"type": "list", "schema": {"type": "string"}, "default": []},
        "bindings": {"type": "boolean", "default": False},
    }

    async def __call__(self, call: Call, next: Next) -> Result:
        if call.needs_approval and self.options["bindings"]:
            call.ledger.findings.append(Finding(call.effects[0], "ask", "its binding"))
        decision = call.ledger.decision
        if decision.verdict != "ask" or call.dry_run:
            return await next(call)
        question = Question(
            self.key(call, decision),
            printable(call.caller.id),
            printable(call.tool),
            _wording(call, decision),
            tuple(self.options["approvers"]),
        )
        answer = self.services.approvals.redeem(question) or await self.ask(
            call, question, decision
        )
        signals.approval_answered.emit(call, answer=answer)
        if not answer.granted:
            reason = f"a person refused this call: {decision.reason}"
            raise Refused(reason, code="APPROVAL_DENIED", decision=decision)
        # Files and links may have changed while the person was thinking.
        again = await self.services.recheck(call)
        if again.verdict == "deny":
            raise Refused(again.reason, decision=again)
        if again.verdict == "ask" and self.key(call, again) != question.key:
            reason = "what this call would do changed while it waited for approval; call again"
            raise Refused(reason, code="APPROVAL_DENIED", decision=again)
        call.ledger.grant(answer.by)
        return await next(call)

    async def ask(self, call: Call, question: Question, decision: Decision) -> Answer:
        approvals, timeout = self.services.approvals, self.options["timeout"]
        signals.approval_requested.emit(call, question=question)
        # The surface would ask the caller's own user, whose roles it does not know.
        if call.approver is None or question.approvers:
            id = approvals.request(question, self.options["expires"])
            reason = f"{decision.reason}. Ask a person to run `apexe approve {id}`, then call again"
            raise Refused(reason, code="APPROVAL_PENDING", decision=decision)
        try:
            answer = await call.approver(question, timeout)
        except TimeoutError:
            reason = f"nobody approved this call within {timeout:g} s: {decision.reason}"
            raise Refused(reason, code="APPROVAL_TIMEOUT", decision=decision) from None
        except Refused as refusal:
            refusal.decision = refusal.decision or decision
            raise
        if answer.granted and answer.seconds:
            approvals.remember(question, answer)
        return answer

    def key(self, call: Call, decision: Decision) -> str:
        effects = [finding.effect for finding in decision.by_effect()]
        bound = (call.caller, call.tool, call.args, call.cwd, effects, self.services.policy_digest)
        return hashlib.sha256(
            json.dumps(bound, sort_keys=True, default=_plain).encode()
        ).hexdigest()


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
    return sorted(value) if isinstance(value, frozenset | set) else repr(value)


def _wording(call: Call, decision: Decision) -> str:
    what = shlex.join(call.argv) or json.dumps(call.args, ensure_ascii=False, default=repr)
    if len(what) > _SHOWN_CHARACTERS:
        what = f"{what[:_SHOWN_CHARACTERS]}… ({len(what) - _SHOWN_CHARACTERS:,} more characters)"
    lines = [f"{call.caller.id} wants to call {call.tool} in {call.cwd}:", f"  {what}"]
    asked = [finding for finding in decision.by_effect() if finding.verdict == "ask"]
    for finding in asked[:_SHOWN_FINDINGS]:
        effect = finding.effect
        inside = len(effect.entries) if isinstance(effect, PathEffect) else 0
        lines.append(f"- {finding}" + (f" (a tree of {inside:,} entries)" if inside else ""))
    if len(asked) > _SHOWN_FINDINGS:
        lines.append(f"- and {len(asked) - _SHOWN_FINDINGS:,} more effects that need approval")
    return "\n".join(map(printable, lines))
