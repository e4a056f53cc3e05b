"""Gitignore-style patterns, as one automaton over a path's names."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property

from apexe.core.call import Places
from apexe.core.errors import LoadError
from apexe.core.globs import GlobIndex, escape, is_glob
from apexe.core.paths import is_within
from apexe.policy.syntax import Text

Tags = frozenset[int]
_MAX_REMEMBERED = 20_000


class _Node:
    def __init__(self, repeats: bool = False) -> None:
        self.children: GlobIndex[_Node] = GlobIndex()
        self.any_depth: _Node | None = None
        self.repeats = repeats
        self.tags: set[int] = set()

    def descend(self, names: Iterable[str]) -> "_Node":
        node = self
        for name in names:
            if name != "**":
                node = node.children.setdefault(name, _Node())
            elif not node.repeats:
                node.any_depth = node.any_depth or _Node(repeats=True)
                node = node.any_depth
        return node

    @cached_property
    def tags_beneath(self) -> Tags:
        below = [*self.children.values.values(), *filter(None, [self.any_depth])]
        return frozenset(self.tags).union(*(node.tags_beneath for node in below))


_State = tuple[tuple[_Node, ...], Tags]
"""The patterns that are partly matched, and the tags of those that have matched."""


class PathPatterns:
    """A pattern that matches a folder also matches all that lies beneath it."""

    def __init__(self, places: Places, tightens: bool) -> None:
        self.places = places
        self.tightens = tightens
        self.fold = str.casefold if tightens and sys.platform == "darwin" else str
        self.roots: set[str] = set()
        self.anchored = _Node()
        self.floating = _Node(repeats=True)
        self.folders: dict[str, _State] = {}

    def add(self, pattern: Text, tag: int) -> None:
        for start, names in self.spellings(pattern):
            while names and names[-1] == "**":
                names = names[:-1]
            start.descend(map(self.fold, names)).tags.add(tag)

    def spellings(self, pattern: Text) -> Iterator[tuple[_Node, list[str]]]:
        workspace = self.places.workspace
        first, *rest = _checked(pattern).split("/")
        named = {"": "/", "~": self.places.home, "$tmp": self.places.tmp}
        named |= {"$workspace": workspace, ".": workspace, "..": f"{workspace}/.."}
        names = [
            name for name in (rest if first in named else [first, *rest]) if name not in ("", ".")
        ]
        if first not in named:
            if self.tightens:
                yield self.floating, names
            elif len(rest) == 0 or rest == [""]:
                names = ["**", *names]
        plain = next((n for n, name in enumerate(names) if is_glob(name)), len(names))
        if ".." in names[plain:]:
            raise LoadError("`..` cannot follow a wildcard", pattern.position)
        base = named.get(first, workspace)
        written = os.path.join(base, *names[:plain])
        resolved, written = os.path.realpath(written), os.path.normpath(written)
        if self.tightens:
            roots = {resolved, written} - ({written} if first not in named else set())
        else:
            # A link that an agent can make in the workspace must not carry an `allow` out of it.
            inside = base == workspace != "/" and is_within(written, base)
            escapes = inside and not is_within(resolved, base)
            roots = set() if escapes else {resolved}
        self.roots |= roots
        for root in roots:
            yield self.anchored, [*map(escape, filter(None, root.split("/"))), *names[plain:]]

    @cached_property
    def seeds(self) -> dict[str, _State]:
        """The workspace and its parents, whose names the floating patterns never see."""
        state = _reach([self.anchored], frozenset())
        states = {"": state}
        path = ""
        for name in filter(None, self.fold(self.places.workspace).split("/")):
            path += f"/{name}"
            state = states[path] = _step(state, name)
        floating = self.floating
        extra = (floating,) if floating.children.values else ()
        return {
            path: (nodes + extra, tags | floating.tags) for path, (nodes, tags) in states.items()
        }

    def state(self, path: str) -> _State:
        path = self.fold(path.rstrip("/"))
        if state := self.seeds.get(path):
            return state
        folder, _, name = path.rpartition("/")
        return _step(self.folders.get(folder) or self.folder_state(folder), name)

    def folder_state(self, folder: str) -> _State:
        if len(self.folders) > _MAX_REMEMBERED:
            self.folders = {}
        known, names = folder, []
        while not (state := self.seeds.get(known) or self.folders.get(known)):
            known, _, name = known.rpartition("/")
            names.append(name)
        for name in reversed(names):
            state = _step(state, name)
        self.folders[folder] = state
        return state

    def matching(self, path: str) -> Tags:
        return self.state(path)[1]

    def beneath(self, path: str) -> Tags:
        """What could match some path under this one."""
        return frozenset().union(*(node.tags_beneath for node in self.state(path)[0]))


def _step(state: _State, name: str) -> _State:
    nodes, tags = state
    reached: list[_Node] = []
    for node in nodes:
        reached += node.children.find(name)
        if node.repeats:
            reached.append(node)
    return _reach(reached, tags) if reached else ((), tags)


def _reach(reached: list[_Node], tags: Tags) -> _State:
    for node in reached:
        if node.tags:
            tags = tags | node.tags
        if node.any_depth:
            reached.append(node.any_depth)
    return tuple(dict.fromkeys(reached)), tags


def _checked(pattern: Text) -> str:
    text = pattern.text
    first = text.partition("/")[0]
    if first[:1] in ("$", "~") and first not in ("~", "$workspace", "$tmp"):
        problem, hint = f"`{first}` means nothing here", "start with ~, $workspace or $tmp"
    elif text.startswith("!"):
        problem, hint = "a pattern cannot start with `!`", "list it after `except`"
    elif re.search(r"(?<!\\)\{[^{}]*,", text):
        problem, hint = "a path pattern has no `{a,b}`", "list each pattern by itself"
    elif "\0" in text or text != text.strip() or text.count("/") > 200:
        problem, hint = "this is not a path", "remove any space at its ends"
    else:
        return text
    raise LoadError(problem, pattern.position, hint)
