"""What an adapter says about its host. The defaults are what most command hooks share."""

import json
import os
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from apexe.hosts.settings import Change, HookCommand, Scope, our_hooks, with_hooks

Payload = dict[str, Any]
TIMEOUT = 30
"""Seconds that a host waits. The client gives up, and denies, well before."""

_MAX_PATH_BYTES = 4096
_AFTERWARDS = re.compile(
    r"(?i)post|after|session|notification|(?:subagent)?stop|.*prompt|.*compact|precompress"
)


class Malformed(Exception):
    """A payload that is not what the host sends."""


class Reply(NamedTuple):
    status: int = 0
    stdout: str = ""
    stderr: str = ""


@dataclass(frozen=True)
class Event:
    tool: str
    args: Any
    cwd: str | None = None
    project: str | None = None
    repeated: bool = False
    """The call has been through the chain already, and the host is about to prompt for it."""

    def __post_init__(self) -> None:
        project = os.fsencode(self.project or "")
        if b"\0" in project or len(project) > _MAX_PATH_BYTES:
            raise Malformed("the project's folder is not a path")


def text(payload: Any, *keys: str, required: bool = False) -> str:
    """The text under a path of keys, or the empty string."""
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    if not isinstance(payload, str | None) or (required and not payload):
        raise Malformed(f"`{'.'.join(keys)}` must be text")
    return payload or ""


class Host:
    name: str
    title: str
    settings_file: str
    """From the home or the project's folder."""
    event_name = "PreToolUse"
    strictness: Mapping[str, Any] = {"onFailure": "block", "timeout": TIMEOUT}
    """The settings beside the command that make the host fail closed."""
    matchers: Collection[str | None] = (None, "", "*", ".*")
    """Those under which every tool is hooked."""
    prompts = False
    """It can safely put an `ask` to its user."""
    has_project_scope = True
    gaps: Mapping[str, Collection[str]] = {}
    """What is never hooked, with the kinds of effect that get through that way."""

    def is_afterwards(self, payload: Payload) -> bool:
        return bool(_AFTERWARDS.match(text(payload, "hook_event_name") or text(payload, "event")))

    def read(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        """None where there is nothing to judge."""
        if self.is_afterwards(payload):
            return None
        tool = text(payload, "tool_name", required=True)
        repeated = payload.get("hook_event_name") == "PermissionRequest"
        return Event(
            tool,
            payload.get("tool_input"),
            text(payload, "cwd"),
            self.project(payload, env),
            repeated,
        )

    def project(self, payload: Payload, env: Mapping[str, str]) -> str | None:
        return None

    def passes(self) -> Reply:
        """No opinion, so that the host's own prompts still apply."""
        return Reply()

    def denies(self, reason: str, payload: Payload) -> Reply:
        return Reply(2, json.dumps(self.denial(reason, payload)), reason)

    def denial(self, reason: str, payload: Payload) -> Payload:
        if payload.get("hook_event_name") == "PermissionRequest":
            decision = {"behavior": "deny", "message": reason}
            return {
                "hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}
            }
        return self.permission("deny", reason)

    def asks(self, reason: str) -> Reply:
        return Reply(0, json.dumps(self.permission("ask", reason)))

    def permission(self, decision: str, reason: str) -> Payload:
        said = {"permissionDecision": decision, "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **said}}

    def probe(self, command: str) -> Payload:
        """The payload of a shell command."""
        return {
            "hook_event_name": self.event_name,
            "tool_name": "Bash",
            "tool_input": {"command": command},
        }

    def entries(self, command: HookCommand) -> dict[str, Any]:
        """What goes under each event in the host's settings."""
        hook = {"type": "command", "command": command.in_shell(), **self.strictness}
        return {self.event_name: {"matcher": ".*", "hooks": [hook]}}

    def settings_path(self, scope: Scope) -> str:
        return scope.path(self.settings_file)

    def changes(self, scope: Scope, command: HookCommand | None) -> Iterator[Change]:
        """What installs the command or, with none, uninstalls it."""
        path = self.settings_path(scope)
        yield Change.of_json(path, with_hooks(path, self.entries(command) if command else {}))

    def finish(self, scope: Scope) -> Iterator[Change | str]:
        """What is left to change, or to tell the user, once the files are in place."""
        yield from ()

    def installed(self, scope: Scope) -> str | None:
        """The shell command that the host would run."""
        return next((hook["command"] for *_, hook in our_hooks(self.settings_path(scope))), None)

    def problems(self, scope: Scope, project: Scope) -> Iterator[str]:
        """Why the host would skip the hook that is installed, or run a tool after it fails."""
        path = self.settings_path(scope)
        hooks = [*our_hooks(path)]
        for event in self.entries(HookCommand(self.name, ())).keys() - {each[0] for each in hooks}:
            yield f"{path}: there is no hook for `{event}`; install it again"
        for _, group, hook in hooks:
            for key, value in self.strictness.items():
                if hook.get(key) != value:
                    yield f"{path}: set `{key}` to {json.dumps(value)}, or it may fail open"
            if group.get("matcher") not in self.matchers:
                yield f"{path}: the hook's `matcher` leaves tools out"
            for key in filter(hook.get, ("async", "if")):
                yield f"{path}: remove the hook's `{key}`, with which a call may go unjudged"
