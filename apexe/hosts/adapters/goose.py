"""Goose, through a plugin that holds a command hook."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from apexe import __version__
from apexe.hosts.host import TIMEOUT, Event, Host, Payload, text
from apexe.hosts.settings import Change, HookCommand, Scope
from apexe.policy.model import EFFECTS

_PLUGIN = ".agents/plugins/apexe"


class Goose(Host):
    name = "goose"
    title = "Goose"
    settings_file = f"{_PLUGIN}/hooks/hooks.json"
    strictness = {"on_failure": "block", "timeout": TIMEOUT}
    matchers = (None, ".*")
    gaps = {
        'the calls of a `delegate` subagent are not hooked, unless you deny `use "subagent"`': {
            *EFFECTS
        }
        - {"use"},
    }

    def read(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        event = super().read(payload, env)
        folder = text(payload, "working_dir")
        return event and replace(event, cwd=folder, project=folder)

    def denial(self, reason: str, payload: Payload) -> Payload:
        return {"decision": "block", "reason": reason}

    def probe(self, command: str) -> Payload:
        return super().probe(command) | {"tool_name": "shell"}

    def entries(self, command: HookCommand) -> dict[str, Any]:
        # With no matcher it hooks every tool, while "*" would hook none.
        return {self.event_name: {"hooks": super().entries(command)[self.event_name]["hooks"]}}

    def changes(self, scope: Scope, command: HookCommand | None) -> Iterator[Change]:
        manifest = json.dumps({"name": "apexe", "version": __version__}) + "\n"
        yield Change.of_text(scope.path(f"{_PLUGIN}/plugin.json"), manifest if command else None)
        yield from (
            super().changes(scope, command)
            if command
            else [Change.of_text(self.settings_path(scope), None)]
        )


HOST = Goose()
