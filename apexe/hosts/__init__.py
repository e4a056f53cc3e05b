"""Coding agents and agent frameworks. Each has one small adapter, with no policy logic."""

from importlib import import_module

from apexe.hosts.host import Host

HOSTS = ("claude", "codex", "cursor", "gemini", "goose", "opencode", "openclaw")
ALIASES = {"claude-code": "claude", "gemini-cli": "gemini"}


def host_named(name: str) -> Host:
    host: Host = import_module(f"{__name__}.{ALIASES.get(name, name)}").HOST
    return host
