"""A program's own include, exclude and ignore rules. In doubt, an entry is touched."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from apexe.catalog.model import Role
from apexe.core.effects import Word
from apexe.core.globs import matches
from apexe.describe.trees import Sieve

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_MAX_IGNORE_BYTES = 2**18


@dataclass
class Filters:
    names: list[tuple[str, str]] = field(default_factory=list)
    """Globs in order, each to "include", or to exclude "files", "folders" or "all" by name.

    Those for "paths" and "file paths" are matched against the path from where the program stands.
    """
    globs: list[str] = field(default_factory=list)
    depth: int | None = None
    skips_hidden: bool = False
    skips_ignored: bool = False
    ignore_files: tuple[str, ...] = ()
    """Besides git's. They can bring back what it ignores."""
    exclude_files: tuple[str, ...] = ()
    """The paths of ignore files for the whole repository, which yield to any `.gitignore`."""

    def sieve(self, root: str, spelled: str) -> Sieve:
        ignores = _Ignores(root, self.ignore_files, self.skips_ignored, self.exclude_files)
        only_globbed = any(glob.strip()[:1] not in "!#" for glob in self.globs)
        start = "" if (start := os.path.normpath(spelled)) == "." else f"{start}/"
        globs = _within(_spec(self.globs) or _spec(["*"]), start, False) if self.globs else None
        # As for rsync, a final slash leaves the folder's own name out of its entries' names.
        within = "" if (within := os.path.basename(spelled)) in ("", ".", "..") else f"{within}/"
        reads_ignores = self.skips_ignored or self.skips_hidden

        def sieve(path: str, entry: os.DirEntry[str]) -> tuple[bool, bool]:
            folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
            if self.names and not self.passes(start + path, within + path, folder):
                return False, False
            wanted = globs.check_file(start + path + "/" * folder).include if globs else None
            if wanted is None and only_globbed and not folder:
                wanted = False
            if wanted is None and reads_ignores:
                wanted = ignores.wanted(path, folder)
            if wanted is None:
                wanted = not (self.skips_hidden and entry.name.startswith("."))
            return wanted, wanted and (self.depth is None or path.count("/") + 1 < self.depth)

        return sieve

    def passes(self, path: str, name_in_tree: str, folder: bool) -> bool:
        verdict, names = None, ["", *name_in_tree.split("/")]
        for kind, glob in self.names:
            if kind in ("paths", "file paths"):
                fits = (kind == "paths" or not folder) and matches(glob, path)
            elif kind != "all" and (kind == "folders") != folder:
                fits = False
            else:
                glob = glob.rstrip("/") if folder else glob
                # A wildcard stops at a slash, and only a slash in front ties it to the tree's root.
                ending = "/".join(names[-glob.count("/") - 1 :])
                fits = (kind == "all" or "/" not in glob) and matches(glob, ending)
                fits &= ending.startswith("/") == glob.startswith("/")
            if fits:
                verdict = kind == "include"
        if verdict is None and not folder:
            # As in GNU grep: with no match, a file is left out only if an include comes first.
            return next((kind for kind, _ in self.names if kind != "folders"), "") != "include"
        return verdict is not False


def filters_of(roles: Iterable[tuple[Role, Sequence[Word]]]) -> Filters:
    """From a command's roles, each with its values."""
    filters = Filters()
    for role, values in roles:
        action, options = role.action, role.options
        if action == "skips":
            filters.skips_hidden |= "hidden" in options
            filters.skips_ignored |= "ignored" in options
        for value in values if action in ("include", "exclude", "glob", "depth") else ():
            if not isinstance(value, str) or "[:" in value:
                # It may let anything in, and leaves nothing out for sure.
                value = "*" if action in ("include", "glob") else "\0"
            if action == "depth":
                filters.depth = int(value) if value.isdecimal() and len(value) < 9 else None
            elif action == "glob":
                filters.globs += without_braces(value)
            else:
                kind = next((each for each in ("files", "folders") if each in options), "all")
                filters.names.append(("include" if action == "include" else kind, value))
    return filters


