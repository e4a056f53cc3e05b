"""MCP over standard input and output."""

import asyncio
import contextlib
import json
import os
import stat
import sys
from collections.abc import AsyncIterator
from typing import Any, Self

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

MAX_MESSAGE_BYTES = 16 * 2**20


async def serve_stdio(server: Server[Any]) -> None:
    """Serve until the client closes its end."""
    # The SDK's transport takes any file, at the price of three trips to a thread for each call.
    transport = _pipes() if _is_pipe(0) and _is_pipe(1) else stdio_server()
    async with transport as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


def _is_pipe(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


@contextlib.asynccontextmanager
async def _pipes() -> AsyncIterator[tuple["_Reader", "_Writer"]]:
    sys.stdout.flush()
    wire_in, wire_out = os.dup(0), os.dup(1)
    # Whatever a middleware prints from now on cannot corrupt the wire.
    os.dup2(2, 1)
    os.set_blocking(wire_out, False)
    lines = asyncio.StreamReader(MAX_MESSAGE_BYTES)
    with open(wire_in, "rb", buffering=0) as pipe:
        transport, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(lines), pipe
        )
        writer = _Writer(wire_out)
        try:
            yield _Reader(lines, writer), writer
        finally:
            transport.close()
            os.dup2(wire_out, 1)
            os.set_blocking(1, True)
            os.close(wire_out)


class _Stream:
    async def aclose(self) -> None:
        pass

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        pass


class _Writer(_Stream):
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.turn = asyncio.Lock()
        self.unsent = memoryview(b"")

    async def send(self, item: SessionMessage, /) -> None:
        line = item.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n"
        async with self.turn:
            await self.flush()  # The rest of a line whose sender was cancelled.
            self.unsent = memoryview(line)
            await self.flush()

    async def flush(self) -> None:
        while self.unsent:
            try:
                self.unsent = self.unsent[os.write(self.descriptor, self.unsent) :]
            except BlockingIOError:
                await anyio.wait_writable(self.descriptor)
            except ConnectionError:
                raise anyio.BrokenResourceError from None


class _Reader(_Stream):
    def __init__(self, lines: asyncio.StreamReader, writer: _Writer) -> None:
        self.lines = lines
        self.writer = writer

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> SessionMessage:
        while (line := await self.line()) != b"":
            if line is None:
                problem = f"a message is larger than {MAX_MESSAGE_BYTES >> 20} MiB"
                await self.reject(None, types.INVALID_REQUEST, problem)
            elif not line.isspace():
                try:
                    parse = types.jsonrpc_message_adapter.validate_json
                    return SessionMessage(parse(line, by_name=False))
                except ValidationError:
                    await self.reject_malformed(line)
        raise StopAsyncIteration

    async def receive(self) -> SessionMessage:
        try:
            return await anext(self)
        except StopAsyncIteration:
            raise anyio.EndOfStream from None

    async def line(self) -> bytes | None:
        """The next line, empty at the end. One that is too long is skipped, and gives None."""
        fits = True
        while True:
            try:
                line = await self.lines.readuntil(b"\n")
                return line if fits else None
            except asyncio.IncompleteReadError as end:
                return end.partial if fits else b""
            except asyncio.LimitOverrunError as overrun:
                await self.lines.readexactly(overrun.consumed)
                fits = False

    async def reject_malformed(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            await self.reject(None, types.PARSE_ERROR, "this line is not JSON")
            return
        id = message.get("id") if isinstance(message, dict) else None
        usable = type(id) is int or (isinstance(id, str) and id.isprintable())
        problem = "this is not a well-formed JSON-RPC request"
        await self.reject(id if usable else None, types.INVALID_REQUEST, problem)

    async def reject(self, id: int | str | None, code: int, problem: str) -> None:
        error = types.ErrorData(code=code, message=problem)
        await self.writer.send(
            SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=id, error=error))
        )
