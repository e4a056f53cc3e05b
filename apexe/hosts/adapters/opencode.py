"""opencode, 1.x and 2.x."""

import json
import os
import re
from collections.abc import Iterator, Mapping

from apexe.core.errors import LoadError
from apexe.describe.tool_map import builtin_meanings
from apexe.documents import read_source
from apexe.hosts.host import Event, Payload, text
from apexe.hosts.plugin import PluginHost
from apexe.hosts.settings import Scope, at

# What JSONC has beyond JSON: comments, and commas before a closing bracket.
_JSONC = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s*[}\]])', re.S)


class Opencode(PluginHost):
    name = title = "opencode"
    gaps = {"`fetch()` inside the `execute` tool of 2.x is not hooked": ("net",)}

    def read(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        if "output" in payload:
            tool, args = (
                text(payload, "input", "tool", required=True),
                at(payload, "output", "args"),
            )
        else:
            tool, args = text(payload, "tool", required=True), payload.get("input")
        folder = text(payload, "directory")
        # An MCP tool is `SERVER_TOOL`, so only the configured servers can tell where that splits.
        if builtin_meanings(tool, self.name) is None:
            for server in sorted(_servers(folder, env), key=len, reverse=True):
                if tool.startswith(prefix := re.sub(r"[^\w-]", "_", server) + "_"):
                    return Event(f"mcp:{server}/{tool.removeprefix(prefix)}", args, folder, folder)
        return Event(tool, args, folder, folder)

    def probe(self, command: str) -> Payload:
        return {"tool": "shell", "input": {"command": command}}

    def settings_path(self, scope: Scope) -> str:
        if scope.is_project:
            return scope.path(".opencode/plugins/apexe.js")
        return scope.path(".config/opencode/plugins/apexe.js", "XDG_CONFIG_HOME")


def _servers(project: str, env: Mapping[str, str]) -> Iterator[str]:
    config = env.get("XDG_CONFIG_HOME") or f"{env.get('HOME')}/.config"
    for folder in (f"{config}/opencode", project or ".", f"{project or '.'}/.opencode"):
        for path in filter(os.path.isfile, (f"{folder}/opencode.json", f"{folder}/opencode.jsonc")):
            # Twice, since a comment may stand between a comma and its bracket.
            plain = _JSONC.sub(r"\1", _JSONC.sub(r"\1", read_source(path).text))
            try:
                servers = at(json.loads(plain.strip() or "{}"), "mcp")
            except json.JSONDecodeError as error:
                raise LoadError(f"{path} is not JSON: {error.msg}") from None
            servers = at(servers, "servers") or servers
            yield from servers if isinstance(servers, dict) else ()


HOST = Opencode()
