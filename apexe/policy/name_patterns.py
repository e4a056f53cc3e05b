"""Patterns for hosts, tools and uses."""

from apexe.core.effects import USES
from apexe.core.errors import LoadError
from apexe.core.globs import GlobIndex, is_glob
from apexe.core.hosts import canonical_host
from apexe.core.text import did_you_mean
from apexe.policy.path_patterns import Tags
from apexe.policy.syntax import Text


class NamePatterns:
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.index: GlobIndex[set[int]] = GlobIndex()
        self.tags: set[int] = set()

    def add(self, pattern: Text, tag: int) -> None:
        glob = _host(pattern) if self.kind == "net" else pattern.text
        if self.kind == "use" and glob not in (*USES, "*"):
            hint = did_you_mean(glob, USES) or f"choose from: {', '.join(USES)}"
            raise LoadError(f"unknown use `{glob}`", pattern.position, hint)
        if self.kind == "tool" and glob.startswith("mcp__"):
            hint = f'write "mcp:{glob.removeprefix("mcp__").replace("__", "/", 1)}"'
            raise LoadError("an MCP tool has one name in every host", pattern.position, hint)
        self.index.setdefault(glob, set()).add(tag)
        self.tags.add(tag)

    def match(self, name: str | None) -> tuple[Tags, Tags]:
        """What must match, and what may."""
        if name is None:
            return frozenset(self.index.values.get("*", ())), frozenset(self.tags)
        return frozenset().union(*self.index.find(name)), frozenset()


def _host(pattern: Text) -> str:
    if pattern.text == "*":
        return "*"
    name = pattern.text.removeprefix("*.")
    host = canonical_host(name)
    if host is None or is_glob(host):
        hint = 'write "example.com" or "*.example.com"; a port goes in `when port == 443`'
        raise LoadError(f"`{pattern.text}` is not a host", pattern.position, hint)
    return host if name == pattern.text else f"*.{host}"
