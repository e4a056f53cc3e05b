"""A program's own include and exclude rules. In doubt, an entry is touched."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from apexe.catalog.model import Role
from apexe.core.effects import Word
from apexe.core.globs import matches
from apexe.describe.ignores import Ignores, Patterns
from apexe.describe.trees import Sieve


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
        ignores = Ignores(root, self.ignore_files, self.skips_ignored, self.exclude_files)
        only_globbed = any(glob.strip()[:1] not in "!#" for glob in self.globs)
        start = "" if (start := os.path.normpath(spelled)) == "." else f"{start}/"
        globs = Patterns(self.globs, otherwise="*") if self.globs else None
        # As for rsync, a final slash leaves the folder's own name out of its entries' names.
        within = "" if (within := os.path.basename(spelled)) in ("", ".", "..") else f"{within}/"
        reads_ignores = self.skips_ignored or self.skips_hidden

        def sieve(path: str, entry: os.DirEntry[str]) -> tuple[bool, bool]:
            folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
            if self.names and not self.passes(start + path, within + path, folder):
                return False, False
            wanted = globs.match(start + path, folder) if globs else None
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


def without_braces(glob: str) -> list[str]:
    found = re.search(r"\{([^{}]*)\}", glob)
    if not found:
        return [glob]
    if glob.count(",") > 16:
        return [] if glob.startswith("!") else ["*"]
    start, end = glob[: found.start()], glob[found.end() :]
    return [out for each in found[1].split(",") for out in without_braces(start + each + end)]
