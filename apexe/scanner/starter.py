"""A scan's guesses as an overlay for a person to review."""

from dataclasses import asdict
from typing import Any

from apexe.catalog import Catalog
from apexe.catalog.model import Command, Flag, Operand
from apexe.scanner.bindings import commands
from apexe.scanner.model import ScannedProgram
from apexe.scanner.yaml_text import as_yaml

_BUILT_IN = ("help", "version")
"""The flags that every entry has."""


def starter_overlay(program: ScannedProgram) -> str:
    entries: dict[tuple[str, ...], dict[str, Any]] = {}
    for scanned, (*_, command) in commands(program, Catalog()):
        entry = entries[scanned.words] = _entry(command, bool(scanned.children))
        if len(scanned.words) > 1:
            entries[scanned.words[:-1]].setdefault("subcommands", {})[command.name] = entry
    overlay = {
        "schema_version": "1.0",
        "command": program.name,
        "variant": program.variant,
        "draft": True,
    }
    note = "# Guessed by a scan. Check what each argument does, then remove `draft`.\n"
    return note + as_yaml(overlay | {"entry": entries[program.root.words]})


def _entry(command: Command, has_subcommands: bool) -> dict[str, Any]:
    flags: dict[str, Flag] = {}
    for flag in command.flags:
        flags.setdefault(flag.name, flag)
    roles = {_written(flag): _flag_roles(flag, command) for flag in flags.values()}
    operands = {
        _slot(each, each.name in (*flags, *_BUILT_IN)): _role(each, command.traits.readonly) or None
        for each in command.operands
    }
    entry = {
        "summary": command.summary,
        "traits": " ".join(name for name, holds in asdict(command.traits).items() if holds),
        "plain": [written for written, role in roles.items() if not role],
        "flags": {written: role for written, role in roles.items() if role},
        "operands": {} if has_subcommands else operands,
    }
    return {key: value for key, value in entry.items() if value}


def _written(flag: Flag) -> str:
    value = {"none": "", "required": " VALUE", "optional": "[=VALUE]"}[flag.takes]
    return " ".join(flag.spellings) + value


def _slot(operand: Operand, clashes: bool) -> str:
    name = operand.name.upper() + "_WORD" * clashes + "..." * operand.repeats
    return name if operand.required else f"[{name}]"


def _flag_roles(flag: Flag, command: Command) -> str:
    clauses = []
    if flag.roles or flag.takes != "none":
        clauses.append(_role(flag, command.traits.readonly and not flag.escalates))
    if flag.name in _BUILT_IN and f"--{flag.name}" not in flag.spellings:
        clauses.append(f"named {flag.name}_option")
    return "; ".join(filter(None, clauses))


def _role(parameter: Flag | Operand, reads: bool) -> str:
    if parameter.roles:
        return "code"
    return {"path": "read" if reads else "edit", "url": "net"}.get(parameter.type, "")
