"""An MCP server that somebody else wrote. It is started again whenever it is found dead."""

import asyncio
import contextlib
import logging
import os
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Any

import httpx2
import mcp_types as types
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp.shared.message import ServerMessageMetadata
from pydantic import TypeAdapter

from apexe.core.errors import Failed, LoadError, first_error
from apexe.documents import Document
from apexe.servers.front import Context

START_SECONDS = 60
NAME = re.compile(r"(?!.*__)[A-Za-z0-9][\w.-]{0,63}", re.A)

_RAW: Any = TypeAdapter(dict[str, Any])
_Request = types.Request[dict[str, Any], str]
_TEXT = {"type": "string"}
_TEXTS = {"type": "dict", "valuesrules": _TEXT}
_SERVER = {
    "command": _TEXT,
    "args": {"type": "list", "schema": _TEXT},
    "env": _TEXTS,
    "cwd": _TEXT,
    "url": _TEXT,
    "headers": _TEXTS,
    "disabled": {"type": "boolean"},
}
_log = logging.getLogger("apexe")


def read_servers(path: str) -> dict[str, dict[str, Any]]:
    """The usual `mcpServers` file. `${NAME}` in it is a variable of ours."""
    document = Document.read(path)
    rules = {
        "type": "dict",
        "required": True,
        "empty": False,
        "valuesrules": {"type": "dict", "schema": _SERVER},
    }
    document.check({"mcpServers": rules}, allow_unknown=True)
    servers = {}
    for name, server in document.data["mcpServers"].items():
        position = document.position("mcpServers", name, key=True)
        if not NAME.fullmatch(name):
            raise LoadError(
                "a server's name has letters, digits, dots, dashes and single `_`", position
            )
        if ("command" in server) == ("url" in server):
            raise LoadError(f"`{name}` needs either `command` or `url`", position)
        try:
            if not server.get("disabled"):
                servers[name] = _expanded(server)
        except KeyError as error:
            raise LoadError(f"the variable {error} is not set", position) from None
    return servers


def _expanded(value: Any) -> Any:
    if isinstance(value, dict | list):
        return (
            {key: _expanded(each) for key, each in value.items()}
            if isinstance(value, dict)
            else [*map(_expanded, value)]
        )
    if not isinstance(value, str):
        return value
    return re.sub(
        r"\$\{(\w+)(?::-([^}]*))?\}",
        lambda found: (
            os.environ[found[1]] if found[2] is None else os.environ.get(found[1], found[2])
        ),
        value,
    )


