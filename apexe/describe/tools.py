"""The effects of a call to a host's tool, or to one that a policy maps."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from apexe.core.effects import UNKNOWN, Effect, PathKind, Word
from apexe.core.errors import InvalidCall
from apexe.describe import paths
from apexe.describe.command import describe_command
from apexe.describe.filters import Filters, without_braces
from apexe.describe.network import SCHEME, contact
from apexe.describe.patches import agent_patch_effects, diff_paths
from apexe.describe.paths import Reach
from apexe.describe.scene import Scene, Setting
from apexe.describe.tool_map import Meaning

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{0,30}://\S+")
_FETCHERS = ("WebFetch", "web_fetch", "webfetch", "read_image", "fetch")
_WILDCARD = re.compile(r"[*?\[{]")


def describe_tool(
    tool: str, args: Mapping[str, Any], meanings: Sequence[Meaning], setting: Setting, scene: Scene
) -> None:
    reader = _Reader(tool, args, setting, scene)
    for meaning in meanings:
        if meaning.condition:
            wanted, key, values = meaning.condition
            if (args.get(key) in values) != wanted:
                continue
        reader.apply(meaning)


class _Reader:
    def __init__(self, tool: str, args: Mapping[str, Any], setting: Setting, scene: Scene) -> None:
        self.tool = tool
        self.args = args
        self.setting = setting
        self.scene = scene

    def values(self, keys: Sequence[str]) -> list[Any]:
        return [value for key in keys for value in _at(self.args, key.split("."))]

    def texts(self, keys: Sequence[str]) -> list[str]:
        values = self.values(keys)
        if not all(isinstance(value, str) for value in values):
            raise InvalidCall(f"{self.tool}'s argument `{keys[0]}` must be text")
        return values

    def option(self, meaning: Meaning, name: str) -> str:
        return next(filter(None, self.texts(meaning.options.get(name, ()))), "")

    def apply(self, meaning: Meaning) -> None:
        action, scene = meaning.action, self.scene
        if action in ("none", "gated"):
            return
        if action == "use":
            scene.effects.append(Effect("use", meaning.keys[0]))
            return
        given = self.values(meaning.keys)
        if not (meaning.optional or any(value != "" for value in given)):
            raise InvalidCall(f"{self.tool} lacks its argument `{meaning.keys[0]}`")
        if action == "code" and given:
            scene.run_unknown()
        elif action == "net":
            for value in given:
                self.net(value.get("url") if isinstance(value, Mapping) else value)
        elif action not in ("needs", "code"):
            texts = self.texts(meaning.keys)
            for text in texts or (["."] if action in ("list", "search") else []):
                if action in paths.KINDS:
                    self.touch(paths.KINDS[action], text, meaning)
                else:
                    getattr(self, "names" if action == "list" else action)(text, meaning)

    def spellings(self, path: str) -> Iterator[Word]:
        """Tools tidy a path before they open it, each in its own way."""
        tidy = path.strip().removeprefix("@")
        if tidy == "~" or tidy.startswith("~/"):
            path = tidy = self.scene.places.home + tidy[1:]
        if tidy.lower().startswith("file://"):
            contact(tidy, self.setting, self.scene)
            tidy = re.sub(r"(?i)^file://[^/]*", "", tidy)
        if ".." not in tidy:
            yield from dict.fromkeys((path, tidy))
            return
        forms = (os.path.normpath(tidy), tidy, path)
        places = (paths.absolute(each, self.setting) or "" for each in forms)
        resolved = (paths.resolve(each, self.scene) for each in places)
        yield from dict(zip(resolved, forms, strict=True)).values()

    def touch(self, kinds: Sequence[PathKind], path: str, meaning: Meaning) -> None:
        for spelling in self.spellings(path):
            for kind in kinds:
                # Nothing says that a mapped tool stops at a folder.
                whole = kind == "delete" or "tree" in meaning.options
                paths.touch(
                    kind,
                    spelling,
                    self.setting,
                    self.scene,
                    Reach(Filters()) if whole else paths.ONE,
                )

    def net(self, url: Any) -> None:
        contact(
            url.strip() if isinstance(url, str) else UNKNOWN,
            self.setting,
            self.scene,
            "GET" if self.tool.rpartition("/")[2] in _FETCHERS else UNKNOWN,
        )

    def shell(self, text: str, meaning: Meaning) -> None:
        setting = self.setting
        if folder := self.option(meaning, "in"):
            cwd = paths.absolute(next(self.spellings(folder)), setting)
            setting = replace(setting, cwd=cwd and paths.normal(cwd))
        for variables in self.values(meaning.options.get("env", ())):
            if not isinstance(variables, Mapping):
                raise InvalidCall(f"{self.tool}'s environment must be a map")
            setting = replace(
                setting, assigned={name: str(value) for name, value in variables.items()}
            )
        from apexe.describe.shell import describe_shell  # `run` and modules do without it.

        describe_shell(text, setting, self.scene)

    def names(self, path: str, meaning: Meaning) -> None:
        for spelling in self.spellings(path or "."):
            paths.list_folder(spelling, self.setting, self.scene)

    def glob(self, pattern: str, meaning: Meaning) -> None:
        fixed = os.path.dirname(_WILDCARD.split(pattern)[0])
        if ".." in pattern[len(fixed) :].split("/") or (
            pattern.startswith("{") and "/" in pattern.partition("}")[0]
        ):
            paths.touch("read", UNKNOWN, self.setting, self.scene)
        base = self.option(meaning, "in") or "."
        self.names(fixed if fixed.startswith("~") else os.path.join(base, fixed), meaning)

    def search(self, path: str, meaning: Meaning) -> None:
        text = self.option(meaning, "glob")
        pieces = [
            piece for each in text.split() for piece in ([each] if "{" in each else each.split(","))
        ]
        globs = [glob for piece in pieces if piece for glob in without_braces(piece)]
        filters = Filters(
            [("folders", ".git")], globs, skips_ignored=True, ignore_files=(".rgignore", ".ignore")
        )
        hint = f"set `{meaning.options['glob'][0]}` to !{{}}" if "glob" in meaning.options else ""
        for spelling in self.spellings(path or "."):
            paths.touch("read", spelling, self.setting, self.scene, Reach(filters, hint=hint))

    def many(self, pattern: str, meaning: Meaning) -> None:
        fixed, *wild = _WILDCARD.split(pattern, 1)
        folder = os.path.dirname(fixed) if wild else fixed
        filters = Filters(globs=without_braces(os.path.basename(pattern)) if wild else [])
        for spelling in (UNKNOWN,) if wild and ".." in wild[0] else self.spellings(folder or "."):
            paths.touch("read", spelling, self.setting, self.scene, Reach(filters, follows=True))

    def urls(self, text: str, meaning: Meaning) -> None:
        for url in _URL.findall(text) or [None]:
            self.net(url and url.rstrip(".,;:!?)>\"'"))

    def source(self, text: str, meaning: Meaning) -> None:
        if SCHEME.match(text.strip()):
            self.net(text)
        else:
            self.touch(("read",), text, meaning)

    def patch(self, text: str, meaning: Meaning) -> None:
        effects = agent_patch_effects(text)
        if not effects:
            raise InvalidCall(f"{self.tool}'s patch names no file")
        for kind, path in effects:
            self.touch((kind,), path, meaning)

    def diff(self, text: str, meaning: Meaning) -> None:
        for path, _ in diff_paths(text) or ():
            self.touch(("write",), re.sub("^[ab]/", "", path), meaning)

    def resource(self, uri: str, meaning: Meaning) -> None:
        server = self.option(meaning, "server")
        self.scene.effects.append(
            Effect("tool", f"mcp:{server}/resources/read" if server else None)
        )
        self.address(uri, meaning)

    def move(self, source: str, meaning: Meaning) -> None:
        for spelling in self.spellings(source):
            for target in self.spellings(self.option(meaning, "to")):
                start = len(self.scene.effects)
                describe_command(["mv", "-T", "--", spelling, target], self.setting, self.scene)
                del self.scene.effects[start]  # It is no program that runs.

    def inside(self, path: str, meaning: Meaning) -> None:
        self.touch(("read",), os.path.join(self.option(meaning, "in"), path), meaning)

    def address(self, uri: str, meaning: Meaning) -> None:
        if uri.strip().lower().startswith(("file:", "http:", "https:")):
            contact(uri.strip(), self.setting, self.scene, "GET")


def _at(value: Any, keys: list[str]) -> Iterator[Any]:
    """The values at a dotted name. A list stands for each of its items."""
    if isinstance(value, list):
        for item in value:
            yield from _at(item, keys)
    elif not keys:
        if value is not None:
            yield value
    elif isinstance(value, Mapping):
        yield from _at(value.get(keys[0]), keys[1:])
