"""The engine's modules as MCP tools. It translates, and holds no policy logic."""

import json
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from apexe import __version__
from apexe.catalog.modules import Module
from apexe.catalog.schema import OUTPUT_SCHEMA, public_schema
from apexe.core.call import Caller
from apexe.core.errors import CallError
from apexe.engine import Engine
from apexe.servers.elicitation import InputRequired, approver_for
from apexe.servers.results import error_text, result_fields

PAGE_SIZE = 200

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class ModuleServer:
    def __init__(self, engine: Engine, name: str, caller: Caller) -> None:
        self.engine = engine
        self.caller = caller
        self.server: Server[Any] = Server(
            name,
            version=__version__,
            instructions=f"These tools run programs in {engine.places.workspace}, under a policy.",
            on_list_tools=self.list_tools,
            on_call_tool=self.call_tool,
        )
        # The SDK's tracing costs every call time; observers get the same from our signals.
        self.server.middleware.clear()

    async def list_tools(
        self, context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        after = params.cursor if params else None
        if after and after not in self.engine.modules:
            raise MCPError(code=types.INVALID_PARAMS, message="this cursor is not one of ours")
        page: list[Module] = []
        for module in self.engine.usable_modules(self.caller, "mcp", after=after or ""):
            if len(page) == PAGE_SIZE:
                return types.ListToolsResult(tools=[*map(_tool, page)], next_cursor=page[-1].id)
            page.append(module)
        return types.ListToolsResult(tools=[*map(_tool, page)])

    async def call_tool(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> Any:
        engine = self.engine
        approver = approver_for(context, params, engine.approvals)
        call = engine.new_call(
            params.name, params.arguments, caller=self.caller, surface="mcp", approver=approver
        )
        try:
            fields = result_fields(await engine.submit(call), call.trace_id)
        except InputRequired as pause:
            return pause.result
        except CallError as error:
            return _reply(error_text(error), isError=True)
        return _reply(_encode(fields), isError=False, structuredContent=fields)


def _reply(text: str, **fields: Any) -> dict[str, Any]:
    # In wire form already: the SDK would only turn a model into this, before checking it.
    return {"content": [{"type": "text", "text": text}], "resultType": "complete", **fields}


def _tool(module: Module) -> types.Tool:
    traits = module.traits
    return types.Tool(
        name=module.id,
        description=module.description,
        input_schema=public_schema(module.input_schema),
        output_schema=OUTPUT_SCHEMA,
        annotations=types.ToolAnnotations(
            read_only_hint=traits.readonly,
            destructive_hint=traits.destructive,
            idempotent_hint=traits.idempotent,
            open_world_hint=traits.open_world,
        ),
    )
