"""What our MCP servers share: who calls, how a call is made, and telling clients of changes."""

import contextlib
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from apexe import __version__
from apexe.core.call import Call, Caller, Result
from apexe.core.errors import CallError
from apexe.servers.elicitation import InputRequired, approver_for
from apexe.servers.live import Live
from apexe.servers.results import error_text

Context = ServerRequestContext[Any]
_MAX_SESSIONS = 10_000


class _Server(Server[Any]):
    def create_initialization_options(
        self, notification_options: Any = None, *args: Any, **options: Any
    ) -> Any:
        return super().create_initialization_options(
            NotificationOptions(tools_changed=True), *args, **options
        )


class Front:
    surface = "mcp"
    always_streams = False

    def __init__(self, live: Live, name: str, caller: Caller, **handlers: Any) -> None:
        """`caller` is the one on standard input. Over HTTP, each request has its own."""
        self.live = live
        self.local_caller = caller
        self.bus = InMemorySubscriptionBus()
        self.sessions: OrderedDict[int, ServerSession] = OrderedDict()
        self.server: Server[Any] = _Server(
            name, version=__version__, on_subscriptions_listen=ListenHandler(self.bus), **handlers
        )
        # The SDK's tracing costs every call time; observers get the same from our signals.
        self.server.middleware.clear()
        live.listeners.append(self.announce)

    def caller(self, context: Context) -> Caller:
        return context.request.user.caller if context.request else self.local_caller

    def remember(self, context: Context) -> None:
        """A client that has listed the tools is told when they change."""
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self.sessions[id(context.session.client_params)] = context.session
            if len(self.sessions) > _MAX_SESSIONS:
                self.sessions.popitem(last=False)

    async def announce(self) -> None:
        await self.bus.publish(ToolsListChanged())
        for session in [*self.sessions.values()]:
            with contextlib.suppress(Exception):  # It has gone.
                await session.send_tool_list_changed()

    async def submit(
        self, context: Context, params: Any, tool: str, args: Any, **fields: Any
    ) -> tuple[Call, Result]:
        engine = self.live.engine
        approver = approver_for(context, params, engine.state.approvals)
        call = engine.new_call(
            tool,
            args,
            caller=self.caller(context),
            surface=self.surface,
            approver=approver,
            **fields,
        )
        return call, await self.live.submit(engine, call)

    async def call(
        self,
        context: Context,
        params: types.CallToolRequestParams,
        tool: str,
        render: Callable[[Call, Result], dict[str, Any]],
        **fields: Any,
    ) -> Any:
        try:
            answer = render(*await self.submit(context, params, tool, params.arguments, **fields))
        except InputRequired as pause:
            return pause.result
        except CallError as error:
            answer = {"content": [{"type": "text", "text": error_text(error)}], "isError": True}
        # In wire form already: the SDK would only turn a model into this, before checking it.
        return {**answer, "resultType": "complete"}
