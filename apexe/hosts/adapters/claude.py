"""Claude Code."""

from collections.abc import Iterator, Mapping

from apexe.hosts.host import Host, Payload
from apexe.hosts.settings import Scope, read_json


class Claude(Host):
    name = "claude"
    title = "Claude Code"
    settings_file = ".claude/settings.json"
    prompts = True
    gaps = {"a file that the user mentions with @ is read without a hook": ("read",)}

    def project(self, payload: Payload, env: Mapping[str, str]) -> str | None:
        return env.get("CLAUDE_PROJECT_DIR")

    def settings_path(self, scope: Scope) -> str:
        return scope.path(self.settings_file, "CLAUDE_CONFIG_DIR")

    def problems(self, scope: Scope, project: Scope) -> Iterator[str]:
        yield from super().problems(scope, project)
        local = project.path(".claude/settings.local.json")
        for path in dict.fromkeys((self.settings_path(scope), self.settings_path(project), local)):
            if read_json(path).get("disableAllHooks"):
                yield f"{path}: `disableAllHooks` switches the guard off"


HOST = Claude()
