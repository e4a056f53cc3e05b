"""Listens on a socket, and stops only when the running calls have ended."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import Iterator
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from apexe.core.errors import ApexeError
from apexe.servers import gate

MAX_CONNECTIONS = 4096


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise ApexeError(f"cannot listen on {host}:{port}: {error}") from None


class _Impatient(HttpToolsProtocol):
    """uvicorn would wait for a request's headers for ever."""

    header_timer: asyncio.TimerHandle | None = None

    def expect_headers(self) -> None:
        if not self.header_timer:
            self.header_timer = self.loop.call_later(gate.PATIENCE, self.transport.abort)

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.expect_headers()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.expect_headers()

    def on_headers_complete(self) -> None:
        if self.header_timer:
            self.header_timer.cancel()
            self.header_timer = None
        super().on_headers_complete()


class Listener(uvicorn.Server):
    def __init__(self, app: ASGIApp, certificate: str | None, key: str | None) -> None:
        config = uvicorn.Config(
            app,
            http=_Impatient,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=1,
            ssl_certfile=certificate,
            ssl_keyfile=key,
        )
        try:
            config.load()
        except OSError as error:
            raise ApexeError(f"cannot serve TLS with {certificate} and its key: {error}") from None
        super().__init__(config)

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The signals stay ours, so that streams are not cut off while their calls run."""
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # What is still open by now is a stream that waits for nothing.
        logging.getLogger("uvicorn.error").disabled = True
        await super().shutdown(sockets)
