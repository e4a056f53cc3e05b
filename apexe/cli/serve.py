"""`apexe serve`: modules over MCP."""

import argparse
import json
import os
import sys
from functools import partial

from apexe.cli import options, serving
from apexe.engine import Engine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    serving.add_arguments(parser)
    parser.add_argument(
        "--show-config",
        choices=["claude-desktop", "cursor"],
        help="print the settings for an MCP client, and stop",
    )


def run(args: argparse.Namespace) -> int:
    if args.show_config:
        print(client_settings(options.load_engine(args), args))
        return 0
    live = serving.start(args, partial(options.load_engine, args))
    engine = live.engine
    serving.say(
        args,
        f"{len(engine.modules)} modules over MCP ({args.transport}), in {engine.places.workspace}",
    )
    if args.transport == "stdio" and sys.stdin.isatty():
        advice = "An MCP client starts this command itself. Add this to its settings:"
        print(
            "",
            advice,
            client_settings(engine, args),
            "Press Ctrl-C to stop.",
            sep="\n",
            file=sys.stderr,
        )
    from apexe.servers.mcp import ModuleServer

    server = ModuleServer(live, args.name, options.caller(args))
    return serving.run(live, partial(serving.serve_mcp, server, args))


def client_settings(engine: Engine, args: argparse.Namespace) -> str:
    if args.transport != "stdio":
        host, path = args.host or "127.0.0.1", "mcp" if args.transport == "http" else "sse"
        url = f"http{'s' * bool(args.tls_cert)}://{host}:{args.port or 8000}/{path}"
        return json.dumps({"mcpServers": {args.name: {"url": url}}}, indent=2)
    words = ["serve", "--transport", "stdio", "--policy", engine.policy.name]
    words += ["--workspace", engine.places.workspace]
    if hasattr(args, "bindings_dir"):
        words += ["--bindings-dir", engine.config.bindings_dir]
    if hasattr(args, "acl"):
        words += ["--acl", os.path.abspath(args.acl)]
    usual = {"name": "apexe", "caller": "local", "roles": ""}
    for name, value in vars(args).items():
        if value is True and name.startswith(("no_", "enable_")):
            words.append(f"--{name.replace('_', '-')}")
        elif name in (*usual, "prefix", "tags", "timeout") and value != usual.get(name):
            words += [f"--{name}", str(value)]
    installed = os.path.join(os.path.dirname(sys.executable), "apexe")
    server = {"command": installed if os.path.exists(installed) else "apexe", "args": words}
    return json.dumps({"mcpServers": {args.name: server}}, indent=2)
