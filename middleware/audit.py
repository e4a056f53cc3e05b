"""Records every call. No program starts before its record is written."""

import json
import os
import sys
import syslog
import time
from typing import Any

from apexe import Call, CallError, Decision, Middleware, Next, Refused, Result

_MAX_NAME = 200
_MAX_EFFECTS = 200


class Audit(Middleware):
    role = "observes"
    waits = False
    schema = {
        "file": {"type": "string", "empty": False},
        "detail": {"type": "string", "allowed": ["verdicts", "effects"], "default": "verdicts"},
        "also": {"type": "list", "allowed": ["stderr", "syslog"], "default": []},
        "sync": {"type": "boolean", "default": False},
        "rotate": {"type": "integer", "min": 1024, "default": 256 * 2**20},
    }

    def setup(self) -> None:
        file = self.options.get("file")
        path = file and os.path.join(self.services.folder, os.path.expanduser(file))
        sync, rotate = self.options["sync"], self.options["rotate"]
        self.trail = self.services.open_trail(path, sync=sync, max_bytes=rotate)

    async def __call__(self, call: Call, next: Next) -> Result:
        if call.dry_run:
            return await next(call)
        started = time.perf_counter()
        outcome: dict[str, Any] = {"event": "execution", "status": "cancelled"}
        try:
            result = await next(call)
            outcome["status"] = "error" if result.exit_code else "success"
            outcome["exit_code"] = result.exit_code
            return result
        except Refused as refusal:
            outcome = {"event": "refusal", "status": "refused", "error_code": refusal.code}
            outcome |= {"stage": refusal.stage} | self.verdict(
                call, refusal.decision or Decision("deny")
            )
            raise
        except CallError as failure:
            outcome |= {"status": "error", "exit_code": -1, "error_code": failure.code}
            raise
        finally:
            # Where a host or a shim runs the tool, its start is all that there is to know.
            if (call.mode == "run" and call.surface != "shim") or outcome["event"] == "refusal":
                outcome["duration_ms"] = round((time.perf_counter() - started) * 1000, 1)
                self.write_outcome(call, outcome)

    def before_endpoint(self, call: Call) -> None:
        record = {"event": "start", **self.verdict(call, call.ledger.decision)}
        if call.ledger.approved_by:
            record["approved_by"] = call.ledger.approved_by
        try:
            self.write(call, record)
        except OSError as error:
            reason = f"the audit trail cannot be written: {error.strerror}"
            raise Refused(reason, code="AUDIT_UNAVAILABLE") from None

    def write_outcome(self, call: Call, outcome: dict[str, Any]) -> None:
        try:
            self.write(call, outcome)
        except OSError as error:
            # What is done is done: hiding the result would only invite a second run.
            import logging

            logging.getLogger("apexe").error(
                "the audit trail lacks the end of call %s: %s", call.trace_id, error.strerror
            )

    def write(self, call: Call, record: dict[str, Any]) -> None:
        record = {
            "trace_id": call.trace_id,
            "caller_id": call.caller.id[:_MAX_NAME],
            "module_id": call.tool[:_MAX_NAME],
            "surface": call.surface,
            "policy": self.services.policy_digest,
            **record,
        }
        if call.surface in ("run", "shim") and call.argv:
            record["program"] = os.path.basename(call.argv[0])[:_MAX_NAME]
        self.trail.append(record)
        if "stderr" in self.options["also"]:
            print(json.dumps(record), file=sys.stderr, flush=True)
        if "syslog" in self.options["also"]:
            syslog.syslog(syslog.LOG_AUTHPRIV | syslog.LOG_INFO, f"apexe {json.dumps(record)}")

    def verdict(self, call: Call, decision: Decision) -> dict[str, Any]:
        """What was decided, with no reason in words: reasons quote the call's input."""
        deciding = decision.deciding
        record: dict[str, Any] = {"verdict": decision.verdict, "rule": deciding and deciding.rule}
        if decision.observed:
            would = Decision.of(decision.observed)
            rule = would.deciding and would.deciding.rule
            record["observed"] = {"verdict": would.verdict, "rule": rule}
        if self.options["detail"] == "effects":
            findings = decision.by_effect()[:_MAX_EFFECTS]
            record["roles"], record["builtin"] = call.caller.roles, call.builtin
            record["effects"] = [
                finding.as_json()
                | {key: each for key, each in finding.effect.attributes().items() if each}
                for finding in findings
            ]
        return record
