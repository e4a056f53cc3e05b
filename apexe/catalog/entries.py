"""The format of a catalog entry. docs/catalog.md is its manual."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from operator import getitem
from typing import Any

from apexe.catalog import Lookup
from apexe.catalog.model import Command, Flag, Operand, Role, Syntax, ValueType, flag_name
from apexe.catalog.roles import PATH_ACTIONS, TRAITS, check_conditions, clauses, parse_role
from apexe.catalog.roles import parse_roles as parse_roles
from apexe.core.effects import Traits
from apexe.core.errors import LoadError
from apexe.core.text import did_you_mean
from apexe.documents import Document, KeyPath

_KEYS = (
    *("summary", "like", "traits", "syntax", "language", "does", "needs", "contained"),
    *("plain", "flags", "operands", "subcommands", "shared"),
)
_SYNTAX = {
    "ordered": {"permutes": False},
    "exact": {"abbreviates": False},
    "unbundled": {"bundles": False},
    "no-separator": {"end_of_options": False},
    "inherits": {"inherits": True},
    "dashless": {"dashless": True},
    "lenient": {"lenient": True},
}
_FLAG_PROPERTIES = ("named", "implies", "last", "escalates", "repeats")
_OPERAND = re.compile(r"(\[)?([A-Z][A-Z0-9_]*)(\.\.\.)?(?(1)\])")
_OPTIONAL_VALUE = re.compile(r"\[=?([A-Z][A-Z0-9_]*)\]$")
_VALUE = re.compile(r"[A-Z][A-Z0-9_]*")
_ABOUT = tuple(
    Flag(name=name, spellings=(f"--{name}",), roles=(Role("about"),))
    for name in ("help", "version")
)


def read_entry(name: str, document: Document, lookup: Lookup, at: KeyPath = ()) -> Command:
    """The program that a document describes. `lookup` finds the entry that it is `like`."""
    reader = _Reader(document, lookup)
    command = reader.command([name], reduce(getitem, at, document.data), at, Syntax())
    with reader.at(at):
        check_conditions(command)
    return command


def parse_flags(spec: str, does: str = "") -> list[Flag]:
    """The flag `-o --output FILE` with its roles. `--[no-]color` is two flags."""
    words = spec.split()
    values: list[str] = []
    while len(words) > 1 and _VALUE.fullmatch(words[-1]):
        values.insert(0, words.pop())
    if not words or not words[0].startswith(("-", "+")):
        raise LoadError(f"`{spec}` is not a flag", hint="write it as `-o --output FILE`")
    fields: dict[str, Any] = {"takes": "required", "arity": len(values)} if values else {}
    if optional := _OPTIONAL_VALUE.search(words[-1]):
        words[-1] = words[-1][: optional.start()]
        values, fields = [optional[1]], {"takes": "optional"}
    if any(set(word.replace("[no-]", "")) & set("[]=") for word in words):
        hint = "write `--output FILE`, or `--color[=WHEN]` for an optional value"
        raise LoadError(f"`{spec}` is not a flag", hint=hint)
    spellings = tuple(word.replace("[no-]", "") for word in words)
    fields["name"] = flag_name(spellings)
    fields |= _described(does, _FLAG_PROPERTIES, values[0] if values else None)
    flags = [Flag(spellings=spellings, **fields)]
    if negations := tuple(word.replace("[no-]", "no-") for word in words if "[no-]" in word):
        flags.append(Flag(name=flag_name(negations), spellings=negations))
    return flags


def parse_operand(spec: str, does: str = "") -> Operand:
    """The operand `FILE`, `FILE...`, `[FILE]` or `[FILE...]` with its roles."""
    if not (match := _OPERAND.fullmatch(spec)):
        raise LoadError(f"`{spec}` is not an operand", hint="write `FILE`, `[FILE]` or `FILE...`")
    fields = _described(does, ("absent",), match[2])
    return Operand(name=match[2].lower(), required=not match[1], repeats=bool(match[3]), **fields)


def _described(does: str, properties: tuple[str, ...], placeholder: str | None) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    roles = []
    for words in clauses(does) if does else ():
        match words if words[0] in properties else None:
            case None:
                roles.append(parse_role(words))
            case ["named", name]:
                fields["name"] = name
            case ["implies", *names] if names:
                fields["implies"] = tuple(names)
            case ["absent", "if", *names] if names:
                fields["absent_with"] = tuple(names)
            case ["last" | "escalates" | "repeats" as word]:
                fields[word] = True
            case _:
                raise LoadError(f"cannot read `{' '.join(words)}`")
    if roles:
        fields["roles"] = tuple(roles)
    if placeholder:
        fields["type"] = _value_type(roles, placeholder)
    return fields


def _value_type(roles: list[Role], placeholder: str) -> ValueType:
    if any(role.action == "net" for role in roles) and placeholder == "URL":
        return "url"
    if any(role.action in PATH_ACTIONS for role in roles):
        return "path"
    return "integer" if placeholder == "N" else "string"


class _Reader:
    def __init__(self, document: Document, lookup: Lookup) -> None:
        self.document = document
        self.lookup = lookup

    @contextmanager
    def at(self, path: KeyPath) -> Iterator[None]:
        """Gives a position to the errors raised inside that have none."""
        try:
            yield
        except LoadError as error:
            position = error.position or self.document.position(*path, key=True)
            raise LoadError(error.message, position, error.hint) from None

    def command(self, names: list[str], data: Any, path: KeyPath, outer: Syntax) -> Command:
        data = self.mapping(data, path)
        for key in data:
            with self.at((*path, key)):
                _check_word(key, _KEYS, "key")
        syntax = replace(outer, permutes=True, dashless=False, lenient=False)
        base = Command(names[0], flags=_ABOUT, syntax=syntax)
        changes: dict[str, Any] = {}
        for key, value in data.items():
            with self.at((*path, key)):
                if key == "like":
                    base = self.like(_text(value))
                elif key in ("summary", "language"):
                    changes[key] = _text(value)
                elif key in ("does", "needs"):
                    changes["roles" if key == "does" else key] = parse_roles(_text(value, ";"))
                elif key == "contained":
                    changes[key] = value is True
                elif key == "traits":
                    changes[key] = _traits(_text(value))
                elif key == "syntax":
                    changes[key] = _syntax(_text(value), syntax)
        if "operands" in data:
            changes["operands"] = tuple(self.operands(data["operands"], (*path, "operands")))
        command = replace(base, name=names[0], aliases=tuple(names[1:]), stated=True, **changes)
        subcommands = dict(base.subcommands)
        for key, value in self.mapping(data.get("subcommands"), (*path, "subcommands")).items():
            sub = self.command(key.split(), value, (*path, "subcommands", key), command.syntax)
            subcommands[sub.name] = sub
        return replace(command, flags=self.flags(command, data, path), subcommands=subcommands)

    def like(self, name: str) -> Command:
        program, *words = name.split() or [""]
        entry = self.lookup(program)
        for word in words:
            entry = entry and entry.subcommand(word)
        if entry is None:
            raise LoadError(f"the catalog has no entry for `{name}`")
        return entry

    def mapping(self, data: Any, path: KeyPath) -> Mapping[str, Any]:
        if data is not None and not isinstance(data, dict):
            raise LoadError("expected `key: value` lines", self.document.position(*path))
        return data or {}

    def operands(self, data: Any, path: KeyPath) -> Iterator[Operand]:
        for spec, does in self.mapping(data, path).items():
            with self.at((*path, spec)):
                yield parse_operand(spec, _text(does, ";"))

    def flags(self, base: Command, data: Mapping[str, Any], path: KeyPath) -> tuple[Flag, ...]:
        """The entry's own flags, then those of `base` that they do not replace."""
        flags: list[Flag] = []
        with self.at((*path, "plain")):
            for spec in filter(str.strip, _text(data.get("plain"), ",").split(",")):
                flags += parse_flags(spec)
        for spec, does in self.mapping(data.get("flags"), (*path, "flags")).items():
            with self.at((*path, "flags", spec)):
                flags += parse_flags(spec, _text(does, ";"))
        spellings = [spelling for flag in flags for spelling in flag.spellings]
        taken = set(spellings)
        operands = [operand.name for operand in base.operands]
        flags += [
            flag
            for flag in base.flags
            if taken.isdisjoint(flag.spellings) and not (flag in _ABOUT and flag.name in operands)
        ]
        with self.at(path):
            _check_unique(spellings, f"`{base.name}` lists the flag `{{}}` twice", "keep one")
            _check_unique(
                [flag.name for flag in flags] + operands,
                f"`{base.name}` has two arguments named `{{}}`",
                "rename the operand, or give the flag `named NAME`",
            )
        return tuple(flags)


def _text(value: Any, joiner: str = " ") -> str:
    """A value that is text, or a list of texts."""
    if isinstance(value, list):
        return joiner.join(_text(item, joiner) for item in value)
    if isinstance(value, dict):
        raise LoadError("expected text", hint="put quotes around text that holds `: `")
    return "" if value is None else str(value)


def _traits(text: str) -> Traits:
    return Traits(**{_check_word(word, TRAITS, "trait"): True for word in text.split()})


def _syntax(text: str, syntax: Syntax) -> Syntax:
    for word in text.split():
        syntax = replace(syntax, **_SYNTAX[_check_word(word, tuple(_SYNTAX), "syntax")])
    return syntax


def _check_word(word: str, words: tuple[str, ...], noun: str) -> str:
    if word not in words:
        hint = did_you_mean(word, words) or f"choose from: {', '.join(words)}"
        raise LoadError(f"unknown {noun} `{word}`", hint=hint)
    return word


def _check_unique(words: list[str], message: str, hint: str) -> None:
    if len(set(words)) < len(words):
        raise LoadError(message.format(max(words, key=words.count)), hint=hint)
