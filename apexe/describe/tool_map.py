"""Reads tools.yaml, and gives MCP tools one name in every host."""

import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from apexe.cache import Cache, file_stamp
from apexe.core.frozen import FrozenDict
from apexe.documents import Document

UNNAMED_SERVER = "?"
"""Stands in an MCP tool's name where the host does not say which server it belongs to."""
SERVED = ("mcp", "a2a", "proxy")
"""Surfaces on which apexe itself offers the tools, so that no host's names apply."""


class Meaning(NamedTuple):
    action: str
    keys: tuple[str, ...] = ()
    optional: bool = False
    options: Mapping[str, tuple[str, ...]] = FrozenDict()
    condition: tuple[bool, str, tuple[str, ...]] | None = None
    """It applies if, or unless, that argument has one of these values."""


_FILE = os.path.join(os.path.dirname(__file__), "tools.yaml")
_table: dict[str, dict[str, str]] = {}


def load_tool_table(kept: Cache) -> None:
    """Spares a short-lived process the import of a YAML parser."""
    if not _table:
        _table.update(kept.get("tools", file_stamp(_FILE), tool_table))


def tool_table() -> dict[str, dict[str, str]]:
    """For each host, each group of names with its clauses."""
    return _table or dict(Document.read(_FILE).data)


@cache
def _tools(host: str) -> dict[str, tuple[Meaning, ...]]:
    table = tool_table()
    groups = table["any"] | table.get(host, table["claude"])
    return {
        name: tuple(_meaning(clause.split()) for clause in clauses.split(";"))
        for names, clauses in groups.items()
        for name in names.split()
    }


def builtin_meanings(tool: str, surface: str) -> tuple[Meaning, ...] | None:
    return (
        None
        if surface in SERVED or tool.startswith(("mcp:", "cli."))
        else _tools(surface).get(tool)
    )


def server_meanings(tool: str, product: str) -> tuple[Meaning, ...]:
    """For a proxied `mcp:NAME/TOOL` of the server that calls itself `product`."""
    name = tool.partition("/")[2]
    if name == "resources/read":
        return (Meaning("address", ("uri",)),)
    # Only a server's name has a dash, so none can pass for a host.
    return _tools(product).get(name, ()) if "-" in product and product in tool_table() else ()


def _meaning(words: list[str]) -> Meaning:
    condition = None
    if len(words) > 2 and words[-2] in ("if", "unless"):
        key, _, values = words.pop().partition("=")
        condition = words.pop() == "if", key, tuple(values.split("|"))
    action, keys, *options = [*words, ""] if len(words) == 1 else words
    named = {
        name: tuple(value.split("|"))
        for name, _, value in (each.partition("=") for each in options)
    }
    return Meaning(action, tuple(keys.rstrip("?").split("|")), keys.endswith("?"), named, condition)


def canonical_tool(tool: str, args: Any, surface: str) -> tuple[str, Any]:
    """`mcp:server/tool` for an MCP tool, with the arguments that the server would get."""
    if surface in SERVED:
        return tool, args
    if tool == "CallMcpTool" and isinstance(args, Mapping):
        server, name = args.get("server"), args.get("toolName") or args.get("tool_name")
        if isinstance(server, str) and isinstance(name, str):
            return f"mcp:{server}/{name}", args.get("arguments") or {}
    found = re.fullmatch(r"mcp__(.+?)__(.+)", tool) or re.fullmatch(r"mcp\.([^.]+)\.(.+)", tool)
    if surface in ("goose", "openclaw") and not found and tool not in _tools(surface):
        found = re.fullmatch(r"(.+?)__(.+)", tool)
    return (f"mcp:{found[1]}/{found[2]}" if found else tool), args
