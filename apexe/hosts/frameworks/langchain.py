"""LangChain and LangGraph: `create_agent(middleware=[ApexeMiddleware("team.apx")])`."""

from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain_core.messages import ToolMessage

from apexe.core.errors import Refused
from apexe.hosts.frameworks.guard import Guard


class ApexeMiddleware(AgentMiddleware):  # type: ignore[misc]
    """Takes the arguments of Guard. A `ToolNode` takes its two methods by their own names."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__()
        self.guard = Guard(*args, surface="langchain", **options)

    def wrap_tool_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        refusal = self.guard.refusal(request.tool_call["name"], request.tool_call["args"])
        return _message(request, refusal) if refusal else handler(request)

    async def awrap_tool_call(self, request: Any, handler: Callable[[Any], Awaitable[Any]]) -> Any:
        refusal = await self.guard.arefusal(request.tool_call["name"], request.tool_call["args"])
        return _message(request, refusal) if refusal else await handler(request)


def _message(request: Any, refusal: Refused) -> Any:
    call = request.tool_call
    return ToolMessage(
        f"apexe: {refusal}", tool_call_id=call["id"], name=call["name"], status="error"
    )
