"""Overlay files: what a team knows about a program, beyond or against what its help says."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from apexe.catalog import Lookup
from apexe.catalog.model import Command
from apexe.core.errors import LoadError
from apexe.documents import Document, read_source

VARIANTS = ("gnu", "bsd", "apple", "busybox", "unknown")
PLATFORM = {"darwin": "macos"}.get(sys.platform, sys.platform.rstrip("0123456789"))

_VERSIONS = ("1.0", "1.1")
_ENTRY = re.compile(r"""(?:^|[{,])[ \t]*["']?entry["']?\s*:""", re.M | re.I)
_TEXT = {"type": "string"}
_NAME = {"type": "string", "empty": False, "required": True}
_TEXTS = {"type": "list", "schema": _TEXT}
_BOOLEAN = {"type": "boolean"}
_TYPE = _TEXT | {
    "allowed": ["string", "integer", "float", "boolean", "path", "enum", "url", "unknown"]
}


def _map(**schema: Any) -> dict[str, Any]:
    return {"type": "dict", "schema": schema}


_FLAG = _map(
    long=_TEXT | {"regex": r"--\S+"},
    short=_TEXT | {"regex": r"-[^-\s]\S*"},
    type=_TYPE,
    risk=_TEXT | {"allowed": ["none", "benign", "escalates", "executes"]},
    **dict.fromkeys(("value_name", "description", "default"), _TEXT),
    **dict.fromkeys(("conflicts_with", "enum_values"), _TEXTS),
    **dict.fromkeys(("required", "repeatable", "value_optional"), _BOOLEAN),
    **dict.fromkeys(("before_operands", "long_running"), _BOOLEAN),
)
_OPERAND = _map(
    name=_NAME,
    type=_TYPE,
    description=_TEXT,
    **dict.fromkeys(("required", "variadic", "before_flags"), _BOOLEAN),
)
_PROBE = _map(
    args=_TEXTS | {"required": True, "minlength": 1},
    expect=_NAME | {"allowed": ["success", "failure"]},
    output_contains=_TEXT,
)
_SCHEMA = {
    "$schema": _TEXT,
    "schema_version": {
        "required": True,
        "allowed": [*_VERSIONS, *map(float, _VERSIONS)],
        "type": ["string", "float"],
    },
    # Version 1.1 adds what Rust apexe's shims need to know, and ours do not.
    **{
        key: {"type": "boolean"}
        for key in ("cross_flag_ordering", "short_flag_bundling", "streaming_stdin_safe")
    },
    "command": _NAME,
    "variant": _NAME | {"allowed": VARIANTS},
    "match": _map(platform=_TEXTS, probe=_PROBE, binary_globs=_TEXTS, version_range=_TEXT),
    "mode": _TEXT | {"allowed": ["authoritative", "merge"]},
    "confidence": _TEXT | {"allowed": ["low", "medium", "high", "verified"]},
    "provenance": _map(
        platform=_NAME,
        tool_version=_NAME,
        source=_NAME | {"allowed": ["man-page", "help", "vendor-docs"]},
        checked_on=_NAME | {"regex": r"\d{4}-\d\d-\d\d"},
        **dict.fromkeys(("package", "command", "environment", "reference", "notes"), _TEXT),
    ),
    "notes": _TEXT,
    "description": _TEXT,
    "flags": {"type": "list", "schema": _FLAG},
    "positional_args": {"type": "list", "schema": _OPERAND},
    "annotations": _map(
        **dict.fromkeys(
            ("readonly", "destructive", "idempotent", "open_world", "requires_approval"), _BOOLEAN
        )
    ),
    "end_of_options": _BOOLEAN,
    "entry": {"type": "dict"},
    "draft": _BOOLEAN,
}


def overlay_folders(configured: Sequence[str]) -> list[str]:
    """From the weakest to the strongest: packaged, then configured."""
    data_home = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    packaged = (data_home, "/usr/local/share", "/usr/share", "/opt/homebrew/share")
    return [*(f"{each}/cli-permissions/overlays" for each in packaged), *configured]


def overlay_files(configured: Sequence[str]) -> Iterator[str]:
    for folder in overlay_folders(configured):
        for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
            if name.lower().endswith((".json", ".yaml", ".yml")) and not name.startswith("."):
                yield os.path.join(folder, name)


def read_overlay(path: str) -> Document:
    document = Document.read(path)
    document.check(_SCHEMA)
    data = document.data
    provenance = data.get("provenance")
    if data.get("confidence") == "verified" and not provenance:
        raise LoadError("a verified overlay needs `provenance`", document.position("confidence"))
    if provenance and provenance["source"] == "vendor-docs" and "reference" not in provenance:
        raise LoadError(
            "vendor-docs needs a `reference`", document.position("provenance", "source")
        )
    for index, flag in enumerate(data.get("flags", [])):
        if "long" not in flag and "short" not in flag:
            raise LoadError("a flag needs `long` or `short`", document.position("flags", index))
    return document


def fits_platform(overlay: dict[str, Any]) -> bool:
    return PLATFORM in map(str.lower, overlay.get("match", {}).get("platform") or [PLATFORM])


def overlay_entries(files: Sequence[str], shipped: Lookup) -> dict[str, Command]:
    """The programs that reviewed overlays make known."""
    from apexe.catalog.entries import read_entry

    entries = {}
    for path in files:
        # Most overlays only guide a scan, and are not worth a parse at every start.
        if _ENTRY.search(read_source(path).text):
            document = read_overlay(path)
            data = document.data
            if "entry" in data and fits_platform(data) and not data.get("draft"):
                entries[data["command"]] = read_entry(
                    data["command"], document, shipped, ("entry",)
                )
    return entries
