"""What a scan writes: bindings, `acl.yaml`, skills and starter overlays."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import yaml

from apexe import __version__
from apexe.catalog import Catalog
from apexe.catalog.model import Command, Flag, Operand
from apexe.catalog.modules import module_id
from apexe.catalog.schema import OUTPUT_SCHEMA, input_schema
from apexe.policy.acl_file import read_acl
from apexe.scanner.inference import command_of
from apexe.scanner.model import ScannedCommand, ScannedProgram

Binding = dict[str, Any]
_GENERATED = {
    "readonly": ("allow", "Auto-allow readonly CLI commands"),
    "destructive": ("deny", "Block destructive CLI commands by default"),
    "open-world": ("deny", "Block open-world CLI commands by default"),
}


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def as_yaml(data: Any) -> str:
    return str(yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000))


def _commands(
    program: ScannedProgram, catalog: Catalog
) -> Iterator[tuple[ScannedCommand, list[Command]]]:
    """Each scanned command, with the catalog's terms for it and for those above it."""
    made: dict[tuple[str, ...], Command] = {}
    for path in program.root.walk():
        scanned, entry = path[-1], catalog.get(program.name)
        for word in scanned.words[1:]:
            entry = entry and entry.subcommand(word)
        annotations = program.overlay.get("annotations", {}) if len(path) == 1 else {}
        made[scanned.words] = command_of(scanned, entry, annotations)
        yield scanned, [made[each.words] for each in path]


def bindings(program: ScannedProgram, catalog: Catalog, taken: set[str]) -> Iterator[Binding]:
    for scanned, (*parents, command) in _commands(program, catalog):
        if scanned.children and not (scanned.page.runs_alone and parents):
            continue
        name = base = module_id(scanned.words)[:120]
        for number in range(2, len(taken) + 3):
            if name not in taken:
                break
            name = f"{base}_{number}"
        taken.add(name)
        # Only the program's own flags can go before the whole subcommand.
        inherited = (
            [flag for flag in parents[0].flags if flag.name != "version"]
            if parents and program.variant != "busybox"
            else []
        )
        schema = input_schema(command, inherited)
        annotations: dict[str, Any] = asdict(command.traits)
        annotations["cacheable"] = command.traits.readonly and command.traits.idempotent
        escalating = [
            key for key, each in schema["properties"].items() if each.get("x-apexe-escalates")
        ]
        stated = (
            None if parents else program.overlay.get("annotations", {}).get("requires_approval")
        )
        annotations["requires_approval"] = (
            command.traits.destructive or bool(escalating) if stated is None else stated
        )
        if stated is None and escalating and not command.traits.destructive:
            annotations["extra"] = {
                "x-apexe-approval-basis": "flags",
                "x-apexe-escalating-params": escalating,
            }
        sources = {source for flag in scanned.page.flags for source in flag.sources}
        yield {
            "module_id": name,
            "target": " ".join((f"exec://{program.binary}", *scanned.words[1:])),
            "description": " ".join(command.summary.split()) or f"Run {' '.join(scanned.words)}.",
            "version": program.version,
            "tags": ["cli", program.name, scanned.page.style],
            "annotations": annotations,
            "metadata": {
                "command_path": list(scanned.words),
                "binary_path": program.binary,
                "variant": program.variant,
                "help_format": scanned.page.style,
                "scan_tier": max(
                    (
                        tier
                        for tier, each in enumerate(("help", "man", "completion", "overlay"), 1)
                        if each in sources
                    ),
                    default=1,
                ),
                "generated_by": f"apexe {__version__}",
            },
            "examples": [{"title": each, "inputs": {}} for each in scanned.page.examples],
            "input_schema": schema,
            "output_schema": OUTPUT_SCHEMA,
        }


def risk(binding: Binding) -> str:
    traits = ("destructive", "open_world", "readonly")
    return next((each for each in traits if binding["annotations"][each]), "write").replace(
        "_", "-"
    )


def grammar(program: ScannedProgram) -> Iterator[dict[str, Any]]:
    for *_, scanned in program.root.walk():
        page = scanned.page
        yield {
            "command": list(scanned.words),
            "flags": [
                {
                    "spellings": flag.spellings,
                    "value": flag.takes,
                    "sources": sorted(flag.sources),
                    "confidence": flag.confidence,
                }
                for flag in page.flags
                if flag.spellings
            ],
            "operands": [
                {"name": each.name, "required": each.required, "repeats": each.repeats}
                for each in page.operands
            ],
            "subcommands": list(page.subcommands),
        }


def merged_acl(path: str, scanned: Sequence[Binding]) -> str | None:
    """The file with the scanned modules filed anew and all else kept, or None for no change."""
    document = read_acl(path) if os.path.exists(path) else None
    before = document.data if document else {"default_effect": "deny", "rules": []}
    acl = json.loads(json.dumps(before))
    ids = {each["module_id"] for each in scanned}
    for kind, (effect, description) in _GENERATED.items():
        rule = next((each for each in acl["rules"] if each.get("description") == description), None)
        if rule is None:
            acl["rules"].append(
                rule := {
                    "callers": ["*"],
                    "targets": [],
                    "effect": effect,
                    "description": description,
                }
            )
        filed = {each["module_id"] for each in scanned if risk(each) == kind}
        kept = [each for each in rule["targets"] if each not in ids or each in filed]
        rule["targets"] = [*kept, *sorted(filed.difference(kept))]
    acl["rules"] = [rule for rule in acl["rules"] if rule["targets"]]
    return None if document and acl == before else as_yaml(acl)


def skill(binding: Binding) -> str:
    def cell(text: object) -> str:
        return " ".join(str(text).split()).replace("|", "\\|").replace("<", "&lt;")

    schema, name = binding["input_schema"], binding["module_id"]
    lines = [
        "---",
        f"name: {name}",
        f"description: {json.dumps(binding['description'])}",
        "---",
        "",
    ]
    lines += [f"# {name}", "", cell(binding["description"]), "", "## Parameters", ""]
    lines += ["| name | type | required | description |", "|---|---|---|---|"]
    for key, each in schema["properties"].items():
        kind = each["type"] if isinstance(each["type"], str) else " or ".join(each["type"])
        conflicts = ", ".join(each.get("x-apexe-conflicts-with", ()))
        text = each.get("description", "") + (conflicts and f" Conflicts with: {conflicts}.")
        required = "yes" if key in schema.get("required", ()) else "no"
        lines.append(f"| `{cell(key)}` | {kind} | {required} | {cell(text)} |")
    lines += ["", "## Returns", "", "`stdout`, `stderr` and `exit_code`.", "", "## Behavior", ""]
    lines += [
        f"- {key}: {str(value).lower()}"
        for key, value in binding["annotations"].items()
        if key != "extra"
    ]
    if binding["examples"]:
        lines += [
            "",
            "## Examples",
            "",
            *(f"    {' '.join(each['title'].split())}" for each in binding["examples"]),
        ]
    return "\n".join([*lines, "", "## Tags", "", cell(", ".join(binding["tags"])), ""])


def starter_overlay(program: ScannedProgram) -> str:
    entries: dict[tuple[str, ...], dict[str, Any]] = {}
    for scanned, (*_, command) in _commands(program, Catalog()):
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
        path = "read" if command.traits.readonly else "edit"
        return (
            {"path": path, "url": "net"}.get(parameter.type, "")
            if getattr(parameter, "takes", "") != "none"
            else ""
        )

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
