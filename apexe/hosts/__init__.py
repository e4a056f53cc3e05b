"""Coding agents and agent frameworks. Each has one small adapter, with no policy logic."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # A client imports this package just to start the resident process.
    from apexe.hosts.host import Host

CLIENT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "client.py")
_FILES = sorted(os.listdir(os.path.join(os.path.dirname(__file__), "adapters")))
HOSTS = tuple(name[:-3] for name in _FILES if name.endswith(".py") and name[0].isalpha())
ALIASES = {"claude-code": "claude", "gemini-cli": "gemini"}


def host_named(name: str) -> "Host":
    host: Host = import_module(f"{__name__}.adapters.{ALIASES.get(name, name)}").HOST
    return host
