"""Gitignore-style patterns, and the files that hold them. In doubt, nothing is ignored."""

import os

_MAX_BYTES = 2**18


class Patterns:
    def __init__(self, lines: list[str], otherwise: str) -> None:
        """`otherwise` stands in for lines that cannot be parsed."""
        from pathspec import GitIgnoreSpec

        try:
            spec = GitIgnoreSpec.from_lines(lines)
        except ValueError:
            spec = GitIgnoreSpec.from_lines([otherwise])
        self.last_first = [(each.regex, each.include) for each in spec.patterns if each.regex][::-1]

    def match(self, path: str, folder: bool) -> bool | None:
        """Whether the last pattern that fits the entry has no `!`. None if none fits.

        A walk has already decided on the folders above, and enters one that it is given whatever
        the patterns say. So a pattern that fits only one of those does not count.
        """
        path += "/" * folder
        for regex, positive in self.last_first:
            for found in regex.finditer(path):
                whole = found.end() == len(path)
                # The group is the slash after a folder. `folder/**` has none, and fits its entries.
                if whole if found.lastindex else not (whole and folder and found[0][-1:] == "/"):
                    return positive
        return None


class Ignores:
    """The ignore files from a repository's top down to each entry."""

    def __init__(
        self, root: str, own_files: tuple[str, ...], skips: bool, excludes: tuple[str, ...]
    ) -> None:
        self.excludes = excludes
        self.root = root.rstrip("/")
        self.skips = skips
        self.top = repository_top(root)
        self.names = (*own_files, ".gitignore")
        self.by_folder: dict[str, list[tuple[int, str, Patterns]]] = {}

    def in_force(self, folder: str) -> list[tuple[int, str, Patterns]]:
        """Each with the rank of its file's name and its folder, the one that prevails first."""
        if folder not in self.by_folder:
            in_repository = self.top is not None and len(folder) >= len(self.top.rstrip("/"))
            names = self.names if in_repository else self.names[:-1]
            files = [(rank, f"{folder}/{name}") for rank, name in enumerate(names)]
            if folder == self.top:
                files += [(len(self.names) - 1, each) for each in self.excludes]
            # Above where they start, rg and fd do not always heed a pattern with a folder in it.
            names_only = len(self.names) > 1 and len(folder) < len(self.root)
            found = [
                (rank, folder, read) for rank, path in files if (read := _read(path, names_only))
            ]
            above = self.in_force(folder.rpartition("/")[0]) if folder else []
            if os.path.lexists(f"{folder}/.git"):
                above = [each for each in above if self.names[each[0]] != ".gitignore"]
            self.by_folder[folder] = sorted(found + above, key=lambda each: each[0])
        return self.by_folder[folder]

    def wanted(self, path: str, folder: bool) -> bool | None:
        full = f"{self.root}/{path}"
        for _, base, patterns in self.in_force(full.rpartition("/")[0]):
            ignored = patterns.match(full[len(base) + 1 :], folder)
            if ignored is not None:
                return True if not ignored else False if self.skips else None
        return None


def _read(path: str, names_only: bool) -> Patterns | None:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    with open(path, errors="replace") as file:
        text = file.read(_MAX_BYTES)
    # Programs differ on `[:upper:]` and its like. What cannot be read may bring anything back.
    lines = ["!*" * (line[0] == "!") if "[:" in line else line for line in text.split("\n")]
    if names_only:
        lines = [
            each for each in lines if each[:1] == "!" or "/" not in each.removeprefix("**/")[:-1]
        ]
    return Patterns(lines if len(text) < _MAX_BYTES else ["!*"], otherwise="!*")


def repository_top(folder: str) -> str | None:
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder
