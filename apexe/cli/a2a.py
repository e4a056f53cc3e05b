"""`apexe a2a`: modules as the skills of an A2A agent."""

import argparse
import asyncio
from functools import partial
from urllib.parse import urlsplit

from apexe.cli import options, positive_number, serving
from apexe.core.errors import ApexeError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    serving.add_arguments(parser, mcp=False)
    parser.add_argument(
        "--url", help="the address on the agent's card; without --host, also where to listen"
    )
    parser.add_argument(
        "--execution-timeout",
        type=positive_number,
        default=300,
        metavar="SECONDS",
        help="for a whole task (300)",
    )


def run(args: argparse.Namespace) -> int:
    from apexe.cli.network import Site
    from apexe.servers.a2a import a2a_routes
    from apexe.servers.auth import Jwt, Open

    if args.url:
        try:
            url = urlsplit(args.url)
            if not url.hostname:
                raise ValueError("it has no host")
            args.port = url.port if args.port is None and not args.host else args.port
        except ValueError as error:
            raise ApexeError(f"--url is not a URL: {error}") from None
        args.host = args.host or url.hostname
        args.allowed_host.append(url.hostname)
    live = serving.start(args, partial(options.load_engine, args))
    site = Site(args)
    caller = None if isinstance(site.authenticator, Jwt) else site.authenticator.caller

    async def main(stop: asyncio.Event) -> None:
        secured = not isinstance(site.authenticator, Open)
        routes = a2a_routes(
            live, args.name, args.url or f"{site.url}/", args.execution_timeout, caller, secured
        )
        await site.serve(live, routes, "/", stop)

    return serving.run(live, main)
