"""A module's result and a call's error, as every protocol gives them to an agent."""

from typing import Any

from apexe.core.call import Result
from apexe.core.errors import CallError


def result_fields(result: Result, trace_id: str) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "stdout": result.stdout,
        "stderr": result.stderr,
        "exit_code": result.exit_code,
        "trace_id": trace_id,
        "duration_ms": round(result.duration_ms),
    }
    if result.stdout_truncated:
        fields["stdout_truncated"] = True
    if result.stderr_truncated:
        fields["stderr_truncated"] = True
    if result.value is not None:
        fields["json_output"] = result.value
    if result.signal:
        fields["ai_guidance"] = f"The program was killed by signal {result.signal}."
    elif result.exit_code:
        said = f" It said: {result.stderr[:200].strip()}" if result.stderr.strip() else ""
        fields["ai_guidance"] = f"The program exited with status {result.exit_code}.{said}"
    return fields


def error_text(error: CallError) -> str:
    """`[ACLDenied] …`, `[ModuleTimeout] …` and so on."""
    name = error.code.title().replace("_", "").replace("Acl", "ACL")
    return f"[{name}] {error.reason}"
