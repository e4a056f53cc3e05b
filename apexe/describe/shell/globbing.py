"""Pathname expansion, on the files that are there now and those that the call has made."""

import os
import re
from collections.abc import Iterator

from apexe.core.globs import matcher
from apexe.describe import paths
from apexe.describe.scene import Scene
from apexe.describe.shell.braces import TooMany
from apexe.describe.trees import scan

WILDCARD = re.compile(r"(?<!\\)(?:\\\\)*+(?:[*?]|\[(?=(?:[^/\[\]\\]|\\.)*+\]))")
_MAX_BRACKETS = 64
_CLASSES = {"digit": "0-9", "alpha": "a-zA-Z", "alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z"}


def unescaped(pattern: str) -> str:
    return re.sub(r"\\(.)", r"\1", pattern, flags=re.S)


def expand_glob(pattern: str, cwd: str | None, options: frozenset[str], scene: Scene) -> list[str]:
    """The paths that match, in order. Raises TooMany if they cannot be known."""
    if (cwd is None and not pattern.startswith("/")) or pattern.count("[") > _MAX_BRACKETS:
        raise TooMany
    pattern = re.sub(r"\[:(\w+):\]", lambda found: _CLASSES.get(found[1], found[0]), pattern)
    if re.search(r"\[[^\]]*(\[[:.=]|\\)", pattern):
        raise TooMany
    globber = _Globber(cwd or "/", options, scene)
    found = [""]
    names = pattern.split("/")
    for index, name in enumerate(names):
        last = index == len(names) - 1
        if not WILDCARD.search(name):
            found = [each + unescaped(name) + "/" * (not last) for each in found]
        elif name == "**":
            found = [deep for each in found for deep in globber.deep(each, last)]
        else:
            found = [hit for each in found for hit in globber.matching(each, name, last)]
    if not WILDCARD.search(names[-1]):
        found = [each for each in found if globber.exists(each)]
    if not scene.budget.spend("words", len(found)):
        raise TooMany
    return sorted(set(filter(None, found)))


class _Globber:
    def __init__(self, cwd: str, options: frozenset[str], scene: Scene) -> None:
        self.cwd = cwd
        self.options = options
        self.scene = scene

    def resolved(self, path: str, follow: bool = True) -> str:
        resolved = paths.resolve(os.path.join(self.cwd, path), self.scene, follow)
        if resolved is None:
            raise TooMany
        return resolved

    def exists(self, path: str) -> bool:
        resolved = self.resolved(path, follow=False)
        return os.path.lexists(resolved) or resolved in self.scene.made

    def names(self, folder: str) -> Iterator[tuple[str, bool]]:
        resolved = self.resolved(folder)
        for entry in scan(resolved, self.scene.budget):
            if entry is None:
                raise TooMany
            yield entry.name, os.path.isdir(entry)
        for path in (*self.scene.made, *self.scene.unsettled):
            if os.path.dirname(path) == resolved:
                yield (
                    os.path.basename(path),
                    self.scene.made.get(path) or path in self.scene.unsettled,
                )

    def matching(self, folder: str, glob: str, last: bool) -> Iterator[str]:
        fits = matcher(glob, "nocaseglob" in self.options)
        hidden = "dotglob" in self.options or glob.startswith((".", "\\."))
        for name, is_folder in self.names(folder):
            if (hidden or name[0] != ".") and (last or is_folder) and fits(name):
                yield folder + name + "/" * (not last)

    def deep(self, folder: str, last: bool) -> Iterator[str]:
        """`**` is `*` in one shell and any depth in another, so it gives both."""
        waiting = [folder]
        if not last:
            yield folder
        while waiting:
            current = waiting.pop()
            yield from self.matching(current, "*", last)
            inner = self.matching(current, "*", last=False)
            waiting += (
                each for each in inner if not os.path.islink(os.path.join(self.cwd, each[:-1]))
            )
