"""A module: one command of one program, offered as a tool with a schema."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from apexe.catalog.model import Command
from apexe.catalog.schema import command_from_schema
from apexe.core.effects import Traits
from apexe.core.errors import InvalidCall, LoadError
from apexe.core.text import did_you_mean, printable

MODULE_ID = re.compile(r"[A-Za-z0-9._-]{1,128}")


@dataclass(frozen=True)
class Module:
    id: str
    binary: str
    """The program's absolute path, or its bare name if it is not installed."""
    words: tuple[str, ...] = ()
    """The fixed words after it: its subcommand."""
    description: str = ""
    input_schema: Mapping[str, Any] = field(default_factory=dict)
    tags: tuple[str, ...] = ()
    traits: Traits = field(default_factory=Traits)
    requires_approval: bool = False
    escalating: tuple[str, ...] = ()
    """If any are named, only a call that sends one of these arguments requires approval."""
    json_flag: tuple[str, ...] = ()
    """Words that make the program print JSON."""

    @property
    def program(self) -> str:
        return os.path.basename(self.binary)

    @property
    def installed(self) -> bool:
        return os.path.isabs(self.binary) and os.access(self.binary, os.X_OK)

    @cached_property
    def command(self) -> Command:
        """Its arguments in the catalog's terms, each named as in the schema."""
        name = self.words[-1] if self.words else self.program
        return command_from_schema(name, self.input_schema, self.traits, self.escalating)

    @cached_property
    def _validator(self) -> Any:
        import jsonschema_rs

        def refuse_remote(uri: str) -> Any:
            raise ValueError("a schema cannot refer to another document")

        try:
            return jsonschema_rs.validator_for(dict(self.input_schema), retriever=refuse_remote)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            problem = getattr(error, "message", str(error))
            raise LoadError(f"the input schema of {self.id} is not valid: {problem}") from None

    def check_schema(self) -> None:
        """Raise LoadError now, and not at the first call, if the schema is unusable."""
        self._validator.is_valid({})

    def needs_approval(self, args: Mapping[str, Any]) -> bool:
        sent = (args.get(name) is not None and args[name] is not False for name in self.escalating)
        return self.requires_approval and (not self.escalating or any(sent))

    def validate(self, args: Mapping[str, Any]) -> None:
        """Raise InvalidCall unless the arguments fit the schema."""
        names = self.input_schema.get("properties", {})
        for name in args:
            if name not in names:
                hint = did_you_mean(str(name), names) or f"it has: {', '.join(names) or 'none'}"
                raise _misfit(f"{self.id} has no argument `{name}`; {hint}")
        try:
            if self._validator.is_valid(args):
                return
            args = {name: _numbers_as_text(names[name], value) for name, value in args.items()}
            if self._validator.is_valid(args):
                return
            error = next(self._validator.iter_errors(args))
        except ValueError:
            raise _misfit("the arguments must be JSON values and well-formed text") from None
        where = ".".join(map(str, error.instance_path))
        raise _misfit(f"{where}: {error.message}" if where else error.message)


def _numbers_as_text(schema: Mapping[str, Any], value: Any) -> Any:
    """A number may stand for plain text, but not for a path, a URL or a secret.

    One value may stand for a list of it, since a later scan may find that a flag repeats.
    """
    if schema.get("type") == "array" and "x-apexe-flag" in schema and isinstance(value, str | int):
        value = [value]
    if schema.keys() & {"x-apexe-path", "format", "x-sensitive"}:
        return value
    if isinstance(value, list) and isinstance(schema.get("items"), dict):
        return [_numbers_as_text(schema["items"], each) for each in value]
    textual = schema.get("type") in ("string", ["string", "boolean"])
    return str(value) if textual and type(value) in (int, float) else value


def _misfit(problem: str) -> InvalidCall:
    return InvalidCall(printable(problem[:400]), code="SCHEMA_VALIDATION_ERROR")


def module_id(words: Sequence[str]) -> str:
    """The id for a program's name followed by its subcommand: `cli.git.cat_file`."""
    segments = (re.sub("[^a-z0-9]", "_", word.lower()) for word in words)
    return ".".join(("cli", *(each if each[:1].isalpha() else f"t{each}" for each in segments)))


def guessed_program(name: str, modules: Iterable[Module]) -> Command | None:
    """What a program's modules say about it, as a catalog entry."""
    program = None
    for module in modules:
        program = _graft(program or Command(name), module.words, module.command)
    return program


def _graft(parent: Command, words: tuple[str, ...], leaf: Command) -> Command:
    if not words:
        return replace(leaf, name=parent.name, subcommands=parent.subcommands)
    child = _graft(parent.subcommands.get(words[0]) or Command(words[0]), words[1:], leaf)
    shared = [flag for flag in leaf.flags if flag.placement == "before-subcommand"]
    flags = {flag.spellings: flag for flag in (*shared, *parent.flags)}
    subcommands = {**parent.subcommands, words[0]: child}
    return replace(parent, flags=tuple(flags.values()), subcommands=subcommands)
