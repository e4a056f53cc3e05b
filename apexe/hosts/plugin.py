"""A host that loads JavaScript. Its plugin only passes each call to the same command hook."""

import json
import os
import re
import shlex
from collections.abc import Iterator

from apexe.core.errors import LoadError
from apexe.documents import read_source
from apexe.hosts.host import Host, Payload, Reply
from apexe.hosts.settings import Change, HookCommand, Scope, read_text


class PluginHost(Host):
    def denies(self, reason: str, payload: Payload) -> Reply:
        return Reply(2, "", reason)

    def source(self, command: HookCommand) -> str:
        folder = os.path.dirname(__file__)
        parts = (
            read_source(f"{folder}/{name}.js").text for name in ("plugin", f"adapters/{self.name}")
        )
        return "\n".join(parts).replace("[/* command */]", json.dumps(command.argv))

    def changes(self, scope: Scope, command: HookCommand | None) -> Iterator[Change]:
        yield Change.of_text(self.settings_path(scope), self.source(command) if command else None)

    def installed(self, scope: Scope) -> str | None:
        if (source := read_text(self.settings_path(scope))) is None:
            return None
        found = re.search(r"^const \[program, \.\.\.words\] = (\[.*\]);$", source, re.M)
        try:
            return shlex.join(json.loads(found[1] if found else ""))
        except (ValueError, TypeError):
            raise LoadError(self.changed(scope)) from None

    def problems(self, scope: Scope, project: Scope) -> Iterator[str]:
        command = HookCommand.parse(self.name, self.installed(scope) or "")
        if any(change.before != change.after for change in self.changes(scope, command)):
            yield self.changed(scope)

    def changed(self, scope: Scope) -> str:
        return f"{self.settings_path(scope)} has changed and may not load: install it again"
