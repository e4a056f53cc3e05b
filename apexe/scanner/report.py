"""What `scan --format json` prints."""

from collections.abc import Iterator, Sequence
from typing import Any

from apexe.scanner.model import Binding, ScannedProgram


def report(programs: Sequence[ScannedProgram], bindings: Sequence[Binding]) -> dict[str, Any]:
    return {
        "tools": [*map(_tool, programs)],
        "commands": [*map(_command, bindings)],
        "grammar": [entry for program in programs for entry in _grammar(program)],
    }


def _tool(program: ScannedProgram) -> dict[str, Any]:
    overlay = program.overlay
    shown = {key: overlay[key] for key in ("mode", "confidence", "provenance") if key in overlay}
    return {
        "name": program.name,
        "binary_path": program.binary,
        "version": program.version,
        "variant": program.variant,
        "cached": program.cached,
        "overlay": shown if overlay else None,
        "warnings": program.warnings,
    }


def _command(binding: Binding) -> dict[str, Any]:
    fields = binding.fields
    return {
        "id": binding.id,
        "command": " ".join(fields["metadata"]["command_path"]),
        "risk": binding.risk,
    } | {key: fields[key] for key in ("description", "input_schema", "output_schema", "examples")}


def _grammar(program: ScannedProgram) -> Iterator[dict[str, Any]]:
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
