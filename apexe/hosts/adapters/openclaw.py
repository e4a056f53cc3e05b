"""OpenClaw."""

import json
import os
from collections.abc import Iterator, Mapping

from apexe.core.errors import LoadError
from apexe.hosts.host import Event, Payload, text
from apexe.hosts.plugin import PluginHost
from apexe.hosts.settings import Change, HookCommand, Scope, at, list_at, read_json

_SETTINGS = ".openclaw/openclaw.json"
_MOVED_BY = "OPENCLAW_STATE_DIR"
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
        return scope.path(".openclaw/extensions/apexe/index.js", _MOVED_BY)

    def changes(self, scope: Scope, command: HookCommand | None) -> Iterator[Change]:
        yield from super().changes(scope, command)
        for name, content in _FILES.items():
            path = os.path.join(os.path.dirname(self.settings_path(scope)), name)
            yield Change.of_text(path, json.dumps(content) + "\n" if command else None)
        path = scope.path(_SETTINGS, _MOVED_BY)
        settings = read_json(path)
        plugins = settings.setdefault("plugins", {}) if command else settings.get("plugins", {})
        if not isinstance(plugins, dict) or not isinstance(plugins.get("entries", {}), dict):
            raise LoadError(f"`plugins` and its `entries` in {path} should be objects")
        # An empty `allow` lets every plugin load, so it is neither started nor emptied.
        allowed = list_at(plugins, "allow")
        if command:
            plugins.setdefault("entries", {})["apexe"] = {"enabled": True}
            if allowed and "apexe" not in allowed:
                allowed.append("apexe")
        else:
            plugins.get("entries", {}).pop("apexe", None)
            if "apexe" in allowed and len(allowed) > 1:
                allowed.remove("apexe")
        yield Change.of_json(path, settings)

    def problems(self, scope: Scope, project: Scope) -> Iterator[str]:
        yield from super().problems(scope, project)
        path = scope.path(_SETTINGS, _MOVED_BY)
        plugins = at(read_json(path), "plugins")
        if at(plugins, "enabled") is False or "apexe" in list_at(plugins, "deny"):
            yield f"{path}: `plugins` switches the guard off"


HOST = Openclaw()
