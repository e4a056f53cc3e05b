"""What git would read from a repository: its branch, remotes, settings and index."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from apexe.core.effects import UNKNOWN, Word
from apexe.describe import paths
from apexe.describe.ignores import repository_top
from apexe.describe.run import Run
from apexe.describe.words import either

if TYPE_CHECKING:
    from apexe.describe.languages.git_index import Index

_SECTION = re.compile(r'\s*\[([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\]')
_SETTING = re.compile(r'\s*([\w-]+)\s*(?:=\s*((?:"(?:[^"\\]|\\.)*"|[^#;"\n])*))?')
_MAX_BYTES = 2**20


def _text(path: str) -> str:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, errors="replace") as file:
        return file.read(_MAX_BYTES)


def folders_of(files: Iterable[str]) -> set[str]:
    """Every folder on the way to one of these relative paths."""
    folders: set[str] = set()
    for path in files:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders


class Repository:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.verb = "".join(run.parsed.subcommand[:1])
        """The subcommand's first word, and empty if that is not known."""
        self.config_home = (
            run.setting.env.get("XDG_CONFIG_HOME") or f"{run.scene.places.home}/.config"
        )
        self.cwd = cwd = run.setting.cwd and paths.resolve(run.setting.cwd, run.scene)
        moved = run.has("git_dir", "work_tree") or run.setting.variable("GIT_DIR")
        self.top = None if moved or not cwd else repository_top(cwd) or cwd

    @cached_property
    def folder(self) -> str | None:
        """`.git`, or where it points in a worktree or a submodule."""
        if self.top is None:
            return None
        pointer = _text(f"{self.top}/.git").removeprefix("gitdir:").strip()
        return os.path.normpath(os.path.join(self.top, pointer or ".git"))

    @cached_property
    def config_file(self) -> Word:
        if self.folder is None:
            return UNKNOWN
        common = _text(f"{self.folder}/commondir").strip()
        return os.path.normpath(os.path.join(self.folder, common, "config"))

    @property
    def common_folder(self) -> str:
        """What its worktrees share."""
        return os.path.dirname(str(self.config_file))

    @cached_property
    def settings(self) -> dict[str, list[str]] | None:
        """Every value of each key. None if the call itself may have changed them."""
        home = self.run.scene.places.home
        files = [
            "/etc/gitconfig",
            f"{self.config_home}/git/config",
            f"{home}/.gitconfig",
            self.config_file,
        ]
        found: dict[str, list[str]] = {}
        for count, file in enumerate(files):
            if not isinstance(file, str) or file in self.run.scene.made or count > 32:
                return None
            section = ""
            for line in _text(file).replace("\\\n", "").split("\n"):
                if header := _SECTION.match(line):
                    section = ".".join(filter(None, (header[1].lower(), header[2])))
                    line = line[header.end() :]
                if setting := _SETTING.match(line):
                    key, value = f"{section}.{setting[1].lower()}", (setting[2] or "").strip()
                    found.setdefault(key, []).append(value := value.replace('"', ""))
                    if re.fullmatch(r"include(if\..*)?\.path", key):
                        included = self.from_home(value)
                        files.append(os.path.join(os.path.dirname(file), included))
        return found

    def values(self, key: str) -> list[str]:
        return (self.settings or {}).get(key, [])

    def get(self, *keys: str) -> str | None:
        return next((self.values(key)[-1] for key in keys if self.values(key)), None)

    @cached_property
    def branch(self) -> Word:
        head = _text(f"{self.folder}/HEAD").strip() if self.folder else ""
        stored = head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else UNKNOWN
        return either(self.run.scene.switched.get("git", stored), stored)

    def remotes(self) -> list[str]:
        keys = (re.fullmatch(r"remote\.(.*)\.url", key) for key in self.settings or ())
        return [key[1] for key in keys if key]

    def addresses(self, remote: Word, pushing: bool) -> list[Word]:
        """Where a remote's name, a group or an address leads."""
        if self.settings is None or not isinstance(remote, str):
            return [UNKNOWN]
        urls = self.values(f"remote.{remote}.pushurl") if pushing else []
        members = [name for group in self.values(f"remotes.{remote}") for name in group.split()]
        urls = urls or [
            url for name in members or [remote] for url in self.values(f"remote.{name}.url")
        ]
        return [self.rewritten(url, pushing) for url in urls or [remote]]

    def rewritten(self, url: str, pushing: bool) -> str:
        for ending in (".pushinsteadof", ".insteadof")[not pushing :]:
            fits = [
                (len(start), key[4 : -len(ending)])
                for key, starts in (self.settings or {}).items()
                for start in starts
                if key.startswith("url.") and key.endswith(ending) and url.startswith(start)
            ]
            if fits:
                length, base = max(fits)
                return base + url[length:]
        return url

    def has_hook(self, names: Iterable[str]) -> bool:
        folder = os.path.expanduser(self.get("core.hookspath") or f"{self.common_folder}/hooks")
        return any(os.path.exists(os.path.join(self.top or "", folder, each)) for each in names)

    def exclude_files(self) -> tuple[str, ...]:
        personal = self.get("core.excludesfile") or f"{self.config_home}/git/ignore"
        return f"{self.common_folder}/info/exclude", self.from_home(personal)

    def from_home(self, path: str) -> str:
        return re.sub("^~(?=/)", lambda _: self.run.scene.places.home, path)

    @cached_property
    def index(self) -> "Index":
        from apexe.describe.languages.git_index import Index

        path, indexes = f"{self.folder}/index", self.run.scene.git_indexes
        if path not in indexes:
            sha256 = self.get("extensions.objectformat") == "sha256"
            indexes[path] = Index(path, "sha256" if sha256 else "sha1")
        return indexes[path]

    @cached_property
    def tracked_folders(self) -> set[str]:
        return folders_of(self.index.files)

    def may_track(self, path: str) -> bool:
        """Whether the index may hold this file, or one beneath this folder."""
        return not self.index.complete or path in self.index.files or path in self.tracked_folders
