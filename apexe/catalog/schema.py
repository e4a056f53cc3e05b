"""A command as a binding's JSON Schema, and back. `x-apexe-*` keys hold what a schema cannot."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from apexe.catalog.model import Command, Flag, Operand, Parameter, Role, Syntax, Takes, ValueType
from apexe.core.effects import Traits

OUTPUT_SCHEMA = {
    "type": "object",
    "properties": {
        "stdout": {"type": "string"},
        "stderr": {"type": "string"},
        "exit_code": {"type": "integer"},
    },
    "required": ["stdout", "stderr", "exit_code"],
}

_JSON_TYPES = {"integer": "integer", "number": "number"}
_LAUNCHES = {"run", "shell", "command", "code"}


def input_schema(command: Command, inherited: Sequence[Flag] = ()) -> dict[str, Any]:
    """The schema of a module for `command`. `inherited` flags go before its subcommand."""
    properties: dict[str, Any] = {}
    required = []

    def add(name: str, parameter: Parameter, schema: dict[str, Any]) -> None:
        while name in properties:
            name += "_option"
        properties[name] = schema
        if parameter.required:
            required.append(name)

    for index, operand in enumerate(command.operands):
        schema = _property(operand, "required") | {"x-apexe-positional": index}
        if operand.placement:
            schema["x-apexe-operand-position"] = operand.placement
        add(re.sub(r"\W+", "_", operand.name.lower()).strip("_") or "argument", operand, schema)
    outer = [flag for flag in inherited if command.by_spelling.keys().isdisjoint(flag.spellings)]
    for flag in (*command.flags, *(replace(each, placement="before-subcommand") for each in outer)):
        add(flag.name, flag, _flag_property(flag))
    schema = {"type": "object", "additionalProperties": False, "properties": properties}
    if required:
        schema["required"] = required
    if command.syntax.end_of_options:
        schema["x-apexe-end-of-options"] = True
    return schema


def _flag_property(flag: Flag) -> dict[str, Any]:
    spelling = next((each for each in flag.spellings if each.startswith("--")), flag.spellings[0])
    schema = _property(flag, flag.takes) | {"x-apexe-flag": spelling}
    if others := [each for each in flag.spellings if each != spelling]:
        schema["x-apexe-aliases"] = others
    if flag.takes == "optional":
        schema["x-apexe-value-optional"] = True
    if flag.greedy:
        schema["x-apexe-greedy"] = True
    elif flag.arity > 1 and flag.repeats:
        schema |= {"minItems": flag.arity, "maxItems": flag.arity, "x-apexe-arity": flag.arity}
    if flag.attached:
        schema["x-apexe-value-attached"] = True
    if flag.confirmed:
        schema["x-apexe-value-confirmed"] = True
    if flag.placement:
        schema["x-apexe-flag-position"] = flag.placement
    if flag.escalates:
        schema["x-apexe-escalates"] = True
    if any(role.action in _LAUNCHES for role in flag.roles):
        schema["x-apexe-exec"] = True
    return schema


def _property(parameter: Parameter, takes: Takes) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": "boolean"}
    if takes != "none":
        schema = {"type": _JSON_TYPES.get(parameter.type, "string")}
        if parameter.choices:
            schema = {"type": "string", "enum": list(parameter.choices)}
        if parameter.type == "path":
            schema["x-apexe-path"] = True
        elif parameter.type == "url":
            schema["format"] = "uri"
        if takes == "optional":
            schema["type"] = [schema["type"], "boolean"]
            if parameter.choices:
                schema["enum"] += [True, False]
        elif parameter.repeats:
            schema = {"type": "array", "items": schema}
    if parameter.summary:
        schema["description"] = parameter.summary
    if parameter.default is not None:
        schema["default"] = parameter.default
    if parameter.conflicts:
        schema["x-apexe-conflicts-with"] = list(parameter.conflicts)
    if parameter.sensitive:
        schema["x-sensitive"] = True
    return schema


def command_from_schema(
    name: str, schema: Mapping[str, Any], traits: Traits, escalating: Sequence[str] = ()
) -> Command:
    properties = schema.get("properties", {})
    # Early bindings marked nothing, so any of their texts may be a path.
    unmarked = not any(key.startswith("x-apexe-") for each in properties.values() for key in each)
    flags, operands = [], []
    for key, each in properties.items():
        item = each["items"] if isinstance(each.get("items"), dict) else each
        types = item.get("type", "string")
        types = [types] if isinstance(types, str) else types
        kind = _value_type(each, item, types, unmarked)
        common: dict[str, Any] = {
            "name": key,
            "type": kind,
            "required": key in schema.get("required", ()),
            "repeats": each.get("type") == "array",
            "sensitive": bool(each.get("x-sensitive")),
            "conflicts": tuple(each.get("x-apexe-conflicts-with", ())),
            "roles": _roles(each, kind, traits),
        }
        if "x-apexe-positional" in each:
            operand = Operand(placement=each.get("x-apexe-operand-position"), **common)
            operands.append((each["x-apexe-positional"], operand))
            continue
        takes: Takes = "none" if types == ["boolean"] else "required"
        if takes == "required" and (each.get("x-apexe-value-optional") or "boolean" in types):
            takes = "optional"
        spelling = each.get("x-apexe-flag") or f"{'--'[: len(key)]}{key.replace('_', '-')}"
        flags.append(
            Flag(
                spellings=(spelling, *each.get("x-apexe-aliases", ())),
                takes=takes,
                arity=max(1, each.get("x-apexe-arity", 1)),
                greedy=bool(each.get("x-apexe-greedy")),
                attached=bool(each.get("x-apexe-value-attached")),
                confirmed=bool(each.get("x-apexe-value-confirmed")),
                placement=each.get("x-apexe-flag-position"),
                escalates=bool(each.get("x-apexe-escalates", key in escalating)),
                **common,
            )
        )
    return Command(
        name,
        flags=tuple(flags),
        operands=tuple(operand for _, operand in sorted(operands, key=lambda pair: pair[0])),
        traits=traits,
        syntax=Syntax(end_of_options=bool(schema.get("x-apexe-end-of-options"))),
    )


def _value_type(
    whole: Mapping[str, Any], item: Mapping[str, Any], types: Sequence[str], unmarked: bool
) -> ValueType:
    if "uri" in (whole.get("format"), item.get("format")):
        return "url"
    if whole.get("x-apexe-path") or item.get("x-apexe-path") or (unmarked and "string" in types):
        return "path"
    return "integer" if "integer" in types else "number" if "number" in types else "string"


def _roles(schema: Mapping[str, Any], kind: ValueType, traits: Traits) -> tuple[Role, ...]:
    if schema.get("x-apexe-exec"):
        return (Role("code"),)
    if kind == "path":
        return (Role("read"),) if traits.readonly else (Role("read"), Role("write"))
    return (Role("net", ("url",)),) if kind == "url" else ()


def public_schema(schema: Mapping[str, Any]) -> dict[str, Any]:
    """The schema as a model needs it: without our markers, and the arguments that always fail."""

    def strip(node: Mapping[str, Any]) -> dict[str, Any]:
        kept = {key: value for key, value in node.items() if not key.startswith("x-apexe-")}
        if isinstance(kept.get("items"), dict):
            kept["items"] = strip(kept["items"])
        return kept

    properties = schema.get("properties", {}).items()
    usable = {name: strip(each) for name, each in properties if not each.get("x-apexe-exec")}
    return strip(schema) | {"type": "object", "properties": usable}
