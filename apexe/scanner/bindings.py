"""A scanned program as bindings, each checked as a server would load it."""

from collections.abc import Iterator, Sequence
from typing import Any

from apexe import __version__
from apexe.catalog import Catalog
from apexe.catalog.bindings import parse_binding
from apexe.catalog.model import Command
from apexe.catalog.modules import module_id
from apexe.catalog.schema import OUTPUT_SCHEMA, input_schema
from apexe.core.errors import ApexeError, Source
from apexe.documents import Document
from apexe.scanner.inference import command_of
from apexe.scanner.model import Binding, ScannedCommand, ScannedProgram
from apexe.scanner.yaml_text import as_yaml

_TIERS = {"help": 1, "man": 2, "completion": 3, "overlay": 4}


def bindings(programs: Sequence[ScannedProgram], catalog: Catalog) -> list[Binding]:
    made: dict[str, Binding] = {}
    for program in programs:
        for scanned, path in commands(program, catalog):
            if scanned.children and not (scanned.page.runs_alone and len(path) > 1):
                continue
            name = base = module_id(scanned.words)[:120]
            number = 1
            while name in made:
                name = f"{base}_{(number := number + 1)}"
            made[name] = _binding(name, program, scanned, path)
    return [*made.values()]


def commands(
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


def _binding(
    name: str, program: ScannedProgram, scanned: ScannedCommand, path: list[Command]
) -> Binding:
    *parents, command = path
    # Only the program's own flags can go before the whole subcommand.
    inherited = parents[0].flags if parents and program.variant != "busybox" else ()
    schema = input_schema(command, [flag for flag in inherited if flag.name != "version"])
    stated = {} if parents else program.overlay.get("annotations", {})
    sources = {source for flag in scanned.page.flags for source in flag.sources}
    fields = {
        "module_id": name,
        "target": " ".join((f"exec://{program.binary}", *scanned.words[1:])),
        "description": " ".join(command.summary.split()) or f"Run {' '.join(scanned.words)}.",
        "version": program.version,
        "tags": ["cli", program.name, scanned.page.style],
        "annotations": _annotations(command, schema, stated),
        "metadata": {
            "command_path": list(scanned.words),
            "binary_path": program.binary,
            "variant": program.variant,
            "help_format": scanned.page.style,
            "scan_tier": max((_TIERS.get(each, 1) for each in sources), default=1),
            "generated_by": f"apexe {__version__}",
        },
        "examples": [{"title": each, "inputs": {}} for each in scanned.page.examples],
        "input_schema": schema,
        "output_schema": OUTPUT_SCHEMA,
    }
    file = {"spec_version": "1.0", "bindings": [fields]}
    return Binding(name, fields, as_yaml(file), _fault(name, file))


def _annotations(
    command: Command, schema: dict[str, Any], stated: dict[str, bool]
) -> dict[str, Any]:
    traits = command.traits
    annotations: dict[str, Any] = {name: getattr(traits, name) for name in traits.__slots__}
    escalating = [key for key, each in schema["properties"].items() if "x-apexe-escalates" in each]
    annotations["cacheable"] = traits.readonly and traits.idempotent and not escalating
    annotations["requires_approval"] = stated.get(
        "requires_approval", traits.destructive or bool(escalating)
    )
    if escalating and "requires_approval" not in stated and not traits.destructive:
        annotations["extra"] = {
            "x-apexe-approval-basis": "flags",
            "x-apexe-escalating-params": escalating,
        }
    return annotations


def _fault(name: str, file: dict[str, Any]) -> str:
    try:
        for module in parse_binding(Document(Source(name, ""), file)):
            module.check_schema()
    except ApexeError as error:
        return getattr(error, "message", str(error))
    return ""
