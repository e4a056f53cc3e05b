"""Which build of a program this is, and which overlay is about that build."""

import operator
import re
from collections.abc import Awaitable, Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any

from apexe.catalog.overlays import PLATFORM, fits_platform
from apexe.core.call import Result
from apexe.scanner.model import ScannedFlag, ScannedOperand, ScannedProgram
from apexe.scanner.text import text_of

Overlay = dict[str, Any]
_BOUNDS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def variant_of(answer: Result) -> str:
    """From what `--version` did."""
    text, worked = text_of(answer), answer.exit_code == 0
    if "busybox" in text.lower():
        return "busybox"
    if worked and re.search(r"(?i)\b(?:free|open|net)?bsd(?![- ]?(?:licen|style|\d-clause))", text):
        return "bsd"
    if re.search(r"\bGNU (?!General|GPL|Lesser|LGPL|Affero|Free|Public|Library)\w", text):
        return "gnu"
    if re.search(r"(?<![\w-])Apple\b|\d-Apple\b", text):
        return "apple"
    return "bsd" if not worked and (PLATFORM == "macos" or "bsd" in PLATFORM) else "unknown"


def version_of(answer: Result) -> str:
    found = re.search(r"\d+(?:\.\d+)+", text_of(answer)[:2000]) if answer.exit_code == 0 else None
    return found[0] if found else "unknown"


def _in_range(version: str, bounds: str) -> bool:
    def numbers(text: str) -> list[int]:
        return [int(each) for each in re.findall(r"\d{1,9}", text)]

    for bound in filter(None, map(str.strip, bounds.split(","))):
        have, want = numbers(version), numbers(bound)
        compare = next((each for sign, each in _BOUNDS.items() if bound.startswith(sign)), None)
        padding = [0] * 8
        if not have or not (
            compare((have + padding)[:8], (want + padding)[:8])
            if compare
            else have[: len(want)] == want
        ):
            return False
    return True


async def choose_overlay(
    program: ScannedProgram,
    overlays: Sequence[Overlay],
    ask: Callable[[Sequence[str]], Awaitable[Result]],
) -> Overlay:
    """The strongest that fits, and of equals the last."""
    best: tuple[int, Overlay] = (0, {})
    for overlay in overlays:
        match = overlay.get("match", {})
        same = overlay["command"] == program.name and overlay["variant"] == program.variant
        if not (
            same
            and fits_platform(overlay)
            and _in_range(program.version, match.get("version_range", ""))
        ):
            continue
        strength = 1
        if probe := match.get("probe"):
            answer = await ask(probe["args"])
            as_expected = (answer.exit_code == 0) == (probe["expect"] == "success")
            strength = 3 * (as_expected and probe.get("output_contains", "") in text_of(answer))
        elif any(fnmatchcase(program.binary, each) for each in match.get("binary_globs", [])):
            strength = 2
        if strength and strength >= best[0]:
            best = strength, overlay
    return best[1]


def apply_overlay(program: ScannedProgram, overlay: Overlay) -> None:
    page = program.root.page
    program.overlay = overlay
    page.description = overlay.get("description") or page.description
    page.end_of_options = overlay.get("end_of_options", page.end_of_options)
    # One that lists no flags or no operands says nothing about them.
    if overlay.get("mode") == "authoritative" and overlay.get("flags"):
        page.subcommands, program.root.children = {}, []
        scanned, page.flags = [*page.flags], []
    else:
        scanned = page.flags
    for stated in overlay.get("flags", []):
        spellings = [stated[key] for key in ("short", "long") if key in stated]
        alike = [flag for flag in scanned if set(spellings) & set(flag.spellings)]
        flag = ScannedFlag(spellings, description=stated.get("description", ""), stated=stated)
        flag.sources = {"overlay"}.union(*(each.sources for each in alike))
        flag.placeholder = stated.get("value_name", "")
        flag.repeats, flag.required = stated.get("repeatable", False), stated.get("required", False)
        if stated.get("type", "unknown") == "unknown" and not flag.placeholder:
            flag.takes = alike[0].takes if alike else "none"
        elif stated.get("type") != "boolean":
            optional = stated.get("value_optional", any(each.takes == "optional" for each in alike))
            flag.takes = "optional" if optional else "required"
        for each in alike:
            flag.description = flag.description or each.description
            flag.placeholder = flag.placeholder or each.placeholder
        for each in page.flags:
            each.spellings = [spelling for spelling in each.spellings if spelling not in spellings]
        page.flags[:] = [*(each for each in page.flags if each.spellings), flag]
    if operands := overlay.get("positional_args"):
        page.operands = [
            ScannedOperand(
                each["name"],
                each.get("required", False),
                each.get("variadic", False),
                each.get("description", ""),
                each,
            )
            for each in operands
        ]