def _spec(lines: list[str]) -> "GitIgnoreSpec | None":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(lines)
    except ValueError:
        return None


def _within(spec: "GitIgnoreSpec | None", root: str, leaves_out: bool) -> "GitIgnoreSpec | None":
    """A folder that is named is entered, so a pattern that leaves it out says nothing of its files.

    `leaves_out` is the sense of such patterns: true in an ignore file, and false among globs.
    """
    if spec is None or not root:
        return spec
    patterns = spec.patterns
    return type(spec)(
        [each for each in patterns if each.include != leaves_out or not each.match_file(root)]
    )


class _Ignores:
    """The ignore files from a repository's top down to each entry."""

    def __init__(
        self, root: str, own_files: tuple[str, ...], skips: bool, excludes: tuple[str, ...]
    ) -> None:
        self.excludes = excludes
        self.root = root.rstrip("/")
        self.skips = skips
        self.top = repository_top(root)
        self.names = (*own_files, ".gitignore")
        self.by_folder: dict[str, list[tuple[int, str, GitIgnoreSpec]]] = {}

    def specs(self, folder: str) -> "list[tuple[int, str, GitIgnoreSpec]]":
        if folder not in self.by_folder:
            found = []
            for rank, name in enumerate(self.names):
                in_repository = self.top is not None and len(folder) >= len(self.top.rstrip("/"))
                if (name != ".gitignore" or in_repository) and (
                    spec := self.read(folder, f"{folder}/{name}")
                ):
                    found.append((rank, folder, spec))
            if folder == self.top:
                excludes = filter(None, (self.read(folder, each) for each in self.excludes))
                found += [(len(self.names) - 1, folder, each) for each in excludes]
            above = self.specs(folder.rpartition("/")[0]) if folder else []
            if os.path.lexists(f"{folder}/.git"):
                above = [each for each in above if self.names[each[0]] != ".gitignore"]
            self.by_folder[folder] = sorted(found + above, key=lambda each: each[0])
        return self.by_folder[folder]

    def read(self, folder: str, path: str) -> "GitIgnoreSpec | None":
        root = f"{self.root}/"[len(folder) + 1 :]
        # Above where they start, rg and fd do not always heed a pattern with a folder in it.
        return _within(_read(path, names_only=bool(root and self.names[1:])), root, True)

    def wanted(self, path: str, folder: bool) -> bool | None:
        full = f"{self.root}/{path}"
        for _, base, spec in self.specs(full.rpartition("/")[0]):
            ignored = spec.check_file(full[len(base) + 1 :] + "/" * folder).include
            if ignored is not None:
                return True if not ignored else False if self.skips else None
        return None


def _read(path: str, names_only: bool) -> "GitIgnoreSpec | None":
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    with open(path, errors="replace") as file:
        text = file.read(_MAX_IGNORE_BYTES)
    # Programs differ on `[:upper:]` and its like. What cannot be read may bring anything back.
    lines = ["!*" * (line[0] == "!") if "[:" in line else line for line in text.split("\n")]
    if names_only:
        lines = [
            each for each in lines if each[:1] == "!" or "/" not in each.removeprefix("**/")[:-1]
        ]
    return (_spec(lines) if len(text) < _MAX_IGNORE_BYTES else None) or _spec(["!*"])


def repository_top(folder: str) -> str | None:
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def without_braces(glob: str) -> list[str]:
    found = re.search(r"\{([^{}]*)\}", glob)
    if not found:
        return [glob]
    if glob.count(",") > 16:
        return [] if glob.startswith("!") else ["*"]
    start, end = glob[: found.start()], glob[found.end() :]
    return [out for each in found[1].split(",") for out in without_braces(start + each + end)]
