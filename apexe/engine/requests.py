"""A call as JSON, which is how `check --batch`, `/v1/check` and `policy diff` take one."""

from typing import Any

from apexe.core.call import Caller

_KEYS = {"command", "tool", "args", "cwd", "surface", "caller", "dry_run"}
_BY_LETTERS = {key.replace("_", ""): key for key in _KEYS}


def read_request(data: Any) -> tuple[str, Any, str | None]:
    """Its tool, arguments and folder. Raises ValueError if it is no call."""
    if not isinstance(data, dict) or ("command" in data) == ("tool" in data):
        raise ValueError("it needs either `command` or `tool`")
    for key in data.keys() - _KEYS:
        # Other keys are the sender's own, but this one was meant for us.
        if meant := _BY_LETTERS.get("".join(filter(str.isalpha, key)).lower()):
            raise ValueError(f"write `{meant}`, not {key!r}")
    for key in ("command", "tool", "cwd", "surface"):
        if not isinstance(data.get(key, ""), str):
            raise ValueError(f"`{key}` must be text")
    if "command" in data:
        return "Bash", {"command": data["command"]}, data.get("cwd") or None
    return data["tool"], data.get("args"), data.get("cwd") or None


def read_trusted(data: Any, caller: Caller) -> tuple[str, Any, dict[str, Any]]:
    """For a dry run on the user's own machine, where a request may say who calls and from where."""
    tool, args, cwd = read_request(data)
    caller = Caller.from_json(data["caller"]) if "caller" in data else caller
    surface = data.get("surface", "check") if "tool" in data else "check"
    return tool, args, {"caller": caller, "cwd": cwd, "surface": surface}
