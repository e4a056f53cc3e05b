"""Walking a folder as a program would, within the call's budget."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from apexe.core.effects import Unknown
from apexe.describe.scene import Budget

Sieve = Callable[[str, os.DirEntry[str]], tuple[bool, bool]]
"""Given an entry and its path from the root: is it touched, and is it entered?"""


def everything(_path: str, _entry: os.DirEntry[str]) -> tuple[bool, bool]:
    return True, True


@dataclass
class Walk:
    entries: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    complete: bool = True


class Tree(NamedTuple):
    spelled: str
    sieve: Sieve = everything
    with_root: bool = True
    follows: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Listing(Unknown):
    """Paths that a program prints as it walks. The walk waits until something uses them."""

    trees: tuple[Tree, ...] = field(default=(), compare=False, repr=False)
    anchored: bool = False
    """Its trees are spelled as absolute paths."""

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def usable_in(self, cwd: str | None) -> bool:
        return self.anchored or self.beneath == cwd


def listing(cwd: str | None, trees: list[Tree]) -> Unknown:
    return Listing(beneath=cwd, trees=tuple(trees)) if cwd else Unknown()


def walk(root: str, sieve: Sieve, budget: Budget, follows: bool = False) -> Walk:
    found = Walk()
    waiting, visited = [""], {os.path.realpath(root)} if follows else set()
    while waiting:
        prefix = waiting.pop()
        for entry in scan(f"{root}/{prefix}", budget):
            if entry is None:
                found.complete = False
                return found
            path = prefix + entry.name
            touched, entered = sieve(path, entry)
            link = entry.is_symlink()
            folder = entry.is_dir(follow_symlinks=False)
            if link and follows and os.path.isdir(entry):
                target = os.path.realpath(entry)
                folder = target not in visited
                visited.add(target)
            if touched:
                found.entries.append(path)
                if link:
                    found.links.append(path)
                if folder:
                    found.folders.append(path)
            elif link and folder and entered:
                found.links.append(path)
            if folder and entered:
                waiting.append(f"{path}/")
    return found


def scan(folder: str, budget: Budget) -> Iterator[os.DirEntry[str] | None]:
    """A folder's entries, and then None if the budget ran out before they did."""
    try:
        with os.scandir(folder) as entries:
            for count, entry in enumerate(entries):
                budget.entries -= 1
                if (budget.entries < 0 or not count % 1024) and not budget.spend("entries", 0):
                    yield None
                    return
                yield entry
    except (OSError, ValueError):
        # What we may not list, the program may not list either.
        return
