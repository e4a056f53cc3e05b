"""`apexe serve`: modules over MCP."""

import argparse
import asyncio
import json
import os
import signal
import sys

from apexe import console_log
from apexe.cli import options
from apexe.core.text import printable
from apexe.engine import Engine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_engine_options(parser)
    options.add_caller_options(parser)
    options.add_serving_options(parser)
    parser.add_argument("--transport", choices=["stdio"], default="stdio")
    parser.add_argument(
        "--show-config",
        choices=["claude-desktop", "cursor"],
        help="print the settings for an MCP client, and stop",
    )


def run(args: argparse.Namespace) -> int:
    engine = options.load_engine(args)
    if args.show_config:
        print(client_settings(engine, args))
        return 0
    console_log.start(args.config.log_level, calls=not args.no_logging)
    if args.config.log_level != "off":
        print(_banner(engine, args), file=sys.stderr, flush=True)
    asyncio.run(_serve(engine, args))
    return 0


async def _serve(engine: Engine, args: argparse.Namespace) -> None:
    from apexe.servers.mcp import ModuleServer
    from apexe.servers.stdio import serve_stdio

    serving = asyncio.create_task(
        serve_stdio(ModuleServer(engine, args.name, options.caller(args)).server)
    )
    # Cancelling kills the programs that are running, where dying would leave them behind.
    for each in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(each, serving.cancel)
    await asyncio.wait([serving])
    if not serving.cancelled():
        serving.result()


def client_settings(engine: Engine, args: argparse.Namespace) -> str:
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


def _banner(engine: Engine, args: argparse.Namespace) -> str:
    policy = engine.policy
    lines = [
        f"apexe: policy {policy.name}, {len(policy.rules)} rules, default {policy.default}",
        f"apexe: chain {' > '.join(stage.name for stage in engine.stages)}",
        f"apexe: {len(engine.modules)} modules over MCP (stdio), in {engine.places.workspace}",
    ]
    text = "\n".join(map(printable, lines))
    if sys.stdin.isatty():
        text += "\n\nAn MCP client starts this command itself. Add this to its settings:\n\n"
        text += (
            f"{client_settings(engine, args)}\n\nWaiting for MCP messages. Press Ctrl-C to stop."
        )
    return text
