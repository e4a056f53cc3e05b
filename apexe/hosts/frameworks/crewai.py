"""CrewAI: `register("team.apx")` guards every crew in the process."""

from contextvars import ContextVar
from typing import Any

from crewai.hooks import register_after_tool_call_hook, register_before_tool_call_hook

from apexe.hosts.frameworks.guard import Guard

_reason: ContextVar[str | None] = ContextVar("reason", default=None)


def register(*args: Any, **options: Any) -> None:
    """Takes the arguments of Guard."""
    guard = Guard(*args, surface="crewai", **options)

    def before(context: Any) -> bool | None:
        # CrewAI runs the tool if a hook raises, so only `False` will do.
        refusal = guard.refusal(
            getattr(context, "tool_name", ""), getattr(context, "tool_input", [])
        )
        _reason.set(f"apexe: {refusal}" if refusal else None)
        return False if refusal else None

    register_before_tool_call_hook(before)
    # CrewAI's own message for a blocked call gives no reason, and this replaces it.
    register_after_tool_call_hook(lambda context: _reason.get())
