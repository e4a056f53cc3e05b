"""What git would read from a repository: its branch, its remotes and its settings."""

import os
import re
from functools import cached_property

from apexe.core.effects import UNKNOWN, Word
from apexe.describe import paths
from apexe.describe.filters import repository_top
from apexe.describe.run import Run
from apexe.describe.words import either

_SECTION = re.compile(r'\s*\[([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\]')
_SETTING = re.compile(r'\s*([\w-]+)\s*(?:=\s*((?:"(?:[^"\\]|\\.)*"|[^#;"\n])*))?')
_MAX_BYTES = 2**20


def _text(path: str) -> str:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, errors="replace") as file:
        return file.read(_MAX_BYTES)


class Repository:
    def __init__(self, run: Run) -> None:
        self.run = run
        cwd = run.setting.cwd and paths.resolve(run.setting.cwd, run.scene)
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

    @cached_property
    def settings(self) -> dict[str, list[str]] | None:
        """Every value of each key. None if the call itself may have changed them."""
        home = self.run.scene.places.home
        xdg = self.run.setting.env.get("XDG_CONFIG_HOME") or f"{home}/.config"
        files = ["/etc/gitconfig", f"{xdg}/git/config", f"{home}/.gitconfig", self.config_file]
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
                        included = re.sub("^~(?=/)", lambda _: home, value)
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

    @cached_property
    def tracked(self) -> set[str]:
        """The files that the index surely holds."""
        index, found, start = self.index or b"", set[str](), 12
        fixed = 74 if self.get("extensions.objectformat") == "sha256" else 62
        for _ in range(int.from_bytes(index[8:12], "big")):
            if start + fixed > len(index):
                break
            name = start + fixed + (2 if index[start + fixed - 2] & 0x40 else 0)
            if (end := index.find(b"\0", name)) < 0:
                break
            found.add(os.fsdecode(index[name:end]))
            start += (end - start + 8) // 8 * 8
        return found

    def exclude_files(self) -> tuple[str, ...]:
        home = self.run.scene.places.home
        xdg = self.run.setting.env.get("XDG_CONFIG_HOME") or f"{home}/.config"
        personal = self.get("core.excludesfile") or f"{xdg}/git/ignore"
        common = os.path.dirname(str(self.config_file))
        return f"{common}/info/exclude", re.sub("^~(?=/)", lambda _: home, personal)

    def may_track(self, path: str) -> bool:
        return self.index is None or os.fsencode(path) in self.index

    @cached_property
    def index(self) -> bytes | None:
        """The index, in the versions that hold each path whole."""
        path = f"{self.folder}/index"
        if not (os.path.isfile(path) and os.access(path, os.R_OK)):
            return b""
        with open(path, "rb") as file:
            content = file.read(16 * _MAX_BYTES)
        return (
            content if content[7:8] in (b"\2", b"\3") and len(content) < 16 * _MAX_BYTES else None
        )
