"""Edits to a host's settings: only our own entries change, and each file is replaced whole."""

import json
import os
import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from apexe.cache import write_atomically
from apexe.core.errors import LoadError, Position, Source
from apexe.documents import read_source
from apexe.hosts import CLIENT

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

    @classmethod
    def parse(cls, host: str, text: str) -> "HookCommand":
        """With the options of an installed command, whichever installation wrote it."""
        try:
            words = shlex.split(text)
        except ValueError:
            words = []
        return cls(host, tuple(takewhile("||".__ne__, words[len(cls(host, ()).argv) :])))


@dataclass(frozen=True)
class Change:
    path: str
    after: str | None
    """None removes the file."""
    before: str | None
    """As it would be written, so that a difference shows only what changes."""

    @classmethod
    def of_text(cls, path: str, after: str | None) -> "Change":
        return cls(path, after, read_text(path))

    @classmethod
    def of_json(cls, path: str, after: dict[str, Any]) -> "Change":
        before = read_text(path)
        indent = re.search(r"^[ \t]+", before or "", re.M)

        def spelled(data: Any) -> str:
            return json.dumps(data, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"

        if before is None:
            return cls(path, spelled(after) if after else None, None)
        return cls(path, spelled(after), spelled(read_json(path)))

    def apply(self) -> None:
        if self.after is not None:
            # Half a character goes back to the escape that JSON had for it.
            write_atomically(self.path, self.after.encode(errors="backslashreplace"))
            return
        os.unlink(self.path)
        folder = os.path.dirname(self.path)
        while "apexe" in folder.split("/")[-2:] and not os.listdir(folder):
            os.rmdir(folder)
            folder = os.path.dirname(folder)


def read_text(path: str) -> str | None:
    return read_source(path).text if os.path.exists(path) else None


def read_json(path: str) -> dict[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:  # Writing the file back would lose one.
                raise LoadError(f"{path} has the key `{key}` twice", hint="keep one of them")
        return dict(pairs)

    source = Source(path, read_text(path) or "")
    try:
        data = json.loads(source.text if source.text.strip() else "{}", object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        hint = "apexe edits only plain JSON, with no comments and no comma before a closing bracket"
        raise LoadError(error.msg, Position(source, error.lineno, error.colno), hint) from None
    except (ValueError, RecursionError):
        raise LoadError(f"{path} has too long a number, or is nested too deep") from None
    if not isinstance(data, dict):
        raise LoadError("expected a JSON object", Position(source, 1, 1))
    return data


def at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def list_at(data: Any, *keys: str) -> list[Any]:
    found = at(data, *keys)
    return found if isinstance(found, list) else []


def _is_ours(hook: Any) -> bool:
    command = at(hook, "command")
    return isinstance(command, str) and _MARK in command


def _hooks_of(group: Any) -> list[Any]:
    """Cursor has no groups, so there a hook stands for itself."""
    return list_at(group, "hooks") or [group]


def our_hooks(path: str) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """Each of our hooks, after its event and the group around it."""
    # A file that never mentions us is none of our business, even if it is not plain JSON.
    mentioned = os.path.basename(_MARK) in (read_text(path) or "")
    events = read_json(path).get("hooks") if mentioned else None
    for event in events if isinstance(events, dict) else ():
        for group in list_at(events, event):
            yield from ((event, group, hook) for hook in _hooks_of(group) if _is_ours(hook))


def with_hooks(path: str, entries: Mapping[str, Any]) -> dict[str, Any]:
    """The file's settings with our hooks replaced by these, each in the place that it had."""
    settings = read_json(path)
    touched = [*entries, *(event for event, _, _ in our_hooks(path))]
    if not touched:
        return settings
    events = settings.setdefault("hooks", {})
    for event in dict.fromkeys(touched):
        if not isinstance(events, dict) or not isinstance(events.get(event, []), list):
            raise LoadError(f"`hooks` in {path} should map each event to a list")
        events[event] = _replaced(events.get(event, []), entries.get(event))
        if not events[event]:
            del events[event]
    if not events:
        del settings["hooks"]
    return settings


def _replaced(groups: list[Any], entry: Any) -> list[Any]:
    kept, waiting = [], [entry] if entry else []
    for group in groups:
        others = [hook for hook in _hooks_of(group) if not _is_ours(hook)]
        if len(others) == len(_hooks_of(group)):
            kept.append(group)
            continue
        if others:
            kept.append(group | {"hooks": others})
        kept += waiting
        waiting = []
    return kept + waiting
