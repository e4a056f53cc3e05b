"""Cursor. It also runs the hooks in Claude Code's settings, with its own payload."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from apexe.describe.tool_map import UNNAMED_SERVER
from apexe.hosts.host import TIMEOUT, Event, Host, Malformed, Payload, Reply, text
from apexe.hosts.settings import Change, HookCommand, Scope, with_hooks
from apexe.policy.model import EFFECTS

# Only `beforeMCPExecution` names the server, so our `preToolUse` hook leaves MCP calls to it.
DEFERS_MCP = ("--defer", "mcp")


class Cursor(Host):
    name = "cursor"
    title = "Cursor"
    settings_file = ".cursor/hooks.json"
    event_name = "preToolUse"
    strictness = {"failClosed": True, "timeout": TIMEOUT}
    gaps = {
        "cloud agents ignore a user's hooks, so install with --project for them": EFFECTS,
        "built-in web search may not be hooked": ("use",),
    }

    def read(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        if self.is_afterwards(payload):
            return None
        roots = payload.get("workspace_roots") or [None]
        if not isinstance(roots, list) or not isinstance(roots[0], str | None):
            raise Malformed("`workspace_roots` must be a list of folders")
        tool, args = self.call(payload)
        return Event(tool, args, text(payload, "cwd") or roots[0], roots[0])

    def call(self, payload: Payload) -> tuple[str, Any]:
        match text(payload, "hook_event_name"):
            case "beforeShellExecution":
                return "Shell", {"command": payload.get("command")}
            case "beforeReadFile" | "beforeTabFileRead":
                return "Read", {"file_path": payload.get("file_path")}
            case "subagentStart":
                return "Task", {"prompt": payload.get("task")}
            case "beforeMCPExecution":
                args = payload.get("tool_input")
                server = text(payload, "mcp_server_name") or UNNAMED_SERVER
                name = f"mcp:{server}/{text(payload, 'tool_name', required=True)}"
                return name, json.loads(args or "{}") if isinstance(args, str) else args
        tool = text(payload, "tool_name", required=True)
        if tool.startswith("MCP:"):
            tool = f"mcp:{UNNAMED_SERVER}/{tool.removeprefix('MCP:')}"
        return tool, payload.get("tool_input")

    def passes(self) -> Reply:
        # Under `failClosed`, saying nothing blocks.
        return Reply(0, '{"permission": "allow"}')

    def denial(self, reason: str, payload: Payload) -> Payload:
        return {"permission": "deny", "user_message": reason, "agent_message": reason}

    def probe(self, command: str) -> Payload:
        return super().probe(command) | {"tool_name": "Shell"}

    def entries(self, command: HookCommand) -> dict[str, Any]:
        deferring = replace(command, options=(*command.options, *DEFERS_MCP))
        return {
            event: {"command": each.in_shell(), **self.strictness}
            for event, each in ((self.event_name, deferring), ("beforeMCPExecution", command))
        }

    def changes(self, scope: Scope, command: HookCommand | None) -> Iterator[Change]:
        path = self.settings_path(scope)
        settings = with_hooks(path, self.entries(command) if command else {})
        yield Change.of_json(path, {"version": 1, **settings} if command else settings)


HOST = Cursor()
