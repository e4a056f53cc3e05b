"""A scan's guesses as an overlay for a person to review."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from apexe.catalog import Catalog
from apexe.catalog.model import Command, Flag, Operand
from apexe.scanner.bindings import commands
from apexe.scanner.model import ScannedProgram
from apexe.scanner.yaml_text import as_yaml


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
    def roles(parameter: Flag | Operand) -> str:
        if parameter.roles:
            return "code"
        if isinstance(parameter, Flag) and parameter.takes == "none":
            return ""
        escalates = isinstance(parameter, Flag) and parameter.escalates
        path = "read" if command.traits.readonly and not escalates else "edit"
        return {"path": path, "url": "net"}.get(parameter.type, "")

    def spec(flag: Flag) -> str:
        return (
            " ".join(flag.spellings)
            + {"none": "", "required": " VALUE", "optional": "[=VALUE]"}[flag.takes]
        )

    def slots(operands: Iterable[Operand]) -> Iterator[tuple[str, str | None]]:
        for each in operands:
            name = (
                each.name.upper()
                + "_WORD" * any(flag.name == each.name for flag in command.flags)
                + "..." * each.repeats
            )
            yield name if each.required else f"[{name}]", roles(each) or None

    flags = {flag.name: flag for flag in reversed(command.flags)}.values()
    entry = {
        "summary": command.summary,
        "traits": " ".join(name for name, holds in asdict(command.traits).items() if holds),
        "plain": [spec(flag) for flag in reversed(flags) if not roles(flag)],
        "flags": {spec(flag): roles(flag) for flag in reversed(flags) if roles(flag)},
        "operands": {} if has_subcommands else dict(slots(command.operands)),
    }
    return {key: value for key, value in entry.items() if value}
