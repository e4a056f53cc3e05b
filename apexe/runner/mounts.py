"""The policy's path rules as a view of the file system, which bubblewrap then builds."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from apexe.core.call import Places
from apexe.core.errors import Refused
from apexe.core.paths import is_within
from apexe.runner.confinement import SYSTEM
from apexe.runner.intruders import Lookout, link_at

HIDDEN, READABLE, WRITABLE = range(3)
MAX_ENTRIES = 2_000_000
MAX_MOUNTS = 2500
_MAX_TEMPORARY_ENTRIES, _MAX_TEMPORARY_MOUNTS = 2000, 10
_ALL_LEVELS = 4096
_OWN_VIEW = ("/proc", "/dev")

Access = Callable[[str, Sequence[str]], int]
"""The least that the policy allows on a path and on these entries of it."""


class View:
    def __init__(self, access: Access, places: Places) -> None:
        self.access = access
        self.places = places
        self.levels: dict[str, int] = {}
        self.left = MAX_ENTRIES

    def build(self, named: Iterable[str], closed: Iterable[str], needed: Mapping[str, int]) -> None:
        """`named` are the paths that rules and the guard speak of. `needed` hold regardless."""
        system = [each for each in (*SYSTEM, "/etc", "/sys") if os.path.isdir(each)]
        self.levels = dict.fromkeys(system, READABLE)
        spots = {"/", self.places.workspace, self.places.tmp, *named, *closed}
        temporary = {self.places.tmp, "/tmp", "/var/tmp"}
        walked: list[str] = []
        for path in sorted(set(map(os.path.realpath, filter(os.path.exists, spots)))):
            in_system = is_within(path, *system) and not is_within(path, self.places.workspace)
            if is_within(path, *_OWN_VIEW) or (
                in_system and path not in closed and self.access(path, ()) < WRITABLE
            ):
                continue
            level = self.levels[path] = self.access(path, ())
            if path == "/" and level:
                # Links such as /bin cannot be mounted over, so their folder stays read-only.
                self.levels[path] = READABLE
                for each in os.scandir(path):
                    if not each.is_symlink() and each.path not in _OWN_VIEW:
                        self.levels.setdefault(each.path, self.access(each.path, ()))
                self.walk(self.places.home, depth=2)
            elif (
                os.path.isdir(path)
                and (level or path == self.places.workspace)
                and not (in_system or is_within(path, *walked))
            ):
                shared = path in temporary and path != self.places.workspace
                self.walk(path, depth=1 if shared else _ALL_LEVELS)
                walked += self.walk_or_hide_folders(path) if shared else [path]
        for path, level in sorted(needed.items()):
            if os.path.exists(path) and level > self.level(path):
                self.levels[path] = level

    def walk_or_hide_folders(self, root: str) -> Iterator[str]:
        """What others have left in a temporary folder must not slow or stop this call."""
        for entry in os.scandir(root):
            if entry.is_dir(follow_symlinks=False) and self.level(entry.path):
                part = View(self.access, self.places)
                part.left = _MAX_TEMPORARY_ENTRIES
                with contextlib.suppress(Refused):
                    part.walk(entry.path, _ALL_LEVELS)
                    if len(part.levels) <= _MAX_TEMPORARY_MOUNTS:
                        self.levels |= part.levels
                        yield entry.path
                        continue
                self.levels[entry.path] = HIDDEN

    def walk(self, root: str, depth: int) -> None:
        waiting = [(root, self.access(root, ()), depth)]
        while waiting:
            folder, level, depth = waiting.pop()
            try:
                entries = [each for each in os.scandir(folder) if not each.is_symlink()]
            except OSError:
                continue
            if (left := self.left - len(entries)) < 0:
                raise Refused(f"the sandbox cannot look through more than {MAX_ENTRIES:,} files")
            self.left = left
            # Most folders hold nothing that is closed, and one question settles all of it.
            uniform = (
                level == WRITABLE and self.access(folder, [each.name for each in entries]) == level
            )
            for entry in entries:
                own = level if uniform else self.access(entry.path, ())
                if own != level:
                    self.levels[entry.path] = own
                if depth > 1 and entry.is_dir() and (own or not level):
                    waiting.append((entry.path, own, depth - 1))

    def keep_absent(self, closed: Iterable[str]) -> list[Lookout]:
        """Only what exists can be mounted over. Returns what mounts cannot keep closed."""
        lookouts: list[Lookout] = []
        for path in sorted({form for each in closed for form in (each, os.path.realpath(each))}):
            parts = accumulate(path.split("/")[1:], "{}/{}".format, initial="")
            top = next((e for e in parts if e and (link_at(e) or not os.path.exists(e))), None)
            if not top or self.level(folder := os.path.dirname(top)) < WRITABLE:
                continue
            # These hold much else, which a script must be able to add to.
            shared = (self.places.workspace, self.places.home, f"{self.places.workspace}/.vscode")
            if top == path and folder not in shared:
                self.seal(folder)
            else:
                lookouts.append((path, top, link_at(top)))
        return lookouts

    def seal(self, folder: str) -> None:
        """Its entries stay as open as they were, but it gains and loses none."""
        with contextlib.suppress(OSError):
            for entry in os.scandir(folder):
                if not entry.is_symlink():
                    self.levels.setdefault(entry.path, WRITABLE)
        self.levels[folder] = READABLE

    def level(self, path: str) -> int:
        while path not in self.levels:
            path = os.path.dirname(path)
        return self.levels[path]

    def arguments(self) -> list[str]:
        mounts = {
            path: level
            for path, level in self.levels.items()
            if level != (path != "/" and self.level(os.path.dirname(path)))
        }
        # A folder that could be renamed would take what is closed in it out of the rules' sight.
        for path in [*mounts]:
            while (path := os.path.dirname(path)) != "/" and self.level(path) == WRITABLE:
                mounts[path] = WRITABLE
        if len(mounts) > MAX_MOUNTS:
            where = os.path.dirname(sorted(mounts)[len(mounts) // 2])
            raise Refused(f"the path rules single out over {MAX_MOUNTS:,} files, as in {where}")
        root = [*self.mount("/", mounts.pop("/"))] if "/" in mounts else []
        own = ["--proc", "/proc", "--dev", "/dev", "--dir", self.places.tmp]
        return [
            *root,
            *own,
            *(word for path in sorted(mounts) for word in self.mount(path, mounts[path])),
        ]

    def mount(self, path: str, level: int) -> Iterator[str]:
        if level:
            yield from ("--bind-try" if level == WRITABLE else "--ro-bind-try", path, path)
        elif os.path.isdir(path):
            yield from ("--perms", "0111", "--tmpfs", path)
        else:
            yield from ("--ro-bind", os.devnull, path)
