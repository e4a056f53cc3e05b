"""OpenClaw."""

import json
import os
from collections.abc import Iterator, Mapping

from apexe.hosts.host import Event, Payload, text
from apexe.hosts.plugin import PluginHost
from apexe.hosts.settings import Change, HookCommand, Scope, at, read_json

_FILES = {
    "package.json": {"name": "apexe", "type": "module", "openclaw": {"extensions": ["./index.js"]}},
    "openclaw.plugin.json": {
        "id": "apexe",
        "configSchema": {"type": "object"},
        "activation": {"onStartup": True},
    },
}


class Openclaw(PluginHost):
    name = "openclaw"
    title = "OpenClaw"
    has_project_scope = False
    gaps = {"tools that act on a paired node are judged on this machine's files": ("read", "write")}

    def read(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        tool, folder = text(payload, "event", "toolName", required=True), text(payload, "directory")
        if at(payload, "event", "toolKind") == "code_mode_exec":
            tool = "code_mode_exec"
        return Event(tool, at(payload, "event", "params"), folder, folder)

    def probe(self, command: str) -> Payload:
        return {"event": {"toolName": "exec", "params": {"command": command}}}

    def settings_path(self, scope: Scope) -> str:
        return scope.path(".openclaw/extensions/apexe/index.js", "OPENCLAW_STATE_DIR")

    def changes(self, scope: Scope, command: HookCommand | None) -> Iterator[Change]:
        yield from super().changes(scope, command)
        for name, content in _FILES.items():
            path = os.path.join(os.path.dirname(self.settings_path(scope)), name)
            yield Change.of_text(path, json.dumps(content) + "\n" if command else None)
        path = scope.path(".openclaw/openclaw.json", "OPENCLAW_STATE_DIR")
        settings = read_json(path)
        allowed = at(settings, "plugins", "allow")
        if command:
            settings.setdefault("plugins", {}).setdefault("entries", {})["apexe"] = {
                "enabled": True
            }
            if allowed and "apexe" not in allowed:
                allowed.append("apexe")
        else:
            (at(settings, "plugins", "entries") or {}).pop("apexe", None)
            if allowed and "apexe" in allowed and len(allowed) > 1:
                allowed.remove("apexe")
        yield Change.of_json(path, settings)

    def problems(self, scope: Scope, project: Scope) -> Iterator[str]:
        yield from super().problems(scope, project)
        path = scope.path(".openclaw/openclaw.json", "OPENCLAW_STATE_DIR")
        plugins = at(read_json(path), "plugins")
        if at(plugins, "enabled") is False or "apexe" in (at(plugins, "deny") or ()):
            yield f"{path}: `plugins` switches the guard off"


HOST = Openclaw()
