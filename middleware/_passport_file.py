"""Reads a passport, and says which of its limits can be enforced."""

import json
import re
from collections import Counter
from typing import Any

from apexe import Refused, printable

COMMAND, READ, WRITE = "system.command.execute", "data.file.read", "data.file.write"
FETCH, BROWSER, MCP = "web.fetch", "web.browser", "mcp.tool.execute"
SESSION, MESSAGE = "agent.session.create", "messaging.message.send"
MERGE, IMAGE = "code.repository.merge", "media.image.generate"

_FILES = "allowed_paths blocked_paths blocked_patterns allowed_extensions"
_FILES += " max_file_size_bytes max_file_size_mb"
_WEB = "allowed_domains blocked_domains max_requests_per_min"
# What can be enforced. Any other limit denies its capability.
LIMITS = {
    COMMAND: "allowed_commands blocked_patterns max_execution_time",
    READ: _FILES,
    WRITE: _FILES,
    FETCH: f"{_WEB} allowed_methods",
    BROWSER: f"{_WEB} allowed_actions",
    MCP: "allowed_servers allowed_tools allowed_tool_prefixes max_timeout max_calls_per_minute",
    SESSION: "max_concurrent",
    MESSAGE: "allowed_recipients msgs_per_min msgs_per_day",
    MERGE: "allowed_repos allowed_base_branches allowed_paths max_pr_size_kb "
    "max_prs_per_day max_merges_per_day",
    IMAGE: "allowed_providers allowed_output_formats max_prompt_length "
    "max_referenced_images max_output_images",
}
_FLAT = (FETCH, BROWSER, MCP, IMAGE, MESSAGE, MERGE)
_MAX_BYTES = 2**20
_SHAPE = {"passport_id": str, "status": str, "capabilities": list, "limits": dict}
_DOMAIN = re.compile(r"(?!\.)[A-Za-z0-9*?:\[\]_.-]*[A-Za-z0-9*?\]]")


def refusal(code: str, why: str) -> Refused:
    return Refused(printable(f"oap.{code}: {why}"), code=f"oap.{code}")


def read_passport(path: str) -> dict[str, Any]:
    try:
        with open(path, "rb") as file:
            content = file.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise ValueError(f"it is larger than {_MAX_BYTES >> 20} MiB")
        passport = json.loads(content, object_pairs_hook=_unique)
    except OSError as error:
        raise refusal("passport_not_found", f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise refusal("passport_invalid", f"{path} cannot be read as JSON: {error}") from None
    for key, kind in _SHAPE.items():
        if not isinstance(passport, dict) or not isinstance(passport.get(key), kind):
            raise refusal("passport_invalid", f"{path} lacks a proper `{key}`")
    if passport.get("spec_version") != "oap/1.0":
        raise refusal("passport_version_mismatch", "the passport is not `oap/1.0`")
    return dict(passport)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A `status` that is added above the old one must not go unheeded."""
    if len(data := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key `{key}` appears twice")
    return data


def pack_limits(passport: dict[str, Any], pack: str) -> dict[str, Any]:
    """Raises Refused unless all of them can be enforced."""
    every = passport["limits"]
    for key in every:
        if key != pack and key.strip().lower().removesuffix(".v1") == pack:
            raise refusal("invalid_limit", f"the limits under `{key}` belong under `{pack}`")
    flat = {key: every[key] for key in LIMITS[pack].split() if key in every and pack in _FLAT}
    limits = every.get(pack, flat)
    if not isinstance(limits, dict):
        raise refusal("invalid_limit", f"the limits of {pack} must be a map")
    for key, value in limits.items():
        if key not in LIMITS[pack].split():
            if value is not False and key != "approval_required":
                raise refusal("unsupported_limit", f"`{key}` cannot be enforced")
        elif key.startswith(("allowed", "blocked")):
            _check_list(key, value)
        elif type(value) not in (int, float) or not value >= 0:
            raise refusal("invalid_limit", f"`{key}` must be a number")
    return limits


def _check_list(key: str, entries: Any) -> None:
    if not (isinstance(entries, list) and all(isinstance(each, str) for each in entries)):
        raise refusal("invalid_limit", f"`{key}` must be a list of texts")
    for each in entries:
        if not each.isprintable():
            raise refusal("invalid_limit", f"`{each}` in `{key}` holds an invisible character")
        # Such an entry would block nothing.
        if (key == "blocked_domains" and not _DOMAIN.fullmatch(each)) or (
            key == "blocked_paths" and (each != each.strip() or each.startswith("$"))
        ):
            raise refusal("invalid_limit", f"`{each}` in `{key}` can match nothing")


def unheeded(passport: dict[str, Any]) -> list[str]:
    """What its author would want to be told when it loads."""
    notes = []
    for pack in LIMITS:
        try:
            pack_limits(passport, pack)
        except Refused as fault:
            notes.append(f"{fault.reason}, so {pack} is denied")
    flat = {key for pack in _FLAT if pack not in passport["limits"] for key in LIMITS[pack].split()}
    ignored = (key for key, value in passport["limits"].items() if value and key not in LIMITS)
    return notes + [
        f"the limit `{printable(key)}` is ignored" for key in ignored if key not in flat
    ]
