"""Modules from `.binding.yaml` files, in the format of Rust apexe."""

import fnmatch
import marshal
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from apexe.catalog.modules import MODULE_ID, Module
from apexe.core.effects import Traits
from apexe.core.errors import LoadError
from apexe.documents import Document, KeyPath

PATTERN = "*.binding.yaml"
EVERYDAY = os.path.join(os.path.dirname(__file__), "everyday.binding.yaml")
_SCHEME = "exec://"
_SHELL_SYNTAX = re.compile(r"""[;|&$`\\'"<>()\0]""")
_KINDS: dict[type, str] = {str: "text", dict: "a map", list: "a list", bool: "true or false"}
_MARKERS: dict[str, type] = {
    "x-apexe-flag": str,
    "x-apexe-aliases": list,
    "x-apexe-conflicts-with": list,
    "x-apexe-flag-position": str,
    "x-apexe-operand-position": str,
    "x-apexe-positional": int,
    "x-apexe-arity": int,
    # Any text would count as true, `no` among them.
    "x-apexe-value-optional": bool,
    "x-apexe-value-confirmed": bool,
    "x-apexe-value-attached": bool,
    "x-apexe-greedy": bool,
}
_TRAITS = ("readonly", "destructive", "idempotent", "open_world")
_GUARDING = {
    re.sub("[-_]", "", key): key
    for key in ("annotations", *_TRAITS, "requires_approval", "x-apexe-path", "x-apexe-exec")
}


def binding_files(folder: str, pattern: str = PATTERN) -> list[str]:
    """The binding files directly in a folder, which need not exist."""
    try:
        names = os.listdir(folder)
    except FileNotFoundError:
        return []
    except OSError as error:
        raise LoadError(f"cannot read the bindings in {folder}: {error.strerror}") from None
    matching = (name for name in names if fnmatch.fnmatchcase(name.lower(), pattern.lower()))
    return [os.path.join(folder, name) for name in sorted(matching) if not name.startswith(".")]


def load_bindings(files: Iterable[str]) -> list[Module]:
    origins: dict[str, str] = {}
    modules = []
    for file in files:
        for module in parse_binding(Document.read(file)):
            if module.id in origins:
                message = f"the module {module.id} is in both {origins[module.id]} and {file}"
                raise LoadError(message, hint="remove or rename one of them")
            origins[module.id] = file
            modules.append(module)
    return modules


def on_path(modules: Iterable[Module], path: str) -> list[Module]:
    """The modules, with each program that is named without a folder looked up."""

    @cache
    def find(name: str) -> str:
        places = (f"{folder}/{name}" for folder in path.split(":") if folder)
        return next(
            (each for each in places if os.path.isfile(each) and os.access(each, os.X_OK)), name
        )

    return [
        each if "/" in each.binary else replace(each, binary=find(each.binary)) for each in modules
    ]


def parse_binding(document: Document) -> list[Module]:
    # Not Cerberus: it needs a third of a millisecond for each of what may be thousands.
    reader = _Reader(document)
    count = len(reader.get(("bindings",), list))
    return [reader.module(("bindings", index)) for index in range(count)]


