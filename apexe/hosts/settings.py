"""Edits to a host's settings: only our own entries change, and each file is replaced whole."""

import json
import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from apexe.cache import write_atomically
from apexe.core.errors import LoadError, Position
from apexe.documents import read_source

CLIENT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "client.py")
_MARK = "/apexe/hosts/client.py"


@dataclass(frozen=True)
class Scope:
    root: str
    is_project: bool = False

    def path(self, relative: str, variable: str = "") -> str:
        """`variable` is one with which a user moves the first folder of `relative`."""
        moved = not self.is_project and os.environ.get(variable)
        return (
            os.path.join(moved, relative.partition("/")[2])
            if moved
            else os.path.join(self.root, relative)
        )


@dataclass(frozen=True)
class HookCommand:
    host: str
    options: tuple[str, ...]

    @property
    def argv(self) -> list[str]:
        return [sys.executable, "-IS", CLIENT, "hook", self.host, *self.options]

    def in_shell(self) -> str:
        # Most hosts run the tool if a hook crashes or is missing. This tail makes that a denial.
        tail = '[ $? = 2 ] || echo "apexe failed, so this call is blocked" >&2; exit 2'
        return f"{shlex.join(self.argv)} || {{ {tail}; }}"


@dataclass(frozen=True)
class Change:
    path: str
    after: str | None
    """None removes the file."""
    before: str | None
    """As it would be written, so that a difference shows only what changes."""

    @classmethod
    def of_text(cls, path: str, after: str | None) -> "Change":
        return cls(path, after, read_source(path).text if os.path.exists(path) else None)

    @classmethod
    def of_json(cls, path: str, after: dict[str, Any]) -> "Change":
        def spelled(data: Any) -> str:
            return json.dumps(data, indent=2, ensure_ascii=False) + "\n"

        if not os.path.exists(path):
            return cls(path, spelled(after) if after else None, None)
        return cls(path, spelled(after), spelled(read_json(path)))

    def apply(self) -> None:
        if self.after is not None:
            write_atomically(self.path, self.after.encode())
            return
        os.unlink(self.path)
        folder = os.path.dirname(self.path)
        while "apexe" in folder.split("/")[-2:] and not os.listdir(folder):
            os.rmdir(folder)
            folder = os.path.dirname(folder)


def read_json(path: str) -> dict[str, Any]:
    if not os.path.exists(path) or not (source := read_source(path)).text.strip():
        return {}
    try:
        data = json.loads(source.text)
    except json.JSONDecodeError as error:
        hint = "apexe edits only plain JSON, since it could not keep a comment"
        raise LoadError(error.msg, Position(source, error.lineno, error.colno), hint) from None
    if not isinstance(data, dict):
        raise LoadError("expected a JSON object", Position(source, 1, 1))
    return data


def at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _is_ours(hook: Any) -> bool:
    return _MARK in str(at(hook, "command"))


def hooks_in(settings: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each of our hooks, with the group around it."""
    events = settings.get("hooks")
    for groups in events.values() if isinstance(events, dict) else ():
        for group in groups if isinstance(groups, list) else ():
            yield from ((group, hook) for hook in at(group, "hooks") or [group] if _is_ours(hook))


def with_hooks(path: str, entries: Mapping[str, Any]) -> dict[str, Any]:
    """The file's settings with our hooks replaced by these, each in the place that it had."""
    settings = read_json(path)
    events = settings.setdefault("hooks", {})
    if not isinstance(events, dict) or not all(
        isinstance(events.get(each, []), list) for each in entries
    ):
        raise LoadError(f"`hooks` in {path} should map each event to a list")
    for event in dict.fromkeys([*events, *entries]):
        groups, waiting = events.get(event, []), [entries[event]] if event in entries else []
        if not isinstance(groups, list) or not (
            waiting or any(hooks_in({"hooks": {event: groups}}))
        ):
            continue
        kept = []
        for group in groups:
            hooks = at(group, "hooks") or [group]
            others = [hook for hook in hooks if not _is_ours(hook)]
            if len(others) == len(hooks):
                kept.append(group)
            else:
                kept, waiting = (
                    [*kept, *([group | {"hooks": others}] if others else []), *waiting],
                    [],
                )
        events[event] = kept + waiting
        if not events[event]:
            del events[event]
    if not events:
        del settings["hooks"]
    return settings
