"""The engine's modules as MCP tools. It translates, and holds no policy logic."""

import json
from typing import Any

import mcp_types as types
from mcp.shared.exceptions import MCPError

from apexe.catalog.modules import Module
from apexe.catalog.schema import OUTPUT_SCHEMA, public_schema
from apexe.core.call import Call, Caller, Result
from apexe.servers.front import Context, Front
from apexe.servers.live import Live
from apexe.servers.results import result_fields

PAGE_SIZE = 200

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class ModuleServer(Front):
    def __init__(self, live: Live, name: str, caller: Caller) -> None:
        super().__init__(
            live,
            name,
            caller,
            instructions=f"Programs that run in {live.engine.places.workspace}, under a policy.",
            on_list_tools=self.list_tools,
            on_call_tool=self.call_tool,
            # No argument of ours travels in a header, so the SDK need not list the tools to see.
            get_tool_input_schema=lambda name: None,
        )

    async def list_tools(
        self, context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        self.remember(context)
        engine, after = self.live.engine, params.cursor if params else None
        if after and after not in engine.modules:
            raise MCPError(code=types.INVALID_PARAMS, message="this cursor is not one of ours")
        page: list[Module] = []
        for module in engine.usable_modules(self.caller(context), self.surface, after=after or ""):
            if len(page) == PAGE_SIZE:
                return types.ListToolsResult(tools=[*map(_tool, page)], next_cursor=page[-1].id)
            page.append(module)
        return types.ListToolsResult(tools=[*map(_tool, page)])

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> Any:
        return await self.call(context, params, params.name, _render)


def _render(call: Call, result: Result) -> dict[str, Any]:
    fields = result_fields(result, call.trace_id)
    text = {"type": "text", "text": _encode(fields)}
    return {"content": [text], "isError": False, "structuredContent": fields}


def _tool(module: Module) -> types.Tool:
    traits = module.traits
    return types.Tool(
        name=module.id,
        description=module.description,
        input_schema=public_schema(module.input_schema),
        output_schema=OUTPUT_SCHEMA,
        annotations=types.ToolAnnotations(
            read_only_hint=traits.readonly and not module.requires_approval,
            destructive_hint=traits.destructive,
            idempotent_hint=traits.idempotent,
            open_world_hint=traits.open_world,
        ),
    )
