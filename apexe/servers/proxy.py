"""Other people's MCP servers behind the chain. To the policy, a tool is `mcp:SERVER/TOOL`."""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator, Iterator, Sequence
from functools import partial
from typing import Any

import mcp_types as types
from mcp.shared.exceptions import MCPError

from apexe.core.call import Call, Caller, Result
from apexe.core.effects import Traits
from apexe.core.errors import ApexeError, CallError, Failed, InvalidCall
from apexe.core.globs import matches
from apexe.core.text import printable
from apexe.policy.conditions import attributes_in
from apexe.servers.elicitation import InputRequired
from apexe.servers.front import Context, Front
from apexe.servers.live import Live
from apexe.servers.results import error_text
from apexe.servers.upstream import Upstream

_log = logging.getLogger("apexe")


class _Rejected(CallError):
    """The server's own protocol error, which is no sign of ill health."""

    code = "UPSTREAM_ERROR"

    def __init__(self, error: MCPError) -> None:
        super().__init__(error.message)
        self.error = error


class Proxy(Front):
    surface = "proxy"
    always_streams = True

    def __init__(
        self,
        live: Live,
        name: str,
        caller: Caller,
        upstreams: Sequence[Upstream],
        prefixed: bool,
        timeout: float | None,
    ) -> None:
        super().__init__(
            live,
            name,
            caller,
            on_list_tools=self.list_tools,
            on_call_tool=self.call_tool,
            get_tool_input_schema=self.input_schema,
        )
        self.upstreams = {each.name: each for each in upstreams}
        self.prefixed = prefixed
        """A tool or prompt is offered as `SERVER__NAME`."""
        self.timeout = timeout
        self.owners: dict[str, Upstream] = {}

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        upstreams = [*self.upstreams.values()]
        try:
            outcomes = await asyncio.gather(
                *(each.refresh() for each in upstreams), return_exceptions=True
            )
            if all(outcomes):
                raise ApexeError("; ".join(map(str, outcomes)))
            for each in upstreams:
                each.on_tools_changed = self.announce
            for warning in self.missing_arguments():
                _log.warning("%s", printable(warning))
            self.offer({name for each in upstreams for name in each.capabilities})
            yield
        finally:
            await asyncio.gather(*(each.close() for each in upstreams))

    def offer(self, capabilities: set[str]) -> None:
        paged, handlers = types.PaginatedRequestParams, self.server.add_request_handler
        if "prompts" in capabilities:
            handlers(
                "prompts/list", paged, partial(self.merged, "prompts", types.ListPromptsResult)
            )
            handlers("prompts/get", types.GetPromptRequestParams, self.get_prompt)
        if "resources" in capabilities:
            handlers(
                "resources/list",
                paged,
                partial(self.merged, "resources", types.ListResourcesResult),
            )
            handlers(
                "resources/templates/list",
                paged,
                partial(self.merged, "resourceTemplates", types.ListResourceTemplatesResult),
            )
            handlers("resources/read", types.ReadResourceRequestParams, self.resource)
            handlers("resources/subscribe", types.SubscribeRequestParams, self.resource)
            handlers("resources/unsubscribe", types.UnsubscribeRequestParams, self.unsubscribe)
        if "completions" in capabilities:
            handlers("completion/complete", types.CompleteRequestParams, self.complete)
        if "logging" in capabilities:
            handlers("logging/setLevel", types.SetLevelRequestParams, self.set_level)

    def missing_arguments(self) -> Iterator[str]:
        """A map or a condition on an argument that a tool lacks cannot mean what it says."""
        policy = self.live.engine.policy
        schemas = {
            f"mcp:{upstream.name}/{name}": tool["inputSchema"].get("properties", {})
            for upstream in self.upstreams.values()
            for name, tool in upstream.tools.items()
        }
        uses = [
            (each.pattern, key, each.position)
            for each in policy.maps
            for kind, key in each.meanings
            if kind != "use"
        ]
        uses += [
            (pattern.text, name.name.removeprefix("args."), name.position)
            for rule in policy.rules
            for pattern in (rule.patterns or () if "tool" in rule.kinds else ())
            for name in attributes_in(rule.condition)
            if name.name.startswith("args.")
        ]
        for pattern, key, position in uses:
            if lacking := [
                tool
                for tool, schema in schemas.items()
                if matches(pattern, tool) and key.partition(".")[0] not in schema
            ]:
                yield f"{position}: {', '.join(lacking[:3])} has no argument `{key}`"

    def public(self, upstream: Upstream, name: str) -> str:
        return f"{upstream.name}__{name}" if self.prefixed else name

    def route(self, public: str) -> tuple[Upstream, str]:
        server, _, name = (
            public.partition("__") if self.prefixed else (next(iter(self.upstreams)), "", public)
        )
        if server not in self.upstreams:
            raise MCPError(
                code=types.INVALID_PARAMS,
                message=f"there is no server named {printable(server[:100])}",
            )
        return self.upstreams[server], name

    def input_schema(self, public: str) -> Any:
        with contextlib.suppress(MCPError):
            upstream, name = self.route(public)
            return upstream.tools.get(name, {}).get("inputSchema")
        return None

    async def list_tools(self, context: Context, params: Any) -> types.ListToolsResult:
        self.remember(context)
        await asyncio.gather(
            *(each.refresh() for each in self.upstreams.values()), return_exceptions=True
        )
        engine, caller = self.live.engine, self.caller(context)
        tools = [
            tool | {"name": self.public(upstream, name)}
            for upstream in self.upstreams.values()
            for name, tool in upstream.tools.items()
            if engine.may_call(
                f"mcp:{upstream.name}/{name}",
                caller=caller,
                surface=self.surface,
                traits=_traits(tool),
            )
        ]
        return types.ListToolsResult.model_validate({"tools": tools})

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> Any:
        upstream, name = self.route(params.name)
        if name not in upstream.tools:
            with contextlib.suppress(Failed):
                await upstream.refresh()
        listed, rejected = upstream.tools.get(name), []

        async def forward(call: Call) -> Result:
            # A server might take a name that it does not list for one that the policy denies.
            if listed is None:
                raise InvalidCall(
                    f"{upstream.name} has no tool named {printable(name[:200])}",
                    code="MODULE_NOT_FOUND",
                )
            try:
                answer = await upstream.request(
                    "tools/call", {"name": name, "arguments": call.args}, context, self.timeout
                )
            except MCPError as error:
                rejected.append(error)
                raise _Rejected(error) from None
            return Result(exit_code=int(bool(answer.get("isError"))), value=answer)

        fields = {
            "endpoint": forward,
            "traits": _traits(listed or {}),
            "server": upstream.product,
            "cwd": _folder(upstream),
        }
        answer = await self.call(
            context, params, f"mcp:{upstream.name}/{name}", lambda _, result: result.value, **fields
        )
        if rejected:
            raise rejected[-1]
        return answer

    async def merged(self, key: str, model: Any, context: Context, params: Any) -> Any:
        items = []
        for upstream in self.upstreams.values():
            with contextlib.suppress(Failed, MCPError):
                for item in await upstream.listed(context.method, key):
                    items.append(
                        item | {"name": self.public(upstream, item["name"])}
                        if key == "prompts"
                        else item
                    )
                    if key != "prompts":
                        self.owners[item.get("uri") or item["uriTemplate"].partition("{")[0]] = (
                            upstream
                        )
        return model.model_validate({key: items})

    def owner(self, uri: str) -> Upstream:
        starts = [start for start in self.owners if uri.startswith(start)]
        offering = [each for each in self.upstreams.values() if "resources" in each.capabilities]
        if not starts and len(offering) != 1:
            raise MCPError(code=types.INVALID_PARAMS, message="no server has listed this resource")
        return self.owners[max(starts, key=len)] if starts else offering[0]

    async def passed(
        self, upstream: Upstream, context: Context, params: dict[str, Any]
    ) -> dict[str, Any]:
        try:
            return await upstream.request(context.method, params, context, self.timeout)
        except Failed as failure:
            raise MCPError(code=types.INTERNAL_ERROR, message=error_text(failure)) from None

    async def resource(self, context: Context, params: Any) -> Any:
        upstream = self.owner(params.uri)

        async def forward(call: Call) -> Result:
            try:
                return Result(
                    value=await upstream.request(
                        context.method, dict(call.args), context, self.timeout
                    )
                )
            except MCPError as error:
                raise _Rejected(error) from None

        try:
            _, result = await self.submit(
                context,
                params,
                f"mcp:{upstream.name}/resources/read",
                {"uri": params.uri},
                endpoint=forward,
            )
        except InputRequired as pause:
            return pause.result
        except _Rejected as rejection:
            raise rejection.error from None
        except CallError as error:
            raise MCPError(code=types.INVALID_REQUEST, message=error_text(error)) from None
        if context.method == "resources/read":
            return types.ReadResourceResult.model_validate(result.value)
        upstream.watchers.setdefault(params.uri, {})[id(context.session.client_params)] = context
        return types.EmptyResult()

    async def unsubscribe(self, context: Context, params: types.UnsubscribeRequestParams) -> Any:
        upstream = self.owner(params.uri)
        watchers = upstream.watchers.get(params.uri, {})
        if watchers.pop(id(context.session.client_params), None) and not watchers:
            await self.passed(upstream, context, {"uri": params.uri})
        return types.EmptyResult()

    async def get_prompt(self, context: Context, params: types.GetPromptRequestParams) -> Any:
        upstream, name = self.route(params.name)
        return types.GetPromptResult.model_validate(
            await self.passed(
                upstream, context, {"name": name, "arguments": params.arguments or {}}
            )
        )

    async def complete(self, context: Context, params: types.CompleteRequestParams) -> Any:
        sent = params.model_dump(by_alias=True, exclude_none=True, exclude={"meta"})
        if isinstance(params.ref, types.PromptReference):
            upstream, sent["ref"]["name"] = self.route(params.ref.name)
        else:
            upstream = self.owner(params.ref.uri)
        return types.CompleteResult.model_validate(await self.passed(upstream, context, sent))

    async def set_level(self, context: Context, params: types.SetLevelRequestParams) -> Any:
        for upstream in self.upstreams.values():
            if "logging" in upstream.capabilities:
                await self.passed(upstream, context, {"level": params.level})
        return types.EmptyResult()


def _traits(tool: dict[str, Any]) -> Traits:
    """By the server's own word, with the protocol's defaults."""
    hints = tool.get("annotations") or {}
    readonly = bool(hints.get("readOnlyHint"))
    destructive = not readonly and hints.get("destructiveHint", True)
    return Traits(
        readonly,
        destructive,
        readonly or bool(hints.get("idempotentHint")),
        hints.get("openWorldHint", True),
    )


def _folder(upstream: Upstream) -> str:
    """Where the server starts a relative path from. The empty string if that is not known."""
    if upstream.product != "secure-filesystem-server":
        return upstream.folder
    given = (
        os.path.join(upstream.folder, os.path.expanduser(each))
        for each in upstream.settings.get("args", ())
    )
    folders = [*filter(os.path.isdir, given)]
    return folders[0] if len(folders) == 1 else ""
