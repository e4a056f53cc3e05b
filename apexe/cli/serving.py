"""What `serve`, `a2a` and `proxy` share: their flags, their start and their stop."""

import argparse
import asyncio
import os
import signal
import sys
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any

import uvloop

from apexe import console_log
from apexe.cli import options
from apexe.core.errors import ApexeError, first_error
from apexe.core.text import printable
from apexe.engine import Engine
from apexe.runner.confinement import support
from apexe.servers.live import Live

if TYPE_CHECKING:
    from apexe.servers.front import Front


def add_arguments(parser: argparse.ArgumentParser, mcp: bool = True) -> None:
    options.add_engine_options(parser)
    options.add_caller_options(parser)
    options.add_serving_options(parser)
    add = parser.add_argument_group("on the network").add_argument
    if mcp:
        add("--transport", choices=["stdio", "http", "sse"], default="stdio")
        add("--allow-deprecated-sse", action="store_true", help=argparse.SUPPRESS)
    add("--host", help="the address to listen on (127.0.0.1)")
    add("--port", type=int, help="the port (8000); with 0, any that is free")
    add("--explorer", action="store_true", help="serve the console at /explorer")
    add("--metrics", action="store_true", help="serve /metrics and /usage")
    add("--auth", choices=["token", "jwt", "none"], help="how callers are known (token)")
    for flag, text in (
        ("--auth-token", "the token; else APEXE_AUTH_TOKEN, else a new one"),
        ("--jwt-secret", "for HMAC tokens; else APEXE_JWT_SECRET"),
        ("--jwks", "the URL or file of the keys for signed tokens"),
        ("--jwt-issuer", "the `iss` that a token must have"),
        ("--jwt-audience", "the `aud` that a token must have"),
        ("--roles-claim", "where a token has its roles (roles)"),
        ("--approver-token", "for the console; else APEXE_APPROVER_TOKEN, else a new one"),
        ("--approver-roles", "the roles of whoever holds that token"),
        ("--tls-cert", "a certificate file, to serve HTTPS"),
        ("--tls-key", "the file of its key"),
    ):
        add(flag, metavar="TEXT", help=text)
    add(
        "--allowed-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a further name of this server",
    )
    add(
        "--cors-origin",
        action="append",
        default=[],
        metavar="URL",
        help="a site whose pages may call",
    )
    add(
        "--allow-unauthenticated-bind",
        action="store_true",
        help="let `--auth none` listen off loopback",
    )


def say(args: argparse.Namespace, *lines: str) -> None:
    if args.config.log_level != "off":
        print(
            *(f"apexe: {printable(line)}" for line in lines), sep="\n", file=sys.stderr, flush=True
        )


def start(args: argparse.Namespace, load: Callable[[], Engine]) -> Live:
    console_log.start(args.config.log_level, calls=not args.no_logging)
    if args.trace:
        from apexe import tracing

        tracing.start()
    engine = load()
    policy = engine.policy
    say(
        args,
        f"policy {policy.name}, {len(policy.rules)} rules, default {policy.default}",
        f"chain {' > '.join(stage.name for stage in engine.stages)}",
    )
    if engine.modules and any(stage.name == "sandbox" for stage in engine.stages):
        say(args, support())
    return Live(engine, load)


def run(live: Live, main: Callable[[asyncio.Event], Coroutine[Any, Any, None]]) -> int:
    """`main` gets an event that is set when the server is told to stop."""

    async def supervised() -> None:
        stop = asyncio.Event()
        for each in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(each, stop.set)
        watching = asyncio.create_task(live.watch())
        try:
            await main(stop)
        finally:
            watching.cancel()

    try:
        uvloop.run(supervised())
    except* ApexeError as group:
        raise first_error(group) from None
    return 0


async def serve_mcp(front: "Front", args: argparse.Namespace, stop: asyncio.Event) -> None:
    if args.transport != "stdio":
        from apexe.cli.network import Site
        from apexe.servers.sessions import mcp_routes

        site, path = Site(args), "/mcp" if args.transport == "http" else "/sse"
        async with mcp_routes(front.server, args.transport, front.always_streams) as routes:
            await site.serve(front.live, routes, path, stop)
        return
    from apexe.servers.stdio import serve_stdio

    if args.explorer or args.metrics:
        say(args, "--explorer and --metrics need --transport http or sse")
    serving = asyncio.create_task(serve_stdio(front.server))
    stopping = asyncio.create_task(stop.wait())
    await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
    if serving.done():
        stopping.cancel()
        serving.result()
        return
    # Cancelling kills the programs that are running, where dying would leave them behind.
    serving.cancel()
    if (await asyncio.wait([serving], timeout=1))[1]:
        os._exit(0)  # A thread is stuck reading the terminal.