class _Packed(Mapping[str, Any]):
    """A schema that is unpacked on first use, since most of a thousand modules are never called."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        self.packed = marshal.dumps(dict(schema))

    @cached_property
    def schema(self) -> dict[str, Any]:
        return dict(marshal.loads(self.packed))

    def __getitem__(self, key: str) -> Any:
        return self.schema[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.schema)

    def __len__(self) -> int:
        return len(self.schema)


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document

    def error(self, where: KeyPath, message: str, hint: str = "") -> LoadError:
        return LoadError(message, self.document.position(*where), hint)

    def get(self, where: KeyPath, kind: type, default: Any = None) -> Any:
        value = self.document.data
        for depth, key in enumerate(where):
            if isinstance(key, str) and not isinstance(value, dict):
                raise self.error(where[:depth], f"expected a map with the key `{key}`")
            value = value.get(key) if isinstance(key, str) else value[key]
            if value is None:
                if default is None:
                    raise self.error(where, f"the key `{where[-1]}` is missing")
                return default
        if not isinstance(value, kind):
            raise self.error(where, f"`{where[-1]}` must be {_KINDS.get(kind, 'a whole number')}")
        return value

    def module(self, at: KeyPath) -> Module:
        name = self.get((*at, "module_id"), str)
        if not MODULE_ID.fullmatch(name):
            message = "a module's id has 1 to 128 letters, digits, dots, dashes and underscores"
            raise self.error((*at, "module_id"), message)
        binary, words = self.target(at)

        def annotated(key: str) -> bool:
            return bool(self.get((*at, "annotations", key), bool, False))

        annotations = self.get((*at, "annotations"), dict, {})
        self.check_spelling(at, self.get(at, dict))
        self.check_spelling((*at, "annotations"), annotations)
        extra = annotations | self.get((*at, "annotations", "extra"), dict, {})
        return Module(
            name,
            binary,
            words,
            description=self.get((*at, "description"), str, ""),
            input_schema=self.schema((*at, "input_schema")),
            tags=tuple(map(str, self.get((*at, "tags"), list, []))),
            traits=Traits(*map(annotated, _TRAITS)),
            requires_approval=annotated("requires_approval"),
            escalating=_escalating(extra),
            json_flag=self.words((*at, "metadata", "json_flag")),
        )

    def check_spelling(self, at: KeyPath, keys: Iterable[str]) -> None:
        """Unknown keys are ignored, as in Rust apexe, but not one that was meant to guard."""
        for key in keys:
            if (meant := _meant(key)) != key:
                position = self.document.position(*at, key, key=True)
                raise LoadError(f"unknown key `{key}`", position, f"did you mean `{meant}`?")

    def words(self, where: KeyPath, skip: int = 0) -> tuple[str, ...]:
        words = tuple(self.get(where, str, "").split()[skip:])
        if any(map(_SHELL_SYNTAX.search, words)):
            raise self.error(where, f"`{where[-1]}` holds shell syntax, and no shell will read it")
        return words

    def target(self, at: KeyPath) -> tuple[str, tuple[str, ...]]:
        where = (*at, "target")
        binary = "".join(self.get(where, str).split()[:1])
        if not binary.startswith(_SCHEME) or binary == _SCHEME:
            raise self.error(where, "a target looks like `exec:///usr/bin/git log`")
        binary = binary.removeprefix(_SCHEME)
        words = self.words(where, skip=1)
        # Early bindings repeat the program's name after its path.
        command_path = self.get((*at, "metadata", "command_path"), list, [])
        if words[:1] == (os.path.basename(binary),) and len(command_path) <= len(words):
            words = words[1:]
        if "/" in binary and not os.path.isabs(binary):
            raise self.error(where, "a target's program needs an absolute path, or no folder")
        return binary, words

    def schema(self, at: KeyPath) -> Mapping[str, Any]:
        self.get((*at, "required"), list, [])
        self.get((*at, "x-apexe-end-of-options"), bool, False)
        for name, schema in self.get((*at, "properties"), dict, {}).items():
            if not isinstance(schema, dict):
                raise self.error((*at, "properties", name), f"`{name}` must be a map")
            # `readOnly` is also a word of JSON Schema.
            self.check_spelling((*at, "properties", name), schema.keys() - {"readOnly"})
            for marker in _MARKERS.keys() & schema.keys():
                self.get((*at, "properties", name, marker), _MARKERS[marker])
        return _Packed(self.get(at, dict, {"type": "object"}))


@cache
def _meant(key: str) -> str:
    return _GUARDING.get(re.sub(r"[-_\s]", "", key.lower()), key)


def _escalating(annotations: Mapping[str, Any]) -> tuple[str, ...]:
    names = annotations.get("x-apexe-escalating-params")
    if annotations.get("x-apexe-approval-basis") != "flags" or not isinstance(names, list):
        return ()
    return tuple(names) if all(isinstance(name, str) for name in names) else ()
