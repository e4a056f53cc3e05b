"""Finds a policy's files, and reads each in its syntax."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec

from apexe.core.errors import LoadError, Position, Source
from apexe.core.text import did_you_mean
from apexe.documents import read_source
from apexe.policy.syntax import Include, Statement

SHIPPED = "apexe:"
DEFAULT = "apexe:strict.apx"
MANAGED = "/etc/apexe/managed.apx"
MAX_FILES = 256

Reader = Callable[[Source], list[Statement]]


@dataclass(eq=False)
class File:
    path: str
    source: Source
    statements: list[Statement]
    sees: set["File"] = field(default_factory=set)
    """Itself, and all that it includes at any depth."""

    @property
    def folder(self) -> str:
        return os.path.dirname(self.path)


def is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml", ".json"))


def read_statements(source: Source) -> list[Statement]:
    if is_yaml(source.name):
        from apexe.policy.yaml_form import read_yaml

        return read_yaml(source)
    from apexe.policy.apx import read_apx

    return read_apx(source)


def shipped_folder() -> str:
    spec = find_spec("apexe.policies")
    assert spec and spec.origin
    return os.path.dirname(spec.origin)


def shipped_names() -> list[str]:
    return sorted(name for name in os.listdir(shipped_folder()) if name.endswith(".apx"))


def locate(name: str) -> str:
    """What `--policy NAME` means: a file's absolute path, else `apexe:NAME`."""
    if name.startswith(SHIPPED):
        return _shipped(name)
    if os.path.lexists(path := os.path.expanduser(name)):
        return os.path.abspath(path)
    if {name, f"{name}.apx"}.isdisjoint(shipped_names()):
        hint = did_you_mean(name, shipped_names(), 0.8)
        hint = hint or f"the shipped policies are: {', '.join(shipped_names())}"
        raise LoadError(f"there is no policy file {name}", hint=hint)
    return _shipped(SHIPPED + name)


def _shipped(name: str, position: Position | None = None) -> str:
    bare = f"{name.removeprefix(SHIPPED).removesuffix('.apx')}.apx"
    if bare not in shipped_names():
        hint = did_you_mean(bare, shipped_names()) or f"there are: {', '.join(shipped_names())}"
        raise LoadError(f"apexe ships no policy named {bare}", position, hint)
    return SHIPPED + bare


def read_files(
    name: str, read: Reader = read_statements, draft: Source | None = None
) -> list[File]:
    """The located policy `name` and all that it includes. A file comes after what it includes.

    A `draft` stands in for the text of `name` itself.
    """
    files: dict[str, File] = {}
    reading: list[str] = []

    def visit(name: str, position: Position | None) -> File:
        path = name
        if name.startswith(SHIPPED):
            path = os.path.join(shipped_folder(), name.removeprefix(SHIPPED))
        real = os.path.realpath(path)
        if real in files:
            return files[real]
        if real in reading:
            raise LoadError(f"{name} includes itself", position, "remove one of the includes")
        if len(files) + len(reading) >= MAX_FILES:
            raise LoadError(f"a policy has at most {MAX_FILES} files", position)
        try:
            source = draft if draft and not reading and path != MANAGED else read_source(path, name)
        except LoadError as error:
            bare = os.path.basename(name)
            hint = f'did you mean "{SHIPPED}{bare}"?' if bare in shipped_names() else ""
            raise LoadError(error.message, position, error.hint or hint) from None
        file = File(path, source, read(source))
        file.sees.add(file)
        reading.append(real)
        for each in file.statements:
            if isinstance(each, Include):
                file.sees |= visit(_included(each, file), each.position).sees
        files[reading.pop()] = file
        return file

    managed = visit(MANAGED, None).sees if os.path.lexists(MANAGED) else set()
    main = visit(name, None)
    for file in main.sees - managed:
        file.sees |= managed
    return [*(file for file in files.values() if file is not main), main]


def _included(include: Include, file: File) -> str:
    if include.file.startswith(SHIPPED):
        return _shipped(include.file, include.position)
    if "\0" in include.file:
        raise LoadError("this is not a file's name", include.position)
    return os.path.abspath(os.path.join(file.folder, os.path.expanduser(include.file)))
