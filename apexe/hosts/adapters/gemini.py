"""Gemini CLI."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from apexe.hosts.host import TIMEOUT, Event, Host, Payload, text
from apexe.hosts.settings import Scope, at, read_json
from apexe.policy.model import EFFECTS


class Gemini(Host):
    name = "gemini"
    title = "Gemini CLI"
    settings_file = ".gemini/settings.json"
    event_name = "BeforeTool"
    strictness = {"timeout": TIMEOUT * 1000}
    gaps = {
        "a file that the user mentions with @ is read without a hook": ("read",),
        "in a folder that is not trusted, no hook runs at all": EFFECTS,
    }

    def read(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        event = super().read(payload, env)
        if event and payload.get("mcp_context"):
            server, tool = (
                text(payload, "mcp_context", key, required=True)
                for key in ("server_name", "tool_name")
            )
            return replace(event, tool=f"mcp:{server}/{tool}")
        return event

    def project(self, payload: Payload, env: Mapping[str, str]) -> str | None:
        return env.get("GEMINI_PROJECT_DIR")

    def denial(self, reason: str, payload: Payload) -> Payload:
        return {"decision": "deny", "reason": reason}

    def probe(self, command: str) -> Payload:
        return super().probe(command) | {"tool_name": "run_shell_command"}

    def problems(self, scope: Scope, project: Scope) -> Iterator[str]:
        yield from super().problems(scope, project)
        for path in dict.fromkeys(map(self.settings_path, (scope, project))):
            switches = at(read_json(path), "hooksConfig")
            if at(switches, "enabled") is False or "apexe" in str(at(switches, "disabled")):
                yield f"{path}: `hooksConfig` switches the guard off"


HOST = Gemini()