class Upstream:
    def __init__(self, name: str, settings: dict[str, Any], folder: str) -> None:
        self.name = name
        self.settings = settings
        self.folder: str = os.path.join(folder, settings.get("cwd", "."))
        self.tools: dict[str, dict[str, Any]] = {}
        self.capabilities: dict[str, Any] = {}
        self.product = ""
        """What it calls itself."""
        self.on_tools_changed: Callable[[], Awaitable[None]] | None = None
        self.watchers: dict[str, dict[int, Context]] = {}
        self._session: asyncio.Future[ClientSession] | None = None
        self._keeper: asyncio.Task[None] | None = None
        self._waiting: list[Context] = []

    @contextlib.asynccontextmanager
    async def _transport(self) -> AsyncIterator[Any]:
        settings = self.settings
        async with contextlib.AsyncExitStack() as stack:
            if "command" in settings:
                given = {
                    key: settings[key] for key in ("command", "args", "env") if key in settings
                }
                transport = stdio_client(StdioServerParameters(**given, cwd=self.folder))
            elif settings.get("type") == "sse":
                transport = sse_client(settings["url"], settings.get("headers"))
            else:
                client = httpx2.AsyncClient(
                    headers=settings.get("headers"), timeout=httpx2.Timeout(30, read=None)
                )
                transport = streamable_http_client(
                    settings["url"], http_client=await stack.enter_async_context(client)
                )
            yield await stack.enter_async_context(transport)

    async def _keep(self, ready: asyncio.Future[ClientSession]) -> None:
        """The SDK's transports must be entered and left in one task, which is this one."""
        try:
            async with (
                self._transport() as streams,
                ClientSession(
                    streams[0],
                    streams[1],
                    sampling_callback=self._relay,
                    elicitation_callback=self._relay,
                    message_handler=self._heard,
                ) as session,
            ):
                async with asyncio.timeout(START_SECONDS):
                    try:
                        await session.initialize()
                    except MCPError:
                        await session.discover()
                self.product = session.server_info.name if session.server_info else ""
                offered = session.server_capabilities
                self.capabilities = offered.model_dump(exclude_none=True) if offered else {}
                ready.set_result(session)
                await asyncio.Future()
        except Exception as raised:
            error = first_error(raised)
            _log.warning("the server %s is down: %s", self.name, type(error).__name__)
            why = getattr(error, "strerror", None) or type(error).__name__
            if isinstance(error, OSError) and "command" in self.settings:
                why = f"{self.settings['command']}: {why}"
            if not ready.done():
                ready.set_exception(
                    Failed(f"the server {self.name} could not be started: {why}", transient=True)
                )
        finally:
            if self._session is ready:
                self._session = None

    async def session(self) -> ClientSession:
        if self._session is None:
            self._session = asyncio.get_running_loop().create_future()
            self._keeper = asyncio.create_task(self._keep(self._session))
        return (
            self._session.result() if self._session.done() else await asyncio.shield(self._session)
        )

    async def close(self) -> None:
        keeper, self._session, self._keeper = self._keeper, None, None
        if keeper:
            keeper.cancel()
            await asyncio.wait([keeper])

    async def request(
        self,
        method: str,
        params: dict[str, Any],
        context: Context | None = None,
        timeout: float | None = None,
    ) -> dict[str, Any]:
        """Only `params` are sent on: nothing of the caller's own request, such as its token."""
        session, keeper = await self.session(), self._keeper
        wants_progress = context and context.meta and "progress_token" in context.meta
        progress = context.session.report_progress if context and wants_progress else None
        try:
            with self._serving(context):
                request = _Request(method=method, params=params)
                return dict(await session.send_request(request, _RAW, timeout, None, progress))
        except MCPError as error:
            kind = type(error).__name__
            if kind == "RequestTimeoutError":
                raise Failed(
                    f"the server {self.name} did not answer in time",
                    code="MODULE_TIMEOUT",
                    transient=True,
                ) from None
            if kind not in ("ConnectionClosedError", "SessionNotFoundError"):
                raise
            if keeper is self._keeper:
                await self.close()
            raise Failed(
                f"the server {self.name} has stopped, and is started again for the next call",
                transient=True,
            ) from None

    async def listed(self, method: str, key: str) -> list[dict[str, Any]]:
        await self.session()
        items: list[dict[str, Any]] = []
        cursor: dict[str, Any] = {}
        for _ in range(1000 if method.partition("/")[0] in self.capabilities else 0):
            page = await self.request(method, cursor, timeout=START_SECONDS)
            items += page[key]
            if not (cursor := {"cursor": page.get("nextCursor")})["cursor"]:
                break
        return items

    async def refresh(self) -> None:
        self.tools = {tool["name"]: tool for tool in await self.listed("tools/list", "tools")}

    @contextlib.contextmanager
    def _serving(self, context: Context | None) -> Iterator[None]:
        self._waiting += [context] if context else []
        try:
            yield
        finally:
            self._waiting = [each for each in self._waiting if each is not context]

    def _only_caller(self) -> Context | None:
        """A server does not say which call its message is about, so it must be beyond doubt."""
        return self._waiting[0] if len(self._waiting) == 1 else None

    async def _relay(self, context: Any, params: Any) -> Any:
        if not (caller := self._only_caller()):
            return types.ErrorData(
                code=types.INVALID_REQUEST, message="there is no one client to ask"
            )
        related = ServerMessageMetadata(related_request_id=caller.request_id)
        if isinstance(params, types.CreateMessageRequestParams):
            return await caller.session.send_request(
                types.CreateMessageRequest(params=params),
                types.CreateMessageResult,
                metadata=related,
            )
        return await caller.session.send_request(
            types.ElicitRequest(params=params), types.ElicitResult, metadata=related
        )

    async def _heard(self, message: Any) -> None:
        if isinstance(message, types.ToolListChangedNotification) and self.on_tools_changed:
            await self.on_tools_changed()
        elif isinstance(message, types.LoggingMessageNotification) and (
            caller := self._only_caller()
        ):
            await caller.session.send_notification(message, caller.request_id)
        elif isinstance(message, types.ResourceUpdatedNotification):
            for watcher in [*self.watchers.get(message.params.uri, {}).values()]:
                with contextlib.suppress(Exception):  # It has gone.
                    await watcher.session.send_resource_updated(message.params.uri)
