"""MCP's HTTP transports, on the SDK's own session managers."""

import contextlib
import json
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Any

from mcp.server.lowlevel import Server
from mcp.server.sse import SseServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from apexe.servers.gate import replaying

_SESSION = b"mcp-session-id"
_STREAMING = b"s-"


@dataclass
class _Raw:
    """Starlette passes an object the bare request, where it would wrap a function."""

    handle: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.handle(scope, receive, send)


@dataclass
class _Sessions:
    """Answers in plain JSON, which costs far less, unless the client can be asked in mid-call.

    The SDK makes that choice for a whole manager, so there are two, and a session's id says whose
    it is.
    """

    plain: StreamableHTTPSessionManager
    streaming: StreamableHTTPSessionManager

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        session = dict(scope["headers"]).get(_SESSION)
        if session is None:
            body = (await receive())["body"]
            receive, streams = replaying(body, receive), _offers_elicitation(body)
        else:
            streams = session.startswith(_STREAMING)
        if not streams:
            await self.plain.handle_request(scope, receive, send)
            return

        async def marked(message: Message) -> None:
            await send(_with_session(message, lambda id: _STREAMING + id))

        bare = _with_session(scope, lambda id: id.removeprefix(_STREAMING))
        await self.streaming.handle_request(bare, receive, marked)


def _with_session(message: Message, change: Callable[[bytes], bytes]) -> Message:
    given = message.get("headers", ())
    return {**message, "headers": [(k, change(v) if k == _SESSION else v) for k, v in given]}


def _offers_elicitation(body: bytes) -> bool:
    try:
        return b"initialize" in body and "elicitation" in json.loads(body)["params"]["capabilities"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return False  # The SDK says what is wrong with it.


@contextlib.asynccontextmanager
async def mcp_routes(
    server: Server[Any], transport: str, always_streams: bool
) -> AsyncIterator[list[BaseRoute]]:
    """`always_streams` is for a server that may send more than an answer and a question."""
    if transport == "sse":
        sse = SseServerTransport("/messages/")

        async def stream(scope: Scope, receive: Receive, send: Send) -> None:
            async with sse.connect_sse(scope, receive, send) as (reader, writer):
                await server.run(reader, writer, server.create_initialization_options())

        yield [
            Route("/sse", _Raw(stream), methods=["GET"]),
            Mount("/messages/", sse.handle_post_message),
        ]
        return
    streaming = StreamableHTTPSessionManager(server)
    plain = StreamableHTTPSessionManager(server, json_response=True, json_cancel_on_disconnect=True)
    async with streaming.run(), plain.run():
        app = _Raw(streaming.handle_request) if always_streams else _Sessions(plain, streaming)
        yield [Route("/mcp", app)]
