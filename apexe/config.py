"""Settings of the installation: a flag beats the environment, which beats `config.yaml`."""

import os
import re
import sys
from dataclasses import dataclass
from typing import Any

from apexe.core.errors import LoadError
from apexe.core.text import did_you_mean, printable
from apexe.documents import Document, check_typing

LOG_LEVELS = ("trace", "debug", "info", "warn", "error", "off")

_PATH = {"type": "string", "empty": False}
_PATHS = {"type": "list", "schema": _PATH}
_SCHEMA: dict[str, dict[str, Any]] = {
    "config_dir": _PATH,
    "bindings_dir": _PATH,
    "bindings_pattern": {"type": "string", "empty": False},
    "cache_dir": _PATH,
    "audit_log": _PATH,
    "log_level": {"type": "string", "allowed": LOG_LEVELS},
    "default_timeout": {"type": "number", "min": 0.001},
    "max_output_bytes": {"type": "integer", "min": 1},
    "max_running": {"type": "integer", "min": 1},
    "max_queued": {"type": "integer", "min": 0},
    "state": {"type": "string"},
    "scan_depth": {"type": "integer", "min": 1, "max": 5},
    "json_output_preference": {"type": "boolean"},
    "overlay_dirs": _PATHS,
    "additional_denied_paths": _PATHS,
    "allowed_paths": _PATHS,
}
_VARIABLES: dict[str, tuple[str, Any]] = {
    "APEXE_BINDINGS_DIR": ("bindings_dir", str),
    "APEXE_STATE": ("state", str),
    "APEXE_CACHE_DIR": ("cache_dir", str),
    "APEXE_LOG_LEVEL": ("log_level", str.lower),
    "APEXE_TIMEOUT": ("default_timeout", float),
    "APEXE_SCAN_DEPTH": ("scan_depth", int),
    "APEXE_OVERLAY_DIRS": ("overlay_dirs", lambda text: [*filter(None, text.split(":"))]),
}


@dataclass(frozen=True)
class Config:
    """Every path in it is absolute."""

    config_dir: str
    bindings_dir: str
    cache_dir: str
    audit_log: str
    bindings_pattern: str = "*.binding.yaml"
    log_level: str = "info"
    default_timeout: float = 30
    max_output_bytes: int = 64 * 2**20
    max_running: int = 64
    max_queued: int = 1024
    state: str = ""
    """The URL of a shared store, or nothing for a file in `config_dir`."""
    scan_depth: int = 2
    json_output_preference: bool = True
    overlay_dirs: tuple[str, ...] = ()
    additional_denied_paths: tuple[str, ...] = ()
    allowed_paths: tuple[str, ...] = ()

    @classmethod
    def load(cls, **flags: Any) -> "Config":
        """`flags` are fields; one that is None was not given."""
        given = {name: value for name, value in flags.items() if value is not None}
        values = _from_file(config_file())
        folder = _absolute(values.setdefault("config_dir", os.path.dirname(config_file())))
        values |= _from_apcore(os.path.join(folder, "apcore.yaml")) | _from_environment() | given
        values.setdefault("bindings_dir", os.path.join(folder, "bindings"))
        values.setdefault("cache_dir", os.path.join(folder, "cache"))
        values.setdefault("audit_log", os.path.join(folder, "audit.jsonl"))
        for name, value in values.items():
            if _SCHEMA[name] is _PATH:
                values[name] = _absolute(value)
            elif _SCHEMA[name] is _PATHS:
                values[name] = tuple(map(_absolute, value))
        return cls(**values)

    @property
    def acl_file(self) -> str:
        return os.path.join(self.config_dir, "acl.yaml")

    @property
    def overlay_folders(self) -> tuple[str, ...]:
        return (*self.overlay_dirs, os.path.join(self.config_dir, "overlays"))

    @property
    def state_location(self) -> str:
        if self.state and not self.state.startswith(
            ("redis://", "rediss://", "valkey://", "valkeys://")
        ):
            raise LoadError("the state must be a redis://, rediss:// or valkey:// URL")
        return self.state or os.path.join(self.config_dir, "state.db")


def config_file() -> str:
    return os.path.expanduser("~/.apexe/config.yaml")


def _absolute(path: str | os.PathLike[str]) -> str:
    return os.path.abspath(os.path.expanduser(path))


def _from_file(path: str) -> dict[str, Any]:
    if not os.path.lexists(path):
        return {}
    document = Document.read(path)
    if document.data is None:
        return {}
    if isinstance(document.data, dict):
        document.data = {key: value for key, value in document.data.items() if value is not None}
        if isinstance(document.data.get("log_level"), str):
            document.data["log_level"] = document.data["log_level"].lower()
    document.check(_SCHEMA, allow_unknown=True)
    for key in document.data.keys() - _SCHEMA.keys():
        hint = did_you_mean(key, _SCHEMA)
        error = LoadError(f"unknown key `{key}`", document.position(key, key=True), hint)
        if re.search("denied|deny|block", f"{key.lower()} {hint}"):  # It would leave paths open.
            error.hint = "did you mean `additional_denied_paths`?"
            raise error
        print(f"Warning: {error}", file=sys.stderr)
    values = {key: value for key, value in document.data.items() if key in _SCHEMA}
    for key, value in values.items():
        if _SCHEMA[key] is _PATH:
            _check_path(document, value, key)
        for index, each in enumerate(value if _SCHEMA[key] is _PATHS else ()):
            _check_path(document, each, key, index)
    return values


def _check_path(document: Document, path: str, *where: str | int) -> None:
    check_typing(path, position := document.position(*where))
    if path.startswith("$"):
        raise LoadError("variables are not expanded here", position, "start with / or ~")


def _from_apcore(path: str) -> dict[str, Any]:
    if not os.path.lexists(path) or (document := Document.read(path)).data is None:
        return {}
    document.check(
        {"bindings": {"type": "dict", "schema": {"dir": _PATH, "pattern": _PATH}}},
        allow_unknown=True,
    )
    bindings = document.data.get("bindings", {})
    return {f"bindings_{key}": bindings[key] for key in ("dir", "pattern") if key in bindings}


def _from_environment() -> dict[str, Any]:
    values = {}
    for variable, (name, convert) in _VARIABLES.items():
        if not (text := os.environ.get(variable)):
            continue
        rule = _SCHEMA[name]
        try:
            value = values[name] = convert(text)
        except ValueError:
            raise LoadError(f"{variable} must be a number, not `{printable(text)}`") from None
        if "allowed" in rule and value not in rule["allowed"]:
            raise LoadError(f"{variable} must be one of: {', '.join(rule['allowed'])}")
        if "min" in rule and not rule["min"] <= value <= rule.get("max", 10**9):
            raise LoadError(f"{variable} must be from {rule['min']} to {rule.get('max', 10**9)}")
    return values
