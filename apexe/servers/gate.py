"""What every HTTP request passes first: checks of its Host, Origin, token and size."""

import asyncio
import ipaddress
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from apexe.servers.auth import Authenticator, Unauthenticated, User

MAX_BODY_BYTES = 4 * 2**20
PATIENCE = 10
"""Seconds that a client has for its headers, and again for its body."""
# The console's pages hold nothing, and its approvals take a credential of their own.
_OPEN = ("/health", "/openapi.json", "/.well-known/agent-card.json", "/explorer")
_OPEN_BENEATH = ("/explorer/static/", "/explorer/approver/")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class _Refusal(Exception):
    """A status and its reason."""


@dataclass
class Gate:
    app: ASGIApp
    authenticator: Authenticator
    hosts: Collection[str]
    origins: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
        try:
            self.check_names(headers)
            if scope["path"] not in _OPEN and not scope["path"].startswith(_OPEN_BENEATH):
                scope["user"] = User(
                    await self.authenticator.identify(headers.get("authorization", ""))
                )
            body = await _body(headers, receive)
        except Unauthenticated as error:
            await JSONResponse({"error": str(error)}, 401, {"WWW-Authenticate": "Bearer"})(
                scope, receive, send
            )
        except _Refusal as refusal:
            status, reason = refusal.args
            await JSONResponse({"error": reason}, status, {"Connection": "close"})(
                scope, receive, send
            )
        else:
            await self.app(scope, replaying(body, receive), send)

    def check_names(self, headers: dict[str, str]) -> None:
        """A page elsewhere can reach us only under a name that its owner controls."""
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name not in self.hosts:
                ipaddress.ip_address(name)
        except ValueError:
            raise _Refusal(
                421, "this is not one of the server's names; see --allowed-host"
            ) from None
        if origin and origin.partition("://")[2] != host and origin not in self.origins:
            raise _Refusal(403, "this origin is not allowed; see --cors-origin")


def replaying(body: bytes, receive: Receive) -> Receive:
    """Gives a body that has been read to the next reader, in one piece."""
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay


async def _body(headers: dict[str, str], receive: Receive) -> bytes:
    body, more = bytearray(), True
    try:
        async with asyncio.timeout(PATIENCE):
            while max(len(body), int(headers.get("content-length", 0))) <= MAX_BODY_BYTES:
                if not more:
                    return bytes(body)
                message = await receive()
                if message["type"] != "http.request":
                    raise _Refusal(400, "the request was cut off")
                body += message.get("body", b"")
                more = message.get("more_body", False)
    except TimeoutError:
        raise _Refusal(408, f"the body did not arrive within {PATIENCE} s") from None
    raise _Refusal(413, f"a body is at most {MAX_BODY_BYTES >> 20} MiB")
