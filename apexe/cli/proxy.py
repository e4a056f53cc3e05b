"""`apexe proxy`: guards MCP servers that somebody else wrote."""

import argparse
import asyncio
import os
from functools import partial

from apexe.cli import options, serving
from apexe.core.errors import ApexeError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    serving.add_arguments(parser)
    parser.add_argument(
        "--config", dest="servers", metavar="FILE", help="an `mcpServers` file, to serve them all"
    )
    parser.add_argument(
        "words", nargs="*", metavar="-- COMMAND", help="or one server, called --name in the policy"
    )


def run(args: argparse.Namespace) -> int:
    from apexe.servers.proxy import Proxy
    from apexe.servers.upstream import NAME, Upstream, read_servers

    if bool(args.servers) == bool(args.words):
        raise ApexeError("give either --config FILE, or `--name NAME -- COMMAND`")
    if args.words and not NAME.fullmatch(args.name):
        raise ApexeError("--name has letters, digits, dots, dashes and single `_`")
    if args.servers:
        servers = read_servers(args.servers)
    elif "://" in args.words[0]:
        servers = {args.name: {"url": args.words[0]}}
    else:
        # It gets the variables that it would have got without us, but none of ours.
        env = {name: value for name, value in os.environ.items() if not name.startswith("APEXE_")}
        servers = {args.name: {"command": args.words[0], "args": args.words[1:], "env": env}}
    guarded = [os.path.abspath(args.servers)] if args.servers else []
    live = serving.start(args, partial(options.load_engine, args, modules=[], guarded=guarded))
    upstreams = [Upstream(name, settings, os.getcwd()) for name, settings in servers.items()]
    proxy = Proxy(
        live,
        args.name,
        options.caller(args),
        upstreams,
        bool(args.servers),
        getattr(args, "timeout", 600),
    )

    async def main(stop: asyncio.Event) -> None:
        async with proxy.running():
            serving.say(
                args, *(f"{len(each.tools)} tools as mcp:{each.name}/…" for each in upstreams)
            )
            await serving.serve_mcp(proxy, args, stop)

    return serving.run(live, main)
