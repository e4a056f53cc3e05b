"""Codex CLI. It skips a hook without a word unless its settings trust that hook's hash."""

import json
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator, Mapping
from typing import Any

from apexe.hosts import CLIENT
from apexe.hosts.host import Host, Payload, text
from apexe.hosts.settings import Change, Scope, read_text
from apexe.policy.model import EFFECTS

_UNTRUSTED = "Codex skips this hook until you approve it under /hooks."


def _is_toml(text: str) -> bool:
    """A table that is there under another spelling would now be there twice, and stop Codex."""
    import tomllib

    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


class Codex(Host):
    name = "codex"
    title = "Codex CLI"
    settings_file = ".codex/hooks.json"
    gaps = {
        "input that is typed into a running program is not hooked": {*EFFECTS} - {"use", "tool"},
        "web search runs at the provider": ("use",),
    }

    def project(self, payload: Payload, env: Mapping[str, str]) -> str | None:
        return text(payload, "workspace_cwd")

    def settings_path(self, scope: Scope) -> str:
        return scope.path(self.settings_file, "CODEX_HOME")

    def finish(self, scope: Scope) -> Iterator[Change | str]:
        hooks = self.listed(scope)
        if not hooks:
            yield _UNTRUSTED
        path = Scope(os.path.expanduser("~")).path(".codex/config.toml", "CODEX_HOME")
        for hook in hooks or ():
            if hook["trustStatus"] in ("untrusted", "modified"):
                table = f"[hooks.state.{json.dumps(hook['key'], ensure_ascii=False)}]\n"
                before = read_text(path) or ""
                kept = re.sub(
                    rf"^{re.escape(table)}(?:[^\[\n].*\n?)*", "", before, flags=re.M
                ).rstrip()
                after = f'{kept}\n\n{table}trusted_hash = "{hook["currentHash"]}"\n'.lstrip()
                yield Change.of_text(path, after) if _is_toml(after) else _UNTRUSTED

    def problems(self, scope: Scope, project: Scope) -> Iterator[str]:
        yield from super().problems(scope, project)
        hooks = self.listed(scope)
        if hooks is None:
            yield "`codex` could not be asked whether it trusts the hook"
        elif not hooks or any(
            each["trustStatus"] != "trusted" or each.get("enabled") is False for each in hooks
        ):
            yield "Codex skips the hook: trust its project, and approve it under /hooks"

    def listed(self, scope: Scope) -> list[dict[str, Any]] | None:
        """Our hooks in this scope as Codex sees them, or None if it cannot be asked."""
        if not (codex := shutil.which("codex")):
            return None
        requests = [
            {
                "id": 1,
                "method": "initialize",
                "params": {"clientInfo": {"name": "apexe", "version": "1"}},
            },
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [scope.root]}},
        ]
        pipe, mine = subprocess.PIPE, os.path.realpath(self.settings_path(scope))
        with subprocess.Popen(
            [codex, "app-server"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
        ) as server:
            assert server.stdin and server.stdout
            timer = threading.Timer(20, server.kill)
            timer.start()
            try:
                print(*map(json.dumps, requests), sep="\n", file=server.stdin, flush=True)
                reply = next(each for each in map(json.loads, server.stdout) if each.get("id") == 2)
                hooks = [hook for folder in reply["result"]["data"] for hook in folder["hooks"]]
                return [
                    each
                    for each in hooks
                    if CLIENT in json.dumps(each) and os.path.realpath(each["sourcePath"]) == mine
                ]
            except (OSError, ValueError, LookupError, StopIteration):
                return None
            finally:
                timer.cancel()
                server.terminate()


HOST = Codex()
